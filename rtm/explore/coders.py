"""How far two coders agree, code by code."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints
from rtm.errors import InputError

ALL_CODES = "All codes"

Coded = Mapping[Hashable, Iterable[int]]


def agreement(first: Coded, second: Coded, n_units: int) -> pd.DataFrame:
    """A row for each code, and a last that pools them all. Each coder gives each code's units.

    Every unit, from 0 to `n_units - 1`, counts as judged by both for every code. Kappa and alpha
    are NaN where both gave one answer throughout, since chance would then agree as well.
    """
    names, cells = list(dict.fromkeys([*first, *second])), []
    for name in names:
        one, other = (_units(coder.get(name, ()), n_units) for coder in (first, second))
        both = len(np.intersect1d(one, other, assume_unique=True))
        cells.append([both, len(one) - both, len(other) - both])
    counts = np.array(cells, np.int64).reshape(-1, 3)
    counts = np.column_stack([counts, n_units - counts.sum(axis=1)])
    is_used = counts[:, :3].any(axis=1)  # A code that nobody used would be agreement for free.
    counts = np.vstack([counts, counts[is_used].sum(axis=0)])
    table = pd.DataFrame(counts, columns=["both", "only_first", "only_second", "neither"])
    table.insert(0, "code", [*names, ALL_CODES])
    table["agreement"], table["kappa"], table["alpha"] = _coefficients(counts.astype(np.float64))
    return table


def _coefficients(counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Both are 1 - observed / expected disagreement. They differ in what chance draws from."""
    both, only_first, only_second, _ = counts.T
    n, by_first, by_second = counts.sum(axis=1), both + only_first, both + only_second
    with np.errstate(invalid="ignore", divide="ignore"):
        observed = (only_first + only_second) / n
        # Cohen: each coder's own answers.
        by_own = (by_first * (n - by_second) + by_second * (n - by_first)) / n**2
        # Krippendorff: all 2n answers together, without replacement.
        yeses = by_first + by_second
        by_pooled = 2 * yeses * (2 * n - yeses) / (2 * n * (2 * n - 1))
        return 1 - observed, 1 - observed / by_own, 1 - observed / by_pooled


def _units(given: Iterable[int], n_units: int) -> Ints:
    units = np.asarray(given if isinstance(given, np.ndarray) else list(given))
    if units.size and (units.dtype.kind not in "iu" or units.min() < 0 or units.max() >= n_units):
        raise InputError(f"Units are given by their indices, from 0 to {n_units - 1:,}.")
    return np.unique(units)
