"""Weighted least squares for many series at once, with intervals that allow for skew.

A contrast's estimate is a weighted sum of the documents' values, Σ a[d] y[d]. Its variance is the
sandwich's over documents or clusters (HC2 or CR2), and each end of its interval allows for one
more outlying document, as `rtm.explore.intervals` explains.
"""

from typing import NamedTuple

import numpy as np
from scipy import special
from statsmodels.regression.linear_model import WLS

from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.explore import intervals
from rtm.explore.intervals import FEWEST_DOCUMENTS, TAIL, Strays
from rtm.topics.counting import sum_rows

_FITTED_EXACTLY = 1 - 1e-8
_TINY = 1e-40


class Contrasts(NamedTuple):
    """(contrasts, series). All but the estimate are NaN where too few documents bear the weight."""

    estimate: Floats
    error: Floats
    low: Floats
    high: Floats
    p: Floats


class Regression:
    def __init__(
        self,
        matrix: Floats,
        values: Floats,
        weights: Floats,
        clusters: Ints | None = None,
        words: Floats | None = None,
    ) -> None:
        """`values` is (documents, series): shares or, given the documents' `words`, uses a word.

        A rate weighs as much as its words, and strays by whole uses.
        """
        self._clusters, self._sizes = clusters, np.ones(len(matrix)) if words is None else words
        weights = weights * self._sizes
        model = WLS(values, matrix, weights / weights.mean(), hasconst=True)
        fitted, roots = model.fit(), np.sqrt(model.weights)
        self._coefficients = fitted.params.reshape(matrix.shape[1], -1)
        self._influence = model.pinv_wexog * roots
        basis = model.wexog @ np.linalg.cholesky(fitted.normalized_cov_params)
        residuals = matrix @ self._coefficients
        np.subtract(values, residuals, out=residuals)
        if clusters is None:
            residuals *= (self._sizes * _inflation((basis**2).sum(axis=1)))[:, None]
        else:
            residuals = _inflated_by_cluster(basis, residuals * roots[:, None], clusters)
            residuals *= (self._sizes / roots)[:, None]
        self._residuals = residuals.astype(np.float32)
        """Times the documents' sizes, and inflated to undo the pull of each on its own fit."""
        self._uses = None if words is None else values * words[:, None]
        self._is_rare = intervals.is_rare(values)
        self.is_too_rare: Bools = self._is_rare & (words is not None or ~values.any(axis=0))
        """The series that get no interval. A share has a ceiling, so only an absent one is."""

    def document_weights(self, contrasts: Floats) -> Floats:
        """a, (contrasts, documents)."""
        return contrasts @ self._influence

    def estimates(self, contrasts: Floats) -> Floats:
        return contrasts @ self._coefficients

    def test(self, contrasts: Floats) -> Contrasts:
        estimate, weights = self.estimates(contrasts), self.document_weights(contrasts)
        variance, shifts = self._spread(weights / self._sizes)
        carried = self._by_cluster(np.abs(weights))
        degrees = np.maximum(_effective(carried**2) - 1, 1)[:, None]
        degrees[_effective(carried) < FEWEST_DOCUMENTS - 0.5] = np.nan
        reaches, p = [], 1.0
        for sign, shift in zip((1, -1), shifts, strict=True):
            widened = (variance + shift**2).clip(_TINY)
            # Satterthwaite's, since the shift is not estimated from these documents alone.
            own = degrees * (widened / variance.clip(_TINY)).clip(1, 100) ** 2
            reaches.append(shift + special.stdtrit(own, 1 - TAIL) * np.sqrt(widened))
            p = np.minimum(p, 2 * special.stdtr(own, (shift - sign * estimate) / np.sqrt(widened)))
        low, high = estimate - reaches[0], estimate + reaches[1]
        return Contrasts(estimate, np.sqrt(variance), low, high, np.asarray(p))

    def _spread(self, weights: Floats) -> tuple[Floats, Strays]:
        """The variance, and how far one outlying document or cluster would move the estimate."""
        residuals, clusters = self._residuals, self._clusters
        shifts = _shifts(weights, self._strays(residuals))
        if clusters is None:
            # Scaled, since the cubes of small weights would vanish in single precision.
            scale = np.abs(weights).max(axis=1, keepdims=True).clip(_TINY)
            a, squares = (weights / scale).astype(np.float32), residuals * residuals
            variance, third = scale**2 * (a**2 @ squares), scale**3 * (a**3 @ (squares * residuals))
        else:
            counts = np.bincount(clusters)
            sums = (sum_rows(residuals, clusters, len(counts), a) for a in weights)
            variance, third = np.array(
                [[(s * s).sum(0), (s * s * s).sum(0)] for s in sums]
            ).swapaxes(0, 1)
            together = self._strays(sum_rows(residuals, clusters, len(counts)) / counts[:, None])
            shifts = Strays(*np.maximum(shifts, _shifts(self._by_cluster(weights), together)))
        seen = third / variance.clip(_TINY)
        return variance, Strays(np.maximum(shifts.down, -seen), np.maximum(shifts.up, seen))

    def _strays(self, residuals: Floats) -> Strays:
        if self._uses is None:
            return intervals.share_strays(residuals, self._is_rare)
        return intervals.use_strays(residuals, self._uses)

    def _by_cluster(self, weights: Floats) -> Floats:
        if self._clusters is None:
            return weights
        return sum_rows(weights.T, self._clusters, int(self._clusters.max()) + 1).T


def _shifts(weights: Floats, strays: Strays) -> Strays:
    """Σa³ / Σa² over one side is the weight of a document of the smaller group, and about half a
    document's weight where the groups are alike, whose skews then partly cancel.
    """
    total = (weights**2).sum(axis=1, keepdims=True).clip(_TINY)
    sides = np.maximum(weights, 0), np.maximum(-weights, 0)
    positive, negative = ((side**3).sum(axis=1, keepdims=True) / total for side in sides)
    # A document of negative weight lowers the estimate by straying up.
    return Strays(
        np.maximum(positive * strays.down, negative * strays.up),
        np.maximum(positive * strays.up, negative * strays.down),
    )


def _effective(weights: Floats) -> Floats:
    """For each row, Kish's number of equal weights that are worth as much."""
    return weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1).clip(_TINY**2)


def _inflation(leverage: Floats) -> Floats:
    """1 / √(1 − h). A document that is fitted exactly has no residual to inflate."""
    return (leverage < _FITTED_EXACTLY) / np.sqrt(1 - leverage.clip(max=_FITTED_EXACTLY))


def _inflated_by_cluster(basis: Floats, residuals: Floats, clusters: Ints) -> Floats:
    """(I − Q Qᵀ)^−½ r for each cluster, whose rows of the orthonormal `basis` are Q."""
    sizes, order = np.bincount(clusters), np.argsort(clusters, kind="stable")
    firsts = starts_of(sizes)[:-1]
    for size in np.unique(sizes):
        rows = order[firsts[sizes == size, None] + np.arange(size)]
        directions, lengths, _ = np.linalg.svd(basis[rows], full_matrices=False)
        along = directions.transpose(0, 2, 1) @ residuals[rows]
        residuals[rows] += directions @ ((_inflation(lengths**2) - 1)[..., None] * along)
    return residuals
