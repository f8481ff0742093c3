"""The ways to divide a corpus: by date, by a metadata column, by speaker, or along the text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints, distinct, number_distinct
from rtm._core.memo import remembered
from rtm._core.wording import listed
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError
from rtm.explore import periods

DATE, POSITION, SPEAKER, DOCUMENT = "date", "position", "speaker", "document"
_BUILT_IN = (DATE, POSITION, SPEAKER, DOCUMENT)
_COLUMN, _CODES = "column:", "categories:"
"""Before a column's name. The second keeps each number apart, where the first forms ranges."""
AS_CATEGORIES = " (as categories)"

_ALONG = "position in the text"
_BLANK = "(not given)"
_PARTS_OF_ONE_TEXT = 40
_PARTS = 10
_FEW_PASSAGES = 5
_RANGES = 10
_MOST_CROSSED = 100_000


@dataclass(eq=False)
class Grouping:
    """The corpus as consecutive spans of tokens, each within one document and one group."""

    axis: str
    """A key of `axes`."""
    kind: Literal["time", "order", "category"]
    labels: list[str]
    starts: Ints
    """Tokens of each span, ending with the total."""
    span_document: Ints
    span_group: Ints
    """-1 for a span in no group."""
    places: list[float | str | None] = field(default_factory=list)
    """For time and order, each group's place on the axis. The undated group has none."""
    period: str | None = None

    @property
    def title(self) -> str:
        if self.axis.startswith(_COLUMN):
            return column_title(self.axis.removeprefix(_COLUMN))
        if self.axis.startswith(_CODES):
            return self.axis.removeprefix(_CODES) + AS_CATEGORIES
        return _ALONG if self.axis == POSITION else self.axis

    def group_of(self, tokens: Ints) -> Ints:
        return self.span_group[np.searchsorted(self.starts, tokens, "right") - 1]


By = str | Grouping | None


@remembered
def columns(corpus: Corpus) -> list[str]:
    return list(dict.fromkeys(name for d in corpus.documents for name in d.metadata))


@remembered
def axes(corpus: Corpus) -> dict[str, str]:
    """The title of each division that tells something here, the likeliest wanted first."""
    found = {}
    if periods.periods_for(corpus)[0]:
        found[DATE] = "date"
    for name in columns(corpus):
        values = (document.metadata.get(name, "") for document in corpus.documents)
        first = next(values)
        is_the_date = all(d.metadata.get(name, "") == (d.date or "") for d in corpus.documents)
        if any(value != first for value in values) and not (DATE in found and is_the_date):
            found[_COLUMN + name] = column_title(name)
            if _may_be_codes([d.metadata.get(name, "") for d in corpus.documents]):
                found[_CODES + name] = name + AS_CATEGORIES
    if len({turn.speaker for document in corpus.documents for turn in document.turns}) > 1:
        found[SPEAKER] = "speaker"
    if len(corpus) > 1:
        found[DOCUMENT] = "document"
    if len(corpus) == 1 or corpus.n_passages >= 3 * len(corpus):
        along = {POSITION: _ALONG}
        found = along | found if len(corpus) == 1 else found | along
    return found


def divisions(corpus: Corpus) -> list[str]:
    """The values of `by` that tell something about this corpus. The first is the default."""
    require_corpus(corpus, "Dividing a text")
    return [axis if axis == POSITION else title for axis, title in axes(corpus).items()]


def grouping(corpus: Corpus, by: By = None, period: str | None = None) -> Grouping:
    """`by` is one of `divisions`, any metadata column, or a key of `axes`.

    For dates, `period` is one of `periods.PERIODS`, or else suits the dates.
    """
    if isinstance(by, Grouping):
        return by
    require_corpus(corpus, "Dividing a text")
    axis = _axis(corpus, DATE if by is None and period else by)
    if period is None:
        return _grouping(corpus, axis, periods.periods_for(corpus)[1] if axis == DATE else None)
    if axis != DATE:
        raise InputError(f'A period goes with by="{DATE}", not with {by!r}.')
    if str(period).lower() not in periods.PERIODS:
        raise InputError(f"There is no period {period!r}. Choose {_either(periods.PERIODS)}.")
    return _grouping(corpus, axis, period.lower())


