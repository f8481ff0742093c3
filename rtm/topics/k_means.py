"""Spherical k-means: groups of unit vectors, each around the direction of its weighted sum."""

import math
from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import inline_kernel, vector_kernel
from rtm.topics.similarity import unit_rows

FREE = -1
_MOST_STEPS = 12


@dataclass(frozen=True)
class Grouping:
    sums: Floats
    """(groups, dimensions): the weighted sum of each group's points."""

    @property
    def centres(self) -> Floats:
        return unit_rows(self.sums)

    @property
    def fit(self) -> float:
        """What k-means raises: the weighted sum of each point's cosine with its centre."""
        return float(np.linalg.norm(self.sums, axis=1).sum())


@dataclass(frozen=True)
class Points:
    vectors: Floats
    """Of unit length."""
    weights: Floats
    given: Ints
    """The group that each must be in, or `FREE`."""

    def grouped(self, n_groups: int, random: np.random.Generator) -> Grouping:
        """From the given groups' centres, and others by k-means++ (Arthur and Vassilvitskii)."""
        centres = np.zeros((n_groups, self.vectors.shape[1]), np.float32)
        is_given = self.given != FREE
        np.add.at(centres, self.given[is_given], self.vectors[is_given])
        centres, draws = unit_rows(centres), random.random((n_groups, 2 + int(math.log(n_groups))))
        _spread(self._columns(), self._arrays()[1], draws, centres)
        return self.settled(centres)

    def settled(self, centres: Floats) -> Grouping:
        """Lloyd's steps from these centres."""
        sums = np.array(centres, np.float32, order="C")
        _settle(self._columns(), *self._arrays(), sums, _MOST_STEPS)
        return Grouping(sums)

    def labels(self, grouping: Grouping) -> Ints:
        """Each point's group. Points that are like no centre take the groups in turn."""
        cosines = self.vectors @ grouping.centres.T
        in_turn = np.arange(len(cosines)) % cosines.shape[1]
        nearest = np.where(cosines.any(axis=1), cosines.argmax(axis=1), in_turn)
        return np.where(self.given == FREE, nearest, self.given)

    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.vectors.T, np.float32)

    def _arrays(self) -> tuple[Floats, Floats, Ints]:
        vectors = np.ascontiguousarray(self.vectors, np.float32)
        return vectors, self.weights.astype(np.float32), self.given.astype(np.int64)


@inline_kernel
def _cosines(columns: Floats, centre: Floats, cosines: Floats) -> None:
    cosines[:] = 0
    for dimension in range(len(centre)):
        along, row = centre[dimension], columns[dimension]
        for point in range(len(cosines)):
            cosines[point] += along * row[point]


@vector_kernel
def _spread(columns: Floats, weights: Floats, draws: Floats, centres: Floats) -> None:
    """Fill each centre that is 0 with the best of a few points, drawn the likelier the farther."""
    gaps = weights * np.float32(2)
    cosines, tried, best = np.empty_like(gaps), np.empty_like(gaps), np.empty_like(gaps)
    for group in range(len(centres)):
        if centres[group].any():
            _cosines(columns, centres[group], cosines)
            for point in range(len(gaps)):
                gaps[point] = min(gaps[point], weights[point] * max(1 - cosines[point], 0))
    candidate = np.empty(len(columns), np.float32)
    for group in range(len(centres)):
        if centres[group].any():
            continue
        reach, least = np.cumsum(gaps), np.float32(np.inf)
        for draw in draws[group]:
            drawn = min(np.searchsorted(reach, draw * reach[-1]), len(gaps) - 1)
            for dimension in range(len(columns)):
                candidate[dimension] = columns[dimension, drawn]
            _cosines(columns, candidate, cosines)
            left = np.float32(0)
            for point in range(len(gaps)):
                gap = weights[point] * max(np.float32(1) - cosines[point], np.float32(0))
                tried[point] = min(gaps[point], gap)
                left += tried[point]
            if left < least:
                least, best, tried = left, tried, best
                for dimension in range(len(columns)):
                    centres[group, dimension] = candidate[dimension]
        gaps, best = best, gaps


@vector_kernel
def _settle(
    columns: Floats, vectors: Floats, weights: Floats, given: Ints, sums: Floats, most_steps: int
) -> None:
    """Move each point to its nearest centre, until none moves. `sums` starts as the centres."""
    labels, nearest = np.full(len(given), FREE, np.int32), np.zeros(len(given), np.int32)
    cosines, best = np.empty_like(weights), np.empty_like(weights)
    for _ in range(most_steps):
        best[:] = -2
        for group in range(len(sums)):
            _cosines(columns, sums[group], cosines)
            scale = np.float32(1 / max(math.sqrt((sums[group] * sums[group]).sum()), 1e-12))
            for point in range(len(given)):
                is_nearer = cosines[point] * scale > best[point]
                best[point] = cosines[point] * scale if is_nearer else best[point]
                nearest[point] = np.int32(group) if is_nearer else nearest[point]
        sums[:] = 0
        has_moved = False
        for point in range(len(given)):
            group = nearest[point] if given[point] == FREE else given[point]
            has_moved |= group != labels[point]
            labels[point] = group
            for dimension in range(vectors.shape[1]):
                sums[group, dimension] += weights[point] * vectors[point, dimension]
        if not has_moved:
            return
