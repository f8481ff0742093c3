"""How much of each group belongs to a topic, or how often it uses a word, and how sure that is.

The document is the unit of evidence: the words of one speech are not independent of each other.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from rtm._core.arrays import Floats, Ints, ranges
from rtm._core.memo import remembered
from rtm.corpus import REMOVED
from rtm.errors import InputError
from rtm.explore.groups import By, Grouping, grouping
from rtm.explore.styles import Names, Topics, styles_of
from rtm.topics import TopicModel
from rtm.topics.counting import count_words, sum_rows

PER_WORDS = 10_000
_TAIL = 0.025


class Estimates(NamedTuple):
    """Means with 95% intervals, (groups, series). NaN where there are too few documents."""

    mean: Floats
    low: Floats
    high: Floats
    documents: Ints
    """Per group, those with any words to count."""

    def of(self, series: list[int]) -> "Estimates":
        mean, low, high = (values[:, series] for values in (self.mean, self.low, self.high))
        return Estimates(mean, low, high, self.documents)


def prevalence(
    model: TopicModel,
    by: By = None,
    period: str | None = None,
    *,
    names: Names = None,
    topics: Topics = None,
) -> pd.DataFrame:
    """A row for each topic and group: the mean of its documents' shares, with a 95% interval.

    `by` is a metadata column, "date" (with a `period` such as "decade"), "speaker", "document" or
    "position". A group of one document has no interval.
    """
    styles = styles_of(model, names, topics)
    divided, chosen = grouping(model.corpus_, by, period), list(styles)
    found, n_groups = topic_prevalence(model, divided), len(divided.labels)
    return pd.DataFrame(
        {
            "topic": np.repeat([style.number for style in styles.values()], n_groups),
            "group": pd.array(divided.labels, "str").take(np.tile(range(n_groups), len(chosen))),
            "share": found.mean.T[chosen].ravel(),
            "low": found.low.T[chosen].ravel(),
            "high": found.high.T[chosen].ravel(),
            "documents": np.tile(found.documents, len(chosen)),
            "name": pd.array([style.name for style in styles.values()], "str").repeat(n_groups),
            "by": divided.title,
        }
    )


@remembered
def topic_prevalence(model: TopicModel, grouping: Grouping) -> Estimates:
    """The mean of the documents' topic shares. Each document counts once, whatever its length."""
    shares, words = span_shares(model, grouping.starts)
    groups, pooled, sums = _by_document(grouping, words, shares * words[:, None])
    return _estimate(groups, len(grouping.labels), sums / pooled[:, None], np.ones(len(pooled)))


def word_rate(grouping: Grouping, tokens: Ints) -> tuple[Estimates, Ints]:
    """Uses per `PER_WORDS` words of each group, and the uses themselves."""
    per_span = np.diff(np.searchsorted(tokens, grouping.starts)).astype(float)
    groups, words, counts = _by_document(grouping, np.diff(grouping.starts), per_span[:, None])
    n_groups = len(grouping.labels)
    mean, low, high, documents = _estimate(groups, n_groups, counts / words[:, None], words)
    uses, total = (np.bincount(groups, x, n_groups)[:, None] for x in (counts[:, 0], words))
    # Documents that agree by chance, or all lack the word, leave Poisson's uncertainty at least.
    several = documents > 1
    fewest = np.nan_to_num(special.gammaincinv(uses[several], _TAIL))
    most = special.gammaincinv(uses[several] + 1, 1 - _TAIL)
    low[several] = np.minimum(low[several], fewest / total[several])
    high[several] = np.maximum(high[several], most / total[several]).clip(max=1)
    rates = Estimates(PER_WORDS * mean, PER_WORDS * low, PER_WORDS * high, documents)
    return rates, uses[:, 0].astype(np.int64)


