"""How much of each group belongs to a topic, or how often it uses a word, and how sure that is.

The document is the unit of evidence: the words of one speech are not independent of each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED
from rtm.explore.groups import Grouping
from rtm.topics import TopicModel

PER_WORDS = 10_000
_TAIL = 0.025
_TOKENS_AT_ONCE = 100_000


class Estimates(NamedTuple):
    """Means with 95% intervals, (groups, series). NaN where there are too few documents."""

    mean: Floats
    low: Floats
    high: Floats
    documents: Ints
    """Per group, those with any words to count."""


@remembered
def topic_prevalence(model: TopicModel, grouping: Grouping) -> Estimates:
    """The mean of the documents' topic shares. Each document counts once, whatever its length."""
    shares, words = span_shares(model, grouping.starts)
    groups, sizes, sums = _by_document(grouping, words, shares * words[:, None])
    return _estimate(groups, len(grouping.labels), sums / sizes[:, None], np.ones(len(sizes)))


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
    """The topic shares of consecutive spans of tokens, and their numbers of modelled words."""
    corpus = model.corpus_
    if starts is corpus.passage_starts:
        return model.passage_topic_, passage_words(model)
    if starts is corpus.document_starts:
        return model.doc_topic_, document_words(model)
    return _shares_of_tokens(model, starts.astype(np.int64).tobytes())


@remembered
def passage_words(model: TopicModel) -> Ints:
    corpus = model.corpus_
    stream = corpus.kept if model.modelled_[corpus.is_stop].any() else corpus.content
    return np.diff(stream.passage_starts)


@remembered
def document_words(model: TopicModel) -> Ints:
    return np.add.reduceat(passage_words(model), model.corpus_.document_passages[:-1])


def modelled_tokens(model: TopicModel, tokens: Ints) -> Ints:
    words = model.corpus_.token_word[tokens]
    return tokens[(words != REMOVED) & model.modelled_[words]]


def prevalence_table(
    model: TopicModel, grouping: Grouping, names: Sequence[str], topics: Sequence[int] | None = None
) -> pd.DataFrame:
    """A row for each topic and group."""
    chosen = np.arange(model.n_topics_) if topics is None else np.array(topics, np.int64)
    found, n_groups = topic_prevalence(model, grouping), len(grouping.labels)
    return pd.DataFrame(
        {
            "topic": np.repeat(chosen + 1, n_groups),
            "name": pd.array(names, "str").take(np.repeat(chosen, n_groups)),
            "by": grouping.title,
            "group": pd.array(grouping.labels, "str").take(np.tile(range(n_groups), len(chosen))),
            "documents": np.tile(found.documents, len(chosen)),
            "share": found.mean.T[chosen].ravel(),
            "low (95%)": found.low.T[chosen].ravel(),
            "high (95%)": found.high.T[chosen].ravel(),
        }
    )


def rate_table(grouping: Grouping, searches: dict[str, Ints]) -> pd.DataFrame:
    """A row for each search, given with its first tokens, and group."""
    tables = []
    for query, tokens in searches.items():
        found, uses = word_rate(grouping, tokens)
        columns = {
            "search": query,
            "by": grouping.title,
            "group": grouping.labels,
            "documents": found.documents,
            "uses": uses,
            f"per {PER_WORDS:,} words": found.mean[:, 0],
            "low (95%)": found.low[:, 0],
            "high (95%)": found.high[:, 0],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


@remembered
def _shares_of_tokens(model: TopicModel, packed_starts: bytes) -> tuple[Floats, Ints]:
    starts, n_tokens = np.frombuffer(packed_starts, np.int64), model.corpus_.n_tokens
    sums, words = np.zeros((len(starts) - 1, model.n_topics_)), np.zeros(len(starts) - 1, np.int64)
    for first in range(0, n_tokens, _TOKENS_AT_ONCE):
        tokens = modelled_tokens(model, np.arange(first, min(first + _TOKENS_AT_ONCE, n_tokens)))
        spans = np.searchsorted(starts, tokens, "right") - 1
        words += np.bincount(spans, minlength=len(words))
        sums += _sums(spans, len(words), model.topics_at(tokens))
    return sums / np.maximum(words, 1)[:, None], words


def _by_document(grouping: Grouping, words: Ints, sums: Floats) -> tuple[Ints, Floats, Floats]:
    """Pool the spans that share a group and a document: the group, words and sums of each pool."""
    kept = np.flatnonzero((words > 0) & (grouping.span_group >= 0))
    n_documents = int(grouping.span_document[-1]) + 1
    keys = grouping.span_group[kept].astype(np.int64) * n_documents + grouping.span_document[kept]
    pools, pool_of = np.unique(keys, return_inverse=True)
    pooled_words = np.bincount(pool_of, words[kept], len(pools)).astype(float)
    return pools // n_documents, pooled_words, _sums(pool_of, len(pools), sums[kept])


def _sums(groups: Ints, n_groups: int, rows: Floats) -> Floats:
    from scipy.sparse import csc_array

    members = csc_array(
        (np.ones(len(groups)), groups, np.arange(len(groups) + 1)), (n_groups, len(groups))
    )
    return members @ rows


def _estimate(groups: Ints, n_groups: int, values: Floats, weights: Floats) -> Estimates:
    """Weighted means of proportions, with Student's interval on the log-odds scale.

    Shares are skewed, and on this scale the interval holds the truth far more often.
    """
    documents = np.bincount(groups, minlength=n_groups)
    totals = np.bincount(groups, weights, n_groups)[:, None]
    mean = _sums(groups, n_groups, values * weights[:, None]) / np.where(totals, totals, np.nan)
    low, high = np.full_like(mean, np.nan), np.full_like(mean, np.nan)
    several = documents > 1
    if several.any():
        squares = _sums(groups, n_groups, (weights[:, None] * (values - mean[groups])) ** 2)
        n, centre = documents[several, None], mean[several]
        error = np.sqrt(squares[several] * n / (n - 1)) / totals[several]
        reach = special.stdtrit(n - 1, 1 - _TAIL) * error / (centre * (1 - centre)).clip(1e-12)
        odds = special.logit(centre.clip(0, 1))
        low[several], high[several] = special.expit(odds - reach), special.expit(odds + reach)
    return Estimates(mean, low, high, documents)
