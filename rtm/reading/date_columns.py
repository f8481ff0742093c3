"""Which column of a table dates its rows, where several may hold dates."""

import re
from statistics import median
from typing import NamedTuple

from rtm.reading import columns
from rtm.reading.content import Table
from rtm.reading.dates import Spelling, dates_among

_BIRTH = re.compile(r"birth|\bdob\b|\byob\b|\bborn\b|geburt|geboren|naissance|nacimiento|生年|出生")
_HOUSEKEEPING = re.compile(r"added|access|modified|updated|edited|retrieved|export|download|user")
_TIME = frozenset({"time", "created", "published", "posted", "ts", "utc"})
_UNIX_TIME = re.compile(r"\d{10}(?:\d{3})?(?:\.\d+)?")


class _Candidate(NamedTuple):
    column: int
    dates: list[Spelling | None]
    is_aside: bool
    """It dates something else, such as the last change to a database or an account."""
    is_plainly_named: bool

    @property
    def years(self) -> list[int]:
        return [date.year for date in self.dates if date and not date.short_year]

    @property
    def coverage(self) -> float:
        return round(sum(map(bool, self.dates)) / len(self.dates), 1)


def guess_date(table: Table, sample: list[list[str]], taken: set[int | None]) -> list[int]:
    """The likeliest column, and after it any that would give the rows other years."""
    found = [
        candidate
        for at, cells in enumerate(sample)
        if at not in taken and (candidate := _candidate(table, at, cells))
    ]
    found = [each for each in found if not each.is_aside] or found
    if len(found) < 2:
        return [each.column for each in found]
    best = max(found, key=_rank)
    return [best.column, *(each.column for each in found if _disagree(each, best))]


def _candidate(table: Table, column: int, cells: list[str]) -> _Candidate | None:
    name = table.names[column]
    words = columns.parts(name)
    phrase = " ".join(words + columns.parts(columns.wording(table, column)))
    n_filled = sum(map(bool, cells))
    if not n_filled or _BIRTH.search(phrase):
        return None
    is_plainly_named = columns.plain(name) in columns.DATE | columns.YEAR
    is_named = is_plainly_named or bool((columns.DATE | columns.YEAR).intersection(words))
    if _TIME.intersection(words) and all(map(_UNIX_TIME.fullmatch, filter(None, cells))):
        is_named = True
    dates = dates_among(cells, is_named)
    if sum(map(bool, dates)) < (0.3 if is_named else 0.7) * n_filled:
        return None
    # "When did you move here?" heads an answer, not the date of one.
    is_aside = bool(_HOUSEKEEPING.search(phrase)) or "?" in name
    return _Candidate(column, dates, is_aside, is_plainly_named)


def _rank(candidate: _Candidate) -> tuple[float, ...]:
    """Among equals the later, since other dates in a row tell of what came before it."""
    has_days = any(date and date.day for date in candidate.dates)
    latest = median(candidate.years or [0])
    return (
        candidate.coverage >= 0.8,
        has_days,
        candidate.is_plainly_named,
        candidate.coverage,
        latest,
    )


def _disagree(one: _Candidate, other: _Candidate) -> bool:
    pairs = [(a.year, b.year) for a, b in zip(one.dates, other.dates, strict=True) if a and b]
    return 5 * sum((a - b) % 100 != 0 for a, b in pairs) > len(pairs)