def span_shares(model: TopicModel, starts: Ints) -> tuple[Floats, Ints]:
    """The topic shares of consecutive spans of tokens, and their numbers of modelled words.

    A share is the mean of `topics_at`, and 0 where there is no modelled word. Every size and share
    comes from here, since θ adds a prior, and RTM's θ counts a whole phrase as one.
    """
    return _span_shares(model, np.asarray(starts, np.int64).tobytes())


@remembered
def sizes(model: TopicModel) -> Floats:
    """Each topic's share of all modelled words."""
    return span_shares(model, np.array([0, model.corpus_.n_tokens]))[0][0]


def modelled_tokens(model: TopicModel, tokens: Ints) -> Ints:
    words = model.corpus_.token_word[tokens]
    return tokens[(words != REMOVED) & model.modelled_[words]]


def require_groups(grouping: Grouping, groups: Ints) -> None:
    if not len(groups):
        raise InputError(f"There is nothing to draw: no modelled word has a {grouping.title}.")


def most_varying(model: TopicModel, grouping: Grouping, topics: Iterable[int]) -> list[int]:
    """The three of `topics` whose shares differ most between the groups."""
    found = topic_prevalence(model, grouping)
    spread = found.mean[found.documents > 0].std(axis=0) if found.documents.any() else sizes(model)
    return sorted(topics, key=lambda topic: -spread[topic])[:3]


@remembered
def _span_shares(model: TopicModel, packed_starts: bytes) -> tuple[Floats, Ints]:
    """The model has counted whole passages already, so only the ends of a span are read."""
    starts, edges = np.frombuffer(packed_starts, np.int64), model.corpus_.passage_starts
    firsts, stops = starts[:-1], starts[1:]
    low = np.searchsorted(edges, firsts)
    high = np.maximum(np.searchsorted(edges, stops, "right") - 1, low)
    spans = np.repeat(np.arange(len(firsts)), high - low)
    counts = sum_rows(model.passage_words_[ranges(low, high)], spans, len(firsts))
    for ends in (firsts, edges[low].clip(max=stops)), (edges[high].clip(max=stops), stops):
        counts += count_words(model.topics_at, model.unused_, *ends)
    words = counts.sum(axis=1)
    return counts / np.where(words, words, 1)[:, None], words.round().astype(np.int64)


def _by_document(grouping: Grouping, words: Ints, sums: Floats) -> tuple[Ints, Floats, Floats]:
    """Pool the spans that share a group and a document: the group, words and sums of each pool."""
    kept = np.flatnonzero((words > 0) & (grouping.span_group >= 0))
    n_documents = int(grouping.span_document[-1]) + 1
    keys = grouping.span_group[kept].astype(np.int64) * n_documents + grouping.span_document[kept]
    pools, pool_of = np.unique(keys, return_inverse=True)
    pooled_words = np.bincount(pool_of, words[kept], len(pools)).astype(float)
    return pools // n_documents, pooled_words, sum_rows(sums[kept], pool_of, len(pools))


def _estimate(groups: Ints, n_groups: int, values: Floats, weights: Floats) -> Estimates:
    """Weighted means of proportions, with Student's interval on the log-odds scale.

    Shares are skewed, and on this scale the interval holds the truth far more often.
    """
    documents = np.bincount(groups, minlength=n_groups)
    totals = np.bincount(groups, weights, n_groups)[:, None]
    mean = sum_rows(values * weights[:, None], groups, n_groups) / np.where(totals, totals, np.nan)
    low, high = np.full_like(mean, np.nan), np.full_like(mean, np.nan)
    several = documents > 1
    if several.any():
        squares = sum_rows((weights[:, None] * (values - mean[groups])) ** 2, groups, n_groups)
        n, centre = documents[several, None], mean[several]
        error = np.sqrt(squares[several] * n / (n - 1)) / totals[several]
        reach = special.stdtrit(n - 1, 1 - _TAIL) * error / (centre * (1 - centre)).clip(1e-12)
        odds = special.logit(centre.clip(0, 1))
        low[several], high[several] = special.expit(odds - reach), special.expit(odds + reach)
    return Estimates(mean, low, high, documents)
