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
from rtm._core.wording import plural
from rtm.corpus import REMOVED
from rtm.errors import InputError
from rtm.explore import intervals
from rtm.explore.groups import By, Grouping, crossed, grouping
from rtm.explore.intervals import FEWEST_DOCUMENTS, TAIL
from rtm.explore.styles import Names, Topics, TopicStyle, styles_of
from rtm.topics import TopicModel
from rtm.topics.counting import count_words, sum_rows

PER_WORDS = 10_000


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
    within: By = None,
    names: Names = None,
    topics: Topics = None,
) -> pd.DataFrame:
    """A row for each topic and group: the mean of its documents' shares, with a 95% interval.

    `by` is a metadata column, "date" (with a `period` such as "decade"), "speaker", "document" or
    "position". `within` is a second such division, and gives the rows once for each of its groups.
    A group of one or two documents has no interval.
    """
    styles = styles_of(model, names, topics)
    divided = grouping(model.corpus_, by, period)
    if within is None:
        return _table(topic_prevalence(model, divided), divided, styles)
    outer = grouping(model.corpus_, within)
    parts = zip(topic_prevalence_within(model, divided, outer), outer.labels, strict=True)
    tables = [_table(found, divided, styles).assign(within=label) for found, label in parts]
    return pd.concat(tables, ignore_index=True)


@remembered
def topic_prevalence(model: TopicModel, grouping: Grouping) -> Estimates:
    """The mean of the documents' topic shares. Each document counts once, whatever its length."""
    return share_estimates(grouping, *span_shares(model, grouping.starts))


@remembered
def topic_prevalence_within(
    model: TopicModel, grouping: Grouping, within: Grouping
) -> list[Estimates]:
    """`topic_prevalence` within each group of a second division, such as a party's by decade."""
    both = crossed(grouping, within)
    found = share_estimates(both, *span_shares(model, both.starts))
    parts = (np.split(values, len(within.labels)) for values in found)
    return [Estimates(*part) for part in zip(*parts, strict=True)]


def share_estimates(grouping: Grouping, shares: Floats, words: Ints) -> Estimates:
    """The prevalence of anything: `shares` is (the grouping's spans, series), from 0 to 1.

    A span with no `words` does not count.
    """
    groups, pooled, sums = _by_document(grouping, words, shares * words[:, None])
    return mean_shares(groups, len(grouping.labels), sums / pooled[:, None])


def word_rate(grouping: Grouping, tokens: Ints) -> tuple[Estimates, Ints]:
    """Uses per `PER_WORDS` words of each group, and the uses themselves."""
    per_span = np.diff(np.searchsorted(tokens, grouping.starts)).astype(float)
    groups, words, counts = _by_document(grouping, np.diff(grouping.starts), per_span[:, None])
    mean, low, high, documents = mean_rates(groups, len(grouping.labels), counts, words)
    uses = np.bincount(groups, counts[:, 0], len(grouping.labels)).astype(np.int64)
    return Estimates(PER_WORDS * mean, PER_WORDS * low, PER_WORDS * high, documents), uses


def mean_shares(groups: Ints, n_groups: int, shares: Floats) -> Estimates:
    """`shares` is (documents, series), and `groups` has each document's group."""
    found = _estimate(groups, n_groups, shares, np.ones(len(shares)))
    is_absent = ~shares.any(axis=0)
    found.low[:, is_absent] = found.high[:, is_absent] = np.nan
    return found


def mean_rates(groups: Ints, n_groups: int, uses: Floats, words: Floats) -> Estimates:
    """Each group's uses over its words. `uses` is (documents, searches)."""
    found = _estimate(groups, n_groups, uses, words, are_uses=True)
    # Documents that agree by chance, or all lack the word, leave Poisson's uncertainty at least.
    total, size = sum_rows(uses, groups, n_groups), np.bincount(groups, words, n_groups).clip(1)
    fewest = np.nan_to_num(special.gammaincinv(total, TAIL)) / size[:, None]
    most = special.gammaincinv(total + 1, 1 - TAIL) / size[:, None]
    low, high = np.minimum(found.low, fewest), np.maximum(found.high, most).clip(max=1)
    is_rare = intervals.is_rare(uses) & uses.any(axis=0)  # What is never used cannot bunch.
    low[:, is_rare] = high[:, is_rare] = np.nan
    return found._replace(low=low, high=high)


def why_no_interval(n_documents: int) -> str:
    """For a group of this size that has none."""
    if n_documents < FEWEST_DOCUMENTS:
        return f"{plural(n_documents, 'document')}, so no interval"
    return f"{n_documents:,} documents; {intervals.TOO_RARE}, so no interval"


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


def _table(found: Estimates, divided: Grouping, styles: dict[int, TopicStyle]) -> pd.DataFrame:
    chosen, n_groups = list(styles), len(divided.labels)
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


def _estimate(
    groups: Ints, n_groups: int, amounts: Floats, sizes: Floats, are_uses: bool = False
) -> Estimates:
    """Each group's `amounts`, (documents, series), over its documents' `sizes`."""
    documents = np.bincount(groups, minlength=n_groups)
    totals = np.bincount(groups, sizes, n_groups).astype(float)[:, None]
    mean = sum_rows(amounts, groups, n_groups) / np.where(totals, totals, np.nan)
    low, high = np.full_like(mean, np.nan), np.full_like(mean, np.nan)
    enough = documents >= FEWEST_DOCUMENTS
    if enough.any():
        # Each document against the others of its group, since a large one draws the mean to itself.
        others = 1 - sizes[:, None] / totals[groups]
        residuals = (amounts - sizes[:, None] * mean[groups]) / others.clip(1e-9)
        seen = residuals[documents[groups] > 1]
        strays = (
            intervals.use_strays(seen, amounts)
            if are_uses
            else intervals.share_strays(seen, intervals.is_rare(amounts))
        )
        variance = sum_rows(residuals**2 * others, groups, n_groups)[enough] / totals[enough] ** 2
        squares = np.bincount(groups, sizes**2, n_groups)[enough, None]
        low[enough], high[enough] = intervals.mean_ends(
            mean[enough], variance, totals[enough], totals[enough] ** 2 / squares, strays
        )
    return Estimates(mean, low, high, documents)