def crossed(inner: Grouping, outer: Grouping) -> Grouping:
    """Every group of `inner` within the first of `outer`, then within the second, and so on."""
    if len(inner.labels) * len(outer.labels) > _MOST_CROSSED:
        raise InputError(
            f"{inner.title} within {outer.title} makes over {_MOST_CROSSED:,} groups. "
            "Choose a longer period, or a column with fewer values."
        )
    starts = distinct(inner.starts, outer.starts)
    spans = np.searchsorted(inner.starts, starts[:-1], "right") - 1
    first, second = inner.span_group[spans], outer.group_of(starts[:-1])
    groups = np.where((first < 0) | (second < 0), -1, second * len(inner.labels) + first)
    labels = [f"{one}, {other}" for other in outer.labels for one in inner.labels]
    return Grouping(inner.axis, "category", labels, starts, inner.span_document[spans], groups)


def _axis(corpus: Corpus, by: str | None) -> str:
    if by is None:
        return next(iter(axes(corpus)), POSITION)
    known = _every_axis(corpus)
    if not isinstance(by, str) or by not in known:
        raise InputError(
            f"This text cannot be divided by {by!r}. Choose {_either(divisions(corpus))}."
        )
    return known[by]


@remembered
def _every_axis(corpus: Corpus) -> dict[str, str]:
    """By each name that it may be given. A column called "date" yields to the dates."""
    known = {
        alias: _COLUMN + name
        for name in columns(corpus)
        for alias in (name, column_title(name), _COLUMN + name)
    }
    for name in columns(corpus):
        known = dict.fromkeys([name + AS_CATEGORIES, _CODES + name], _CODES + name) | known
    is_there = {
        DATE: any(document.date for document in corpus.documents),
        SPEAKER: any(document.turns for document in corpus.documents),
        DOCUMENT: True,
        POSITION: True,
    }
    return known | {axis: axis for axis, there in is_there.items() if there}


def _either(choices: Iterable[str]) -> str:
    return listed([f'"{choice}"' for choice in choices], "or")


@remembered
def _grouping(corpus: Corpus, axis: str, period: str | None) -> Grouping:
    documents: Ints = np.arange(len(corpus))
    groups: Ints
    if axis == POSITION:
        return _by_position(corpus)
    if axis == SPEAKER:
        return _by_speaker(corpus)
    if period:
        starts, groups = np.unique(periods.period_starts(corpus, period), return_inverse=True)
        undated = "Undated" if periods.PERIODS[period].unit == "Y" else "No date this exact"
        labels, places = zip(
            *(
                (undated, None) if start == periods.UNDATED else periods.describe(start, period)
                for start in starts.tolist()
            ),
            strict=True,
        )
        spans = corpus.document_starts, documents, groups
        return Grouping(DATE, "time", list(labels), *spans, list(places), period)
    if axis == DOCUMENT:
        names, groups = [d.id for d in corpus.documents], documents
    else:
        values = [d.metadata.get(axis.partition(":")[2], "") for d in corpus.documents]
        dates = [d.date for d in corpus.documents]
        names, groups = categories(values, dates, may_pool=axis.startswith(_COLUMN))
    return Grouping(axis, "category", names, corpus.document_starts, documents, groups)


def is_column(axis: str) -> bool:
    return axis.startswith(_COLUMN)


def column_title(column: str) -> str:
    return f"{column} (metadata)" if column.lower() in _BUILT_IN else column


def _may_be_codes(values: list[str]) -> bool:
    """Whole numbers that repeat, and so many that they would be pooled into ranges."""
    distinct = {value.strip() for value in values} - {""}
    is_many = 2 * _RANGES < len(distinct) <= len(values) / 2
    return is_many and all(re.fullmatch(r"-?\d+(\.0)?", value) for value in distinct)


