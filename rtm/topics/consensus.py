"""Clustering the topics of several runs, by spherical k-means with merges.

A topic t is the unit vector u[t] of the square roots of its word probabilities, so that u[s] · u[t]
is the Bhattacharyya coefficient, and it weighs as many words as it holds. The clusters c maximise

    Σ over c of ‖Σ over t in c of weight[t] u[t]‖

They start as one run's topics, spares included, and the cheapest are merged until few enough are
left. Of several such starts the best is kept.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from rtm._core import threads
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm.topics.counting import sum_rows
from rtm.topics.merging import cheapest_merges

_COMPARED_WORDS = 2000
# Vectors of whole numbers, this long, have products that float32 holds exactly. So the result does
# not depend on how the matrix library shares out its work.
_LENGTH = 4000
# Starts cost as the square of the topics, so many topics get fewer.
_FEWEST_STARTS, _MOST_STARTS, _BUDGET = 3, 12, 4800
_MOST_STEPS = 20
_MERGED_AT_ONCE = 1 / 8


def consensus(runs: csr_array, n_runs: int, n_topics: int, n_guided: int = 0) -> Floats:
    """(topics, words): the mean counts of each cluster. A run's first `n_guided` stay in place."""
    similarity, weights = _similarities(runs), runs.sum(axis=1).astype(np.float32)
    n_starts = min(max(_BUDGET // n_topics**2, _FEWEST_STARTS), _MOST_STARTS)
    tried = threads.run(
        lambda run: _Clusters(similarity, weights, run, n_guided).reduced_to(n_topics),
        np.arange(len(weights)).reshape(n_runs, -1)[:n_starts],
    )
    best = max(tried, key=lambda clusters: clusters.lengths().sum())
    mean = np.full(len(weights), 1 / n_runs, np.float32)
    return sum_rows(runs, best.labels, n_topics, mean).toarray()


def _similarities(runs: csr_array) -> Floats:
    """u[s] · u[t], over the commonest words."""
    roots = runs[:, np.argsort(-runs.sum(axis=0), kind="stable")[:_COMPARED_WORDS]].toarray()
    roots /= roots.sum(axis=1, keepdims=True).clip(np.finfo(np.float32).tiny)
    np.rint(np.sqrt(roots, out=roots) * _LENGTH, out=roots)
    return roots @ roots.T


class _Clusters:
    def __init__(self, similarity: Floats, weights: Floats, run: Ints, n_guided: int) -> None:
        """A cluster for each topic of one run."""
        self.similarity, self.weights, self.n_guided = similarity, weights, n_guided
        self.topics = np.arange(len(weights))
        self.place_in_run = self.topics % len(run)
        self.labels = self._nearest(similarity[run])
        self.products = np.zeros((len(run), len(weights)), np.float32)
        """[c, t]: the sum of cluster c's weighted vectors, times u[t]."""
        _add_rows(similarity, self.topics, weights, self.labels, self.products)

    def reduced_to(self, n_clusters: int) -> "_Clusters":
        self._settle()
        while excess := len(self.products) - n_clusters:
            self._merge(math.ceil(excess * _MERGED_AT_ONCE))
            self._settle()
        return self

    def lengths(self) -> Floats:
        own = self.weights * self.products[self.labels, self.topics]
        return np.sqrt(np.bincount(self.labels, own, len(self.products)).clip(0))

    def _settle(self) -> None:
        """Move each topic to its nearest cluster, until none moves."""
        for _ in range(_MOST_STEPS):
            lengths = self.lengths().astype(np.float32)
            labels = self._nearest(self.products / np.where(lengths > 0, lengths, np.inf)[:, None])
            if not len(moved := np.flatnonzero(labels != self.labels)):
                return
            _add_rows(self.similarity, moved, self.weights, labels, self.products)
            _add_rows(self.similarity, moved, -self.weights, self.labels, self.products)
            self.labels = labels

    def _merge(self, at_most: int) -> None:
        """Merging clusters with sums a and b loses ‖a‖ + ‖b‖ − ‖a + b‖."""
        n, lengths = len(self.products), self.lengths()
        between = np.zeros((n, n), np.float32)
        _add_rows(self.products.T.copy(), self.topics, self.weights, self.labels, between)
        losses = lengths[:, None] + lengths
        losses -= np.sqrt(lengths[:, None] ** 2 + lengths**2 + 2 * between.clip(0))
        losses[: self.n_guided, : self.n_guided] = np.inf
        leader = np.arange(n)
        for kept, gone in cheapest_merges(losses, at_most):
            leader[gone] = kept
        alive, plan = np.unique(leader, return_inverse=True)
        merged = np.zeros((len(alive), len(self.topics)), np.float32)
        _add_rows(self.products, np.arange(n), np.ones(n, np.float32), plan, merged)
        self.labels, self.products = plan[self.labels], merged

    def _nearest(self, closeness: Floats) -> Ints:
        is_guided = self.place_in_run < self.n_guided
        return np.where(is_guided, self.place_in_run, closeness.argmax(axis=0))


@kernel
def _add_rows(rows: Floats, chosen: Ints, weights: Floats, groups: Ints, sums: Floats) -> None:
    """In place. There are a thousand such steps, and a sparse product takes longer to set up."""
    for row in chosen:
        source, target, weight = rows[row], sums[groups[row]], weights[row]
        for column in range(len(source)):
            target[column] += weight * source[column]
