"""A column as categories, numbers or dates, and its columns in a regression."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from rtm._core.arrays import Bools, Floats, Ints, number_distinct
from rtm._core.memo import lazy_property, remembered
from rtm._core.wording import listed, shortened
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore import groups
from rtm.explore.adjusting.question import Treatment
from rtm.reading import ReadSettings
from rtm.reading.dates import dates_among, read_dates

MOST_CODES = 7
"""Numbers with no more values than this, such as a rating, are categories unless one says not."""
COMPARED_AT = (0.1, 0.5, 0.9)
"""The quantiles at which a number or a date is compared."""

_LEAST_NUMERIC = 0.8
_TRIED_AS_DATES = 20
_MOST_IN_A_CLUSTER, _MOST_SLIPS = 20, 1.05
_DECIMAL_COMMA = re.compile(r"-?\d+,(\d{1,2}|\d{4,})|-?0,\d+")
_NUMBER_WITH_COMMAS = re.compile(r"-?\d+(,\d+)+(\.\d+)?")
_NO_CATEGORY = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."})
"""What statistics programs write for a missing value. "None" can be an answer."""
_NO_NUMBER = frozenset({"none", "-", *map(str.casefold, _NO_CATEGORY)})
_FEWEST_FOR_A_CURVE, _MOST_KNOTS = 20, 12


class Level(NamedTuple):
    """A value at which groups are compared."""

    label: str
    value: float
    members: Bools
    """The rows that have this value or, for a number, that are nearest to it."""


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    treatment: Treatment
    labels: list[str]
    """The distinct values, in order, as they are written."""
    codes: Ints
    """Each row's label, or -1."""
    numbers: Floats | None = None
    """Each label's number, unless these are categories. A date is a year with a fraction."""
    is_date: bool = False
    unreadable: tuple[str, ...] = ()
    """Values that are not blank, yet count as missing: words among numbers, or such as "NA"."""

    @lazy_property
    def values(self) -> Floats:
        return self.codes.astype(float) if self.numbers is None else self.numbers[self.codes]

    def among(self, rows: Ints) -> Self:
        """Of some rows, each of which has a value. Labels that none of them has are dropped."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        numbers = None if self.numbers is None else self.numbers[used]
        return replace(self, labels=[self.labels[i] for i in used], codes=codes, numbers=numbers)

    def levels(self, quantiles: tuple[float, ...] | Floats = COMPARED_AT) -> list[Level]:
        """Every category, or the values at some `quantiles`."""
        if self.numbers is None:
            return [
                Level(label, code, self.codes == code) for code, label in enumerate(self.labels)
            ]
        chosen: Ints = np.unique(np.quantile(self.codes, quantiles, method="nearest")).astype(int)
        if len(chosen) == 1:  # Nearly all rows have one value, so the rest make the other level.
            rest = self.codes[self.codes != chosen]
            chosen = np.union1d(chosen, int(np.quantile(rest, 0.5, method="nearest")))
        at = self.numbers[chosen]
        nearest = np.searchsorted((at[1:] + at[:-1]) / 2, self.values)
        return [Level(self.labels[code], at[i], nearest == i) for i, code in enumerate(chosen)]

    def is_at(self, level: Level) -> str:
        """Such as “party is Whig”."""
        return f"{self.name} is {level.label}"

    def columns(self, values: Floats, n_curves: int = 1) -> Floats:
        """(values, terms), with no constant: indicators, a line, or a natural cubic spline.

        The rows are shared among `n_curves` curves, each of which then gets fewer knots.
        """
        if self.numbers is None:
            return (values[:, None] == np.arange(1, len(self.labels))).astype(float)
        return self._spline(n_curves)(values)

    @remembered
    def _spline(self, n_curves: int) -> CubicSpline:
        knots = self.knots(n_curves)
        return CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")

    def knots(self, n_curves: int = 1) -> Floats:
        """At evenly spaced quantiles, and more of them for more rows. Two make a straight line."""
        n_rows = len(self.codes) / n_curves
        n_knots = min(round(1.2 * n_rows**0.25) + 1, _MOST_KNOTS)
        if self.treatment == "line" or n_rows < _FEWEST_FOR_A_CURVE:
            n_knots = 2
        return np.unique(np.quantile(self.values, np.linspace(0, 1, n_knots), method="nearest"))


@remembered
def column_names(corpus: Corpus) -> list[str]:
    """The dates and the metadata columns that are not the same in every document."""
    titles = groups.axes(corpus)
    return [
        title for axis, title in titles.items() if axis == groups.DATE or groups.is_column(axis)
    ]


@remembered
def usual_comparison(corpus: Corpus) -> str:
    """The first column of a few large groups, or else the first of numbers or dates."""

    def rank(name: str) -> tuple[bool, bool]:
        column = variable(corpus, name)
        is_few = 1 < len(column.labels) <= min(MOST_CODES, len(corpus) / 3)
        return not is_few or column.is_date, column.numbers is None and not is_few

    return min(column_names(corpus), key=rank)


@remembered
def likely_cluster(corpus: Corpus) -> str | None:
    """A column of many names or numbers that each have a few documents, as respondents do."""
    columns = [variable(corpus, name) for name in column_names(corpus)]
    fewest = max(len(corpus) / _MOST_IN_A_CLUSTER, 2 * MOST_CODES)
    for column in columns:
        is_many = fewest < len(column.labels) < 0.8 * len(corpus)
        if is_many and (column.numbers is None or _are_identifiers(column, columns)):
            return column.name
    return None


def _are_identifiers(column: Variable, columns: list[Variable]) -> bool:
    """Whole numbers that settle most other columns, as a person's number does and an age not."""

    def settles(other: Variable) -> bool:
        is_known = (column.codes >= 0) & (other.codes >= 0)
        pairs = column.codes[is_known].astype(np.int64) * len(other.labels) + other.codes[is_known]
        return len(np.unique(pairs)) <= _MOST_SLIPS * len(column.labels)

    is_whole = all(label.isdecimal() for label in column.labels)
    others = [other for other in columns if other is not column]
    return is_whole and not column.is_date and 2 * sum(map(settles, others)) >= max(len(others), 1)


