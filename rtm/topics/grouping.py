"""Topics from groups of like passages, and how many such groups a text has.

LDA learns from words that occur together, and short texts have too few. So their topics start as
the words of groups that k-means finds in the `Neighbourhood`. As in `rtm.topics.pooling`, several
runs are pooled, so that the groups come back under another seed.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from rtm._core import threads
from rtm._core.arrays import Floats, Ints
from rtm.progress import Progress
from rtm.topics.counting import sum_rows
from rtm.topics.k_means import FREE, Grouping, Points
from rtm.topics.neighbours import Neighbourhood
from rtm.topics.pooling import Pool
from rtm.topics.settings import TopicSettings

# `python -m benchmarks short_texts` shows what these constants give.
_SAMPLE, _SAMPLE_PER_GROUP = 1500, 15
_RUNS_AT_ONCE = 8
_PIECES_PER_ROOT, _PIECE_DIMENSIONS = 1.5, 50


@threads.serial_blas
def group(
    near: Neighbourhood,
    n_topics: int,
    keywords: Sequence[Ints],
    settings: TopicSettings,
    progress: Progress,
) -> Pool:
    """The words of the groups that the runs agree on, or else of the best run's.

    A passage that holds keywords is in their topic's group.
    """
    points, n_runs = _points(near, n_topics, keywords), settings.n_runs
    size = max(_SAMPLE, _SAMPLE_PER_GROUP * n_topics)

    def run(number: int) -> Grouping:
        random = np.random.default_rng((settings.seed, number))
        is_given = points.given != FREE
        chosen = np.union1d(random.permutation(len(near))[:size], np.flatnonzero(is_given))
        return points.some(chosen).grouped(n_topics, random)

    runs: list[Grouping] = []
    for first in range(0, n_runs, _RUNS_AT_ONCE):
        progress(first / n_runs)
        runs += threads.run(run, range(first, min(first + _RUNS_AT_ONCE, n_runs)))
    agreed = _agreed(runs, len(keywords)) if settings.pools else max(runs, key=lambda run: run.fit)
    scale = near.text.pairs.passage_lengths.sum() / (near.copies @ near.counts.sum(axis=1))

    def words(grouping: Grouping) -> csr_array:
        return sum_rows(near.counts, points.labels(grouping), n_topics, scale * near.copies)

    topics = words(points.settled(agreed.centres)).toarray().T
    return Pool(topics, vstack([words(run) for run in runs], format="csr"))


@threads.serial_blas
def count_groups(near: Neighbourhood) -> int:
    """How many communities the graph has.

    Many small groups are merged for as long as that raises the modularity (Newman and Girvan 2004):
    the links within groups, beyond those that chance would put there.
    """
    if not near.links.nnz:
        return 0
    points = _points(near, _PIECE_DIMENSIONS, ())
    n_pieces = min(math.ceil(_PIECES_PER_ROOT * math.sqrt(len(near))), len(near))
    labels = points.labels(points.grouped(n_pieces, np.random.default_rng(0)))
    between = sum_rows(csr_array(sum_rows(near.links, labels, n_pieces).T), labels, n_pieces)
    shares = between.toarray() / between.sum()
    while True:
        ends = shares.sum(axis=1)
        gains = np.triu(shares - np.outer(ends, ends), 1)
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        if gains[kept, gone] <= 0:
            return int(np.count_nonzero(ends))
        shares[kept] += shares[gone]
        shares[:, kept] += shares[:, gone]
        shares[gone] = shares[:, gone] = 0


def _points(near: Neighbourhood, n_dimensions: int, keywords: Sequence[Ints]) -> Points:
    """A passage with no word cannot make a topic, and a much repeated one must not make several."""
    places = near.places(n_dimensions)
    counted = (np.diff(near.counts.indptr) > 0) & places.any(axis=1)
    hits = np.zeros((len(near), 1 + len(keywords)))
    for topic, words in enumerate(keywords, 1):
        hits[:, topic] = near.counts[:, words].sum(axis=1)
    is_clear = (hits == hits.max(axis=1, keepdims=True)).sum(axis=1) == 1
    given = np.where(is_clear, hits.argmax(axis=1) - 1, FREE)
    return Points(places, counted * np.sqrt(near.copies), given)


def _agreed(runs: list[Grouping], n_guided: int) -> Grouping:
    """K-means on the centres of all runs, from the run from which it does best."""
    sums: Floats = np.concatenate([run.sums for run in runs])
    place = np.arange(len(sums)) % len(runs[0].sums)
    centres = Points(
        Grouping(sums).centres,
        np.linalg.norm(sums, axis=1),
        np.where(place < n_guided, place, FREE),
    )
    return max((centres.settled(run.centres) for run in runs), key=lambda found: found.fit)
