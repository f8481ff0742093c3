"""The part that each column of a table plays: as set, as its format knows, or else as guessed."""

import re
from typing import NamedTuple

from rtm._core.wording import shortened
from rtm.errors import InputError
from rtm.reading import columns
from rtm.reading.content import Roles, SourceFile, Table
from rtm.reading.date_columns import guess_date
from rtm.reading.report import Columns, Question
from rtm.reading.services import known_roles
from rtm.reading.text_columns import guess_text

_CODE = re.compile(r"(?=\S*\d)(?=\S*[^\W\d])\S+")
_PREVIEWED_ROWS = 5
_PREVIEWED_LENGTH = 160
_PLACES = ("The first", "The second", "The third", "The fourth")
_MOST_RIVALS = len(_PLACES) - 1


class Cast(NamedTuple):
    """Columns by their positions. All but the texts, the id and the ignored are metadata."""

    texts: list[int]
    id: int | None
    date: int | None
    speaker: int | None
    ignored: list[int]
    is_apart: bool
    """Whether each of several texts in a row is a document."""


def choose_texts(source: SourceFile, table: Table, alone: bool) -> list[int]:
    """Among several tables, `text_columns` holds for those that have any of them."""
    if wanted := source.settings.chosen_texts:
        found = {name: columns.find_column(table, name) for name in wanted}
        missing = [name for name, column in found.items() if column is None]
        if missing and (alone or (source.settings.text_column and len(missing) == len(found))):
            raise columns.no_such_column(table, missing[0])
        if len(missing) < len(found):
            return list(dict.fromkeys(at for at in found.values() if at is not None))
    if known := [name for name in known_roles(table).text if name in table.names]:
        return list(map(table.names.index, known))
    sample = columns.sample(table)
    for column in _ignored(source, table):
        sample[column] = []
    chosen, rivals = guess_text(table, sample)
    if not chosen:
        raise InputError("No column of the table holds text; choose the text column.")
    names = [table.names[column] for column in chosen + rivals[:_MOST_RIVALS]]
    if rivals and not wanted:
        source.report.ask([_which_text(source, names)])
    elif chosen[1:] and source.settings.answers is None:
        source.report.ask([_together_or_apart(source, names)])
    elif len(chosen) == 1 < len(table.names) and not columns.is_text_name(names[0]):
        source.note(f"The text was taken from “{names[0]}”, the column with most writing.")
    return chosen


def cast_columns(
    source: SourceFile, table: Table, texts: list[int], alone: bool, key: int | None = None
) -> Cast:
    """Also reports the parts. `key` is the column by which a table of metadata names its files."""
    settings, known = source.settings, known_roles(table)
    ignored = [column for column in _ignored(source, table) if column not in texts]
    taken: set[int | None] = {*texts, *ignored, key}

    def given(wanted: str | None, fixed: str | None) -> list[int | None]:
        """The column, or None for "there is none". Empty if it is to be guessed."""
        if wanted == "" or (wanted is None and fixed == ""):
            return [None]
        if wanted and (column := columns.find_column(table, wanted)) is not None:
            return [column]
        if wanted and alone:
            raise columns.no_such_column(table, wanted)
        if wanted:
            source.note(f"It has no column named “{wanted}”, so the choice was automatic.")
        is_usable = fixed in table.names and table.names.index(fixed) not in taken
        return [table.names.index(fixed)] if fixed and is_usable else []

    (ids,) = given(settings.id_column, known.id) or [_guess_id(table, taken) if texts else None]
    (date,) = given(settings.date_column, known.date) or [_guess_date(source, table, taken | {ids})]
    (speaker,) = given(settings.speaker_column, known.speaker) or [_guess_speaker(table, taken)]
    is_apart = len(texts) > 1 and (settings.answers or _usual(table, texts, known)) == "apart"
    cast = Cast(texts, ids, date, speaker if settings.speakers else None, ignored, is_apart)
    _report(source, table, cast if key is None else cast._replace(id=key))
    return cast