def variable(corpus: Corpus, name: str, treatment: Treatment | None = None) -> Variable:
    if name.endswith(groups.AS_CATEGORIES) and name not in groups.columns(corpus):
        name, treatment = name.removesuffix(groups.AS_CATEGORIES), "categories"
    if (name, treatment) not in (known := _read(corpus)):
        known[name, treatment] = _variable(corpus, name, treatment)
    return known[name, treatment]


@remembered
def _read(corpus: Corpus) -> dict[tuple[str, Treatment | None], Variable]:
    """The columns read so far. A question can use more than `remembered` would keep."""
    return {}


def _variable(corpus: Corpus, name: str, treatment: Treatment | None) -> Variable:
    codes, distinct = number_distinct(value.strip() for value in _cells(corpus, name))
    numbers, is_date = _numbers(distinct, np.bincount(codes), _is_the_date(corpus, name))
    is_read = np.isfinite(numbers)
    is_blank = np.array([value.casefold() in _NO_NUMBER for value in distinct])
    if treatment is None:
        is_many = len(np.unique(numbers[is_read])) > MOST_CODES
        treatment = "curve" if is_many else "categories"
    if not is_read.any() and treatment != "categories":
        raise InputError(f"“{name}” holds no numbers or dates, so it can only be categories.")
    if not is_read.any() or (treatment == "categories" and not (is_read | is_blank).all()):
        return _categories(name, distinct, codes)
    # By number, so that 1 and 1.0 are one value.
    at, firsts = np.unique(numbers[is_read], return_index=True)
    labels = [distinct[index] for index in np.flatnonzero(is_read)[firsts]]
    order = np.where(is_read, np.searchsorted(at, numbers), -1)
    others = tuple(distinct[index] for index in np.flatnonzero(~is_read & ~is_blank))
    kept = None if treatment == "categories" else at
    return Variable(name, treatment, labels, order[codes], kept, is_date, others)


def _categories(name: str, distinct: list[str], codes: Ints) -> Variable:
    is_missing = [value in _NO_CATEGORY for value in distinct]
    given = [value if value not in _NO_CATEGORY else "" for value in distinct]
    labels, order = groups.categories(given, may_pool=False)
    order[is_missing] = -1
    marks = tuple(value for value in distinct if value and value in _NO_CATEGORY)
    return Variable(name, "categories", labels[: order.max() + 1], order[codes], unreadable=marks)


def lacking(column: Variable) -> str:
    """What a row with no value lacks, such as “no number for “age””."""
    if not column.unreadable:
        return f"no value for “{column.name}”"
    example = shortened(column.unreadable[0], 40)
    if column.unreadable[0] in _NO_CATEGORY:
        return f"no value for “{column.name}” (blank or “{example}”)"
    kind = "date" if column.is_date else "number"
    return f"no {kind} for “{column.name}”, which is blank or has words such as “{example}”"


def _is_the_date(corpus: Corpus, name: str) -> bool:
    return name == groups.DATE and any(document.date for document in corpus.documents)


def _cells(corpus: Corpus, name: str) -> list[str]:
    if _is_the_date(corpus, name):
        return [document.date or "" for document in corpus.documents]
    by_title = {
        alias: own for own in groups.columns(corpus) for alias in (own, groups.column_title(own))
    }
    if name in by_title:
        return [document.metadata.get(by_title[name], "") for document in corpus.documents]
    if name == groups.SPEAKER and any(document.turns for document in corpus.documents):
        raise InputError(
            "Effects compare whole documents, and these have several speakers. "
            "Read each turn as a document, or compare the speakers' prevalence."
        )
    offered = [f"“{each}”" for each in column_names(corpus)]
    choice = f"Choose {listed(offered, 'or')}." if offered else "These documents have none."
    raise InputError(f"There is no column “{name}”. {choice}")


def _numbers(distinct: list[str], uses: Ints, is_dated: bool) -> tuple[Floats, bool]:
    """Each value as a number, and whether they are dates. All are NaN in a column of words."""
    given = np.array([value.casefold() not in _NO_NUMBER for value in distinct])
    least = max(_LEAST_NUMERIC * uses[given].sum(), 1)
    if is_dated:
        return _years(distinct), True
    comma = "." if any(map(_DECIMAL_COMMA.fullmatch, distinct)) else ""
    plain = [v.replace(",", comma) if _NUMBER_WITH_COMMAS.fullmatch(v) else v for v in distinct]
    numbers = pd.to_numeric(pd.Series(plain), errors="coerce").to_numpy(float)
    if uses[np.isfinite(numbers)].sum() >= least:
        return numbers, False
    if any(dates_among(distinct[:_TRIED_AS_DATES], named=False)):
        dates, _ = read_dates(distinct, ReadSettings(), "")
        years = _years([dates.get(value) or "" for value in distinct])
        if uses[np.isfinite(years)].sum() >= least:
            return years, True
    return np.full(len(distinct), np.nan), False


def _years(dates: list[str]) -> Floats:
    """From ISO dates of any precision."""
    days = np.array([date or "NaT" for date in dates], "datetime64[D]")
    years = days.astype("datetime64[Y]")
    return 1970 + years.astype(float) + (days - years) / np.timedelta64(366, "D")