def categories(
    values: list[str], dates: Sequence[str | None] = (), may_pool: bool = True
) -> tuple[list[str], Ints]:
    """Sorted labels and each value's label. The label of blanks comes last.

    Many numbers are pooled into ranges. Many names, such as presidents, go by their first date.
    """
    ids, distinct = number_distinct(value.strip() for value in values)
    numbers = pd.to_numeric(pd.Series(distinct), errors="coerce").to_numpy(float)
    given = np.array([bool(value) for value in distinct])
    if not np.isfinite(numbers[given]).all():
        earliest = ["~"] * len(distinct)
        if len(distinct) > _RANGES:
            for index, date in zip(ids.tolist(), dates, strict=False):
                earliest[index] = min(earliest[index], date or "~")
        keys: list[Any] = list(zip(earliest, map(_natural, distinct), strict=True))
    else:
        keys = numbers.tolist()
        if may_pool and given.sum() > 2 * _RANGES:
            return _ranges(distinct, numbers, ids)
    order = sorted(np.flatnonzero(given).tolist(), key=keys.__getitem__)
    order += np.flatnonzero(~given).tolist()
    return [distinct[index] or _BLANK for index in order], np.argsort(order)[ids]


def _natural(value: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), value.casefold())


def _ranges(distinct: list[str], numbers: np.ndarray, ids: Ints) -> tuple[list[str], Ints]:
    cuts = np.nanquantile(numbers[ids], np.arange(1, _RANGES) / _RANGES)
    bins = np.where(np.isnan(numbers), _RANGES, np.searchsorted(cuts, numbers))
    _, bins = np.unique(bins, return_inverse=True)
    labels = []
    for group in range(bins.max() + 1):
        members = np.flatnonzero(bins == group)
        low, high = (distinct[i] for i in members[numbers[members].argsort()[[0, -1]]])
        labels.append(low or _BLANK if low == high else f"{low} to {high}")
    return labels, bins[ids]


def _by_position(corpus: Corpus) -> Grouping:
    """Equal parts of each document. A passage falls in the part that holds its middle."""
    starts, documents = corpus.passage_starts, corpus.passage_document
    if len(corpus) == 1 and corpus.n_passages < _FEW_PASSAGES:
        starts = np.unique(np.linspace(0, corpus.n_tokens, _PARTS + 1).round().astype(np.int64))
        documents = np.zeros(len(starts) - 1, np.int64)
    lengths = np.maximum(np.diff(corpus.document_starts), 1)[documents]
    begins = (starts[:-1] - corpus.document_starts[documents]) / lengths
    ends = begins + np.diff(starts) / lengths
    parts = _PARTS if len(corpus) > 1 else _PARTS_OF_ONE_TEXT
    used, groups = np.unique(((begins + ends) / 2 * parts).astype(np.int64), return_inverse=True)
    if len(corpus) > 1:
        edges = zip(used / parts, (used + 1) / parts, strict=True)
    else:
        cuts = begins[np.searchsorted(groups, np.arange(len(used)))]
        edges = zip(cuts, np.append(cuts[1:], 1), strict=True)
    spans = [(100 * float(begin), 100 * float(end)) for begin, end in edges]
    labels = [f"{begin:.0f}–{end:.0f}%" for begin, end in spans]
    places: list[float | str | None] = [(begin + end) / 2 for begin, end in spans]
    return Grouping(POSITION, "order", labels, starts, documents, groups, places)


def _by_speaker(corpus: Corpus) -> Grouping:
    """A span is a turn, or what stands between turns."""
    starts, documents, speakers = [], [], []
    for index, document in enumerate(corpus.documents):
        tokens = corpus.tokens_of(index)
        edges = [0, *(edge for turn in document.turns for edge in (turn.start, turn.end))]
        starts.append(tokens.start + np.searchsorted(corpus.token_start[tokens], edges))
        documents += [index] * len(edges)
        speakers += [None, *(name for turn in document.turns for name in (turn.speaker, None))]
    spoken = np.array([speaker is not None for speaker in speakers])
    groups = np.full(len(speakers), -1)
    labels, groups[spoken] = categories([name for name in speakers if name is not None])
    all_starts = np.concatenate([*starts, [corpus.n_tokens]])
    return Grouping(SPEAKER, "category", labels, all_starts, np.array(documents), groups)
