"""Calendar periods for dates of any age and precision."""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus


class Period(NamedTuple):
    unit: str
    """NumPy's: Y, M or D."""
    size: int = 1


PERIODS = {
    "day": Period("D"),
    "week": Period("D", 7),
    "month": Period("M"),
    "quarter": Period("M", 3),
    "year": Period("Y"),
    "5 years": Period("Y", 5),
    "decade": Period("Y", 10),
    "25 years": Period("Y", 25),
    "century": Period("Y", 100),
}
UNDATED = np.iinfo(np.int64).max

_CHARACTERS = {"Y": 4, "M": 7, "D": 10}
# NumPy counts from 1970, which began on a Thursday. Weeks start on Monday, decades at a zero.
_ORIGIN = {"Y": 1970, "M": 0, "D": 3}
_MOST_PERIODS = 1000
_MOST_BY_DEFAULT = 60
_DOCUMENTS_PER_PERIOD = 4
_FEW_PERIODS = 5


def period_starts(corpus: Corpus, name: str) -> Ints:
    """Where each document's period starts, or `UNDATED` if its date does not say."""
    unit, size = PERIODS[name]
    steps = _steps(corpus, unit)
    return np.where(steps == UNDATED, UNDATED, steps - (steps % size + _ORIGIN[unit]) % size)


def describe(start: int, name: str) -> tuple[str, float | str]:
    """A period's label, and its place on an axis: a year, or else an ISO date."""
    unit, size = PERIODS[name]
    if unit == "Y":
        year = start + _ORIGIN[unit]
        return f"{year}–{year + size - 1}" if size > 1 else str(year), year + (size - 1) / 2
    first = np.array(start, f"datetime64[{unit}]")
    label = str(first)
    if name == "week":
        label = f"Week of {label}"
    elif name == "quarter":
        label = f"{label[:4]} Q{start % 12 // 3 + 1}"
    return label, str(first.astype("datetime64[D]"))


@remembered
def periods_for(corpus: Corpus) -> tuple[list[str], str]:
    """The periods worth offering, and the finest of them that has a few documents at each point."""
    dated = int((_steps(corpus, "Y") != UNDATED).sum())
    counts = {}
    for name in PERIODS:
        starts = period_starts(corpus, name)
        starts = starts[starts != UNDATED]
        if 2 * len(starts) > dated and 2 <= (count := len(np.unique(starts))) <= _MOST_PERIODS:
            counts[name] = count
    # Of periods that divide the documents alike, the years say it most plainly.
    names = [n for n in counts if PERIODS[n].unit == "Y" or counts[n] != counts.get("year")]
    wanted = min(max(dated // _DOCUMENTS_PER_PERIOD, _FEW_PERIODS), _MOST_BY_DEFAULT)
    return names, next((n for n in names if counts[n] <= wanted), names[-1] if names else "year")


@remembered
def _steps(corpus: Corpus, unit: str) -> Ints:
    width = _CHARACTERS[unit]
    known = [d.date[:width] if d.date and len(d.date) >= width else "NaT" for d in corpus.documents]
    dates = np.array(known, f"datetime64[{unit}]")
    return np.where(np.isnat(dates), UNDATED, dates.astype(np.int64))