def _usual(table: Table, texts: list[int], known: Roles) -> str:
    """A title belongs with its text, but answers to different questions do not."""
    names = [table.names[column] for column in texts]
    is_titled = any(
        "title" in columns.parts(name) and not columns.is_question(name) for name in names
    )
    return "together" if is_titled or set(names) <= set(known.text) else "apart"


def _ignored(source: SourceFile, table: Table) -> list[int]:
    found = (columns.find_column(table, name) for name in source.settings.ignored_columns)
    return [column for column in found if column is not None]


def _guess_id(table: Table, taken: set[int | None]) -> int | None:
    """A column named like an id, whose values are mostly different; or a first one of codes."""
    free = [(at, name) for at, name in enumerate(table.names) if at not in taken]

    def share_distinct(column: int) -> float:
        return len({row[column] for row in table.rows}) / max(len(table.rows), 1)

    for at, name in free:
        if columns.plain(name) == "id":
            return at
    for at, name in free:
        if columns.plain(name) in columns.ID and share_distinct(at) > 0.5:
            return at
    for at, name in free:
        if columns.parts(name)[-1:] == ("id",) and share_distinct(at) > 0.99:
            return at
    is_unnamed = free[:1] == [(0, "Column 1")] and share_distinct(0) == 1
    return 0 if is_unnamed and all(_CODE.fullmatch(row[0][:200]) for row in table.rows) else None


def _guess_date(source: SourceFile, table: Table, taken: set[int | None]) -> int | None:
    found = guess_date(table, columns.sample(table), taken)
    if found[1:]:
        names = [table.names[column] for column in found[: _MOST_RIVALS + 1]]
        text = f"{source.name} has dates in {_ranked(names)}. Which dates the text?"
        answers = dict(zip(_PLACES, names, strict=False))
        source.report.ask([Question("date_column", text, answers, "the first is used")])
    return found[0] if found else None


def _guess_speaker(table: Table, taken: set[int | None]) -> int | None:
    column = columns.named(table, columns.SPEAKER)
    return None if column in taken else column


def _ranked(names: list[str]) -> str:
    *others, last = (f"“{shortened(name, 80)}”" for name in names)
    return f"{', '.join(others)} and {last}"


def _which_text(source: SourceFile, names: list[str]) -> Question:
    answers = {place: (name,) for place, name in zip(_PLACES, names, strict=False)}
    return Question(
        "text_columns",
        f"{source.name} has writing in {_ranked(names)}. Which is the text?",
        {**answers, "All of these" if names[2:] else "Both": tuple(names)},
        "the first is used",
    )


def _together_or_apart(source: SourceFile, names: list[str]) -> Question:
    return Question(
        "answers",
        f"{source.name} has {len(names):,} open questions. What is one document?",
        {"Each answer": "apart", "All of one person's answers": "together"},
        "each answer is one",
    )


def _report(source: SourceFile, table: Table, cast: Cast) -> None:
    def name(column: int | None) -> str | None:
        return None if column is None else table.names[column]

    for column in cast.ignored:
        cells = (row[column] for row in table.rows)
        source.leave_out_text("You left it out.", f"column “{name(column)}”", cells)
    # A folder may hold thousands of tables that are alike.
    is_new = all(other.names != table.names for other in source.report.tables[-20:])
    shown = table.rows[: _PREVIEWED_ROWS * is_new]
    texts = [table.names[column] for column in cast.texts]
    source.report.tables.append(
        Columns(
            source.name,
            table.names,
            next(iter(texts), None),
            name(cast.id),
            name(cast.date),
            name(cast.speaker),
            texts,
            cast.is_apart,
            [[_opening(cell) for cell in row[: len(table.names)]] for row in shown],
            len(table.rows),
            table.header_place,
        )
    )


def _opening(cell: str) -> str:
    missing = len(cell) - _PREVIEWED_LENGTH
    return cell if missing < 40 else f"{cell[:_PREVIEWED_LENGTH]}… ({missing:,} more characters)"
