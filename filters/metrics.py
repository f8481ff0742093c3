"""Score a segmentation against the true one.

A segmentation of `n` units (sentences, as a rule) is the index of the first unit of each later
segment.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtm._core.arrays import Ints
from rtm.errors import InputError


class Scores(NamedTuple):
    pk: float
    window_diff: float
    f1: float


def pk(truth: ArrayLike, found: ArrayLike, n: int, window: int | None = None) -> float:
    """How often two units a window apart are wrongly put together or apart (Beeferman et al. 1999).

    0 is best. The default window is half the mean length of the true segments.
    """
    true, ours = _per_window(truth, found, n, window)
    return float(np.mean((true > 0) != (ours > 0))) if len(true) else 0.0


def window_diff(truth: ArrayLike, found: ArrayLike, n: int, window: int | None = None) -> float:
    """How often a window holds the wrong number of boundaries (Pevzner and Hearst 2002)."""
    true, ours = _per_window(truth, found, n, window)
    return float(np.mean(true != ours)) if len(true) else 0.0


def boundary_f1(truth: ArrayLike, found: ArrayLike, n: int, tolerance: int = 0) -> float:
    """The harmonic mean of precision and recall; 1 is best.

    A found boundary matches at most one true one, no more than `tolerance` units away.
    """
    true, ours = _checked(truth, n).tolist(), _checked(found, n).tolist()
    matches = i = j = 0
    while i < len(true) and j < len(ours):
        if abs(true[i] - ours[j]) <= tolerance:
            matches, i, j = matches + 1, i + 1, j + 1
        elif true[i] < ours[j]:
            i += 1
        else:
            j += 1
    return 2 * matches / (len(true) + len(ours)) if true or ours else 1.0


def score(truth: ArrayLike, found: ArrayLike, n: int, tolerance: int = 0) -> Scores:
    """All three measures."""
    return Scores(
        pk(truth, found, n), window_diff(truth, found, n), boundary_f1(truth, found, n, tolerance)
    )


def _per_window(
    truth: ArrayLike, found: ArrayLike, n: int, window: int | None
) -> tuple[Ints, Ints]:
    """The boundaries between each unit and the one a window later."""
    true, ours = _checked(truth, n), _checked(found, n)
    if window is None:
        window = max(round(n / (len(true) + 1) / 2), 1)
    elif window < 1:
        raise InputError("The window must be at least 1.")
    first, second = (np.cumsum(np.bincount(cuts, minlength=n)) for cuts in (true, ours))
    return first[window:] - first[:-window], second[window:] - second[:-window]


def _checked(boundaries: ArrayLike, n: int) -> Ints:
    cuts = np.unique(boundaries)
    if len(cuts) and (cuts.dtype.kind not in "iu" or cuts[0] < 1 or cuts[-1] >= n):
        raise InputError(f"Each boundary must be a whole number from 1 to {n - 1}.")
    return cuts.astype(np.int64)
