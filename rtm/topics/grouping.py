"""Topics from groups of like passages, and how many such groups a text has.

LDA learns from words that occur together, and short texts have too few. So their topics start as
the words of groups that k-means finds in the `Neighbourhood`. As in `rtm.topics.pooling`, several
runs are pooled, so that the groups come back under another seed.

Even noise forms groups in one graph, and every run on that graph would find them. So each run sees
only a sample of the passages, linked among themselves.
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
_SAMPLE_PART, _SMALLEST_SAMPLE, _FEWEST_PER_GROUP = 0.6, 20, 3
_LARGE_SAMPLE, _LARGE_PER_GROUP = 1500, 15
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
    places, n_runs = near.places(n_topics), settings.n_runs
    points = _points(near, places.smoothed, keywords)
    chances = np.where(points.given == FREE, _sampling_chances(near, n_topics), 1)

    def run(number: int) -> Grouping:
        random = np.random.default_rng((settings.seed, number))
        chosen = np.flatnonzero(random.random(len(near)) < chances)
        vectors = near.places_among(places, chosen)
        weights = points.weights[chosen] * vectors.any(axis=1)
        return Points(vectors, weights, points.given[chosen]).grouped(n_topics, random)

    runs: list[Grouping] = []
    for first in range(0, n_runs, _RUNS_AT_ONCE):
        progress(first / n_runs)
        runs += threads.run(run, range(first, min(first + _RUNS_AT_ONCE, n_runs)))
    # A small sample is too noisy to pool as it is, though it is what shows how firm a group is.
    is_small = len(near) <= _LARGE_SAMPLE
    steady = threads.run(lambda run: points.settled(run.centres), runs) if is_small else runs
    best = _agreed(steady, len(keywords)) if settings.pools else max(steady, key=lambda g: g.fit)
    scale = near.text.pairs.passage_lengths.sum() / (near.copies @ near.counts.sum(axis=1))

    def words(grouping: Grouping) -> csr_array:
        return sum_rows(near.counts, points.labels(grouping), n_topics, scale * near.copies)

    topics = words(points.settled(best.centres)).toarray().T
    return Pool(topics, vstack([words(run) for run in runs], format="csr"))


@threads.serial_blas
def count_groups(near: Neighbourhood) -> int:
    """How many communities the graph has.

    Many small groups are merged for as long as that raises the modularity (Newman and Girvan 2004):
    the links within groups, beyond those that chance would put there.
    """
    if not near.links.nnz:
        return 0
    points = _points(near, near.places(_PIECE_DIMENSIONS).smoothed, ())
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


def _sampling_chances(near: Neighbourhood, n_groups: int) -> Floats:
    """For each node, the chance that a run's sample holds any of its copies."""
    size = min(_SAMPLE_PART * len(near), max(_LARGE_SAMPLE, _LARGE_PER_GROUP * n_groups))
    part = min(max(size, _FEWEST_PER_GROUP * n_groups, _SMALLEST_SAMPLE) / len(near), 1.0)
    return 1 - (1 - part) ** near.copies


def _points(near: Neighbourhood, places: Floats, keywords: Sequence[Ints]) -> Points:
    """A passage with no word cannot make a topic, and a much repeated one must not make several."""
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
