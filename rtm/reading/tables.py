"""Turn a table's rows into documents, or into metadata for the files that it names."""

import re
import unicodedata
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rtm._core.wording import plural, shortened
from rtm.document import Document, Turn
from rtm.errors import InputError
from rtm.reading import columns
from rtm.reading.content import SourceFile, Table
from rtm.reading.dates import read_dates
from rtm.reading.grids import distinct_names
from rtm.reading.limits import check_rows
from rtm.reading.roles import Cast, cast_columns, choose_texts
from rtm.reading.services import own_text, written_texts
from rtm.reading.speakers import find_turns

_TIME_OF_DAY = re.compile(r"[T ](?!0?0:00(?::00)?(?:\.0+)?Z?$)\d\d?:\d\d")
# Otherwise one "Müller" typed on a Mac would be a group of its own.
_composed = partial(unicodedata.normalize, "NFC")


class Described(NamedTuple):
    """What each row says about its document."""

    metadata: list[dict[str, str]]
    dates: list[str | None]


def table_documents(source: SourceFile, table: Table, alone: bool) -> list[Document]:
    """A document for each row that has text, or for each of its texts."""
    if not table.rows:
        raise InputError("The table has column names but no rows.")
    texts = choose_texts(source, table, alone)
    _rejoin_split_texts(source, table, texts[0])
    cast = cast_columns(source, table, texts, alone)
    written = [written_texts(source, table, column) for column in texts]
    _report_empty(source, table, texts, written)
    if cast.is_apart:
        return _answer_documents(source, table, cast, written, alone)
    joined = written[0]
    if written[1:]:
        joined = ["\n\n".join(filter(None, cells)) for cells in zip(*written, strict=True)]
    documents = row_documents(source, table, cast, joined, alone)
    return [document for document in documents if document.text]


def row_documents(
    source: SourceFile, table: Table, cast: Cast, texts: list[str], alone: bool
) -> list[Document]:
    """Rows with no id are numbered from 1. Unless the table is `alone`, they name their file."""
    ids, speakers = cast.id, cast.speaker
    prefix = "" if alone else f"{source.name}, "
    origin = {} if alone else {"file": source.name} | source.folders()
    described = _describe(source, table, cast, {*cast.texts, ids})
    # An interview may fill one cell. Looking in every cell would slow all other tables.
    has_labels = source.settings.speakers and any(map(find_turns, texts[:: len(texts) // 5 + 1]))
    documents = []
    rows = zip(table.rows, texts, *described, strict=True)
    for index, (cells, text, metadata, date) in enumerate(rows):
        name = (ids is not None and cells[ids].strip()) or f"{prefix}{index + 1}"
        if speakers is None:
            turns = find_turns(text) if has_labels else ()
        else:
            turns = (Turn(0, len(text), cells[speakers].strip()),)
        documents.append(Document(name, text, origin | metadata, date, turns))
    return documents


def _answer_documents(
    source: SourceFile, table: Table, cast: Cast, written: list[list[str]], alone: bool
) -> list[Document]:
    """Each answer names its question, and the row that it shares with the person's others."""
    check_rows(sum(bool(text) for texts in written for text in texts))
    rows = row_documents(source, table, cast, [""] * len(table.rows), alone)
    names = [name for at, name in enumerate(table.names) if at not in cast.texts]
    asked, person = distinct_names([*names, "question", "respondent"])[-2:]
    questions = [columns.wording(table, column) for column in cast.texts]
    labels = distinct_names([_label(table, column) for column in cast.texts])
    return [
        Document(
            f"{row.id}, {label}",
            text,
            {asked: question, person: row.id} | row.metadata,
            row.date,
            tuple(replace(turn, end=len(text)) for turn in row.turns),
        )
        for row, answers in zip(rows, zip(*written, strict=True), strict=True)
        for question, label, text in zip(questions, labels, answers, strict=True)
        if text
    ]


def _label(table: Table, column: int) -> str:
    names = filter(None, (table.names[column], *table.aliases[column : column + 1]))
    return shortened(min(names, key=len), 40)


def _report_empty(
    source: SourceFile, table: Table, texts: list[int], written: list[list[str]]
) -> None:
    """A row that held only a service's placeholder has been reported already."""
    empty = [at for at, text in enumerate(written[0]) if not text]
    for column in texts:
        empty = [at for at in empty if not own_text(table.rows[at][column])]
    names = "” or “".join(table.names[column] for column in texts)
    reason = f"No text in the column “{names}”."
    source.leave_out(reason, table.unit, (table.numbers[at] for at in empty))


def join_metadata(source: SourceFile, table: Table, files: dict[str, list[Document]]) -> bool:
    """If a column names the other files, give each file's documents its row, and return True."""
    if table.roles.text:
        return False
    by_name = _files_by_any_name(files)
    matches = [
        [by_name.get(_comparable(row[column])) for row in table.rows]
        for column in range(len(table.names))
    ]
    key = max(range(len(matches)), key=lambda column: len(set(matches[column]) - {None}))
    named = set(matches[key]) - {None}
    if not named or 2 * len(named) < min(len(files), len(table.rows)):
        return False
    # Beside 1.txt and 2.txt, a table with its own text and the ids 1 and 2 is not about them.
    has_text = any(map(columns.is_text_name, table.names))
    if has_text and not any("." in row[key] for row in table.rows):
        return False
    cast = cast_columns(source, table, [], alone=False, key=key)
    ids = cast.id
    unmatched, done = [], set()
    described = _describe(source, table, cast, {key})
    rows = zip(table.rows, table.numbers, matches[key], *described, strict=True)
    for cells, number, name, metadata, date in rows:
        if name is None or name in done:
            unmatched.append(number)
            continue
        done.add(name)
        own_id = ids is not None and len(files[name]) == 1 and cells[ids].strip()
        files[name][:] = [
            replace(
                document,
                id=own_id or document.id,
                metadata=document.metadata | metadata,
                date=date or document.date,
            )
            for document in files[name]
        ]
    source.note(
        f"Read as metadata for {plural(len(done), 'file')}, joined by “{table.names[key]}”."
    )
    source.leave_out("Names no file that was read, or one named before.", table.unit, unmatched)
    if missing := [name for name in files if name not in done]:
        source.note(f"Has no row for {', '.join(missing)}.")
    return True


def _files_by_any_name(files: dict[str, list[Document]]) -> dict[str, str | None]:
    """Each file by any tail of its path, with or without its ending. None where two share one."""
    by_name: dict[str, str | None] = {}
    for name in files:
        parts = _comparable(name).split("/")
        for first in range(len(parts)):
            tail = "/".join(parts[first:])
            for spelling in {tail, tail.rpartition(".")[0] or tail}:
                by_name[spelling] = None if spelling in by_name else name
    return by_name


def _comparable(name: str) -> str:
    return _composed(name[:500]).strip().replace("\\", "/").removeprefix("./").lower()


def _rejoin_split_texts(source: SourceFile, table: Table, text: int) -> None:
    width, mended = len(table.names), []
    for row, number in zip(table.rows, table.numbers, strict=True):
        if len(row) > width:
            pieces = slice(text, text + len(row) - width + 1)
            if text == width - 1 and not "".join(row[width:]).strip():
                continue
            row[pieces] = [table.delimiter.join(row[pieces])]
            mended.append(number)
    if width > 1:
        reason = f"More cells than columns; the surplus was kept as part of “{table.names[text]}”."
        source.note(reason, table.unit, mended)


def _describe(source: SourceFile, table: Table, cast: Cast, used: set[int | None]) -> Described:
    """The columns not `used` are metadata. A date with no time of day is put in ISO 8601."""
    when, skipped = cast.date, used.union(cast.ignored)
    others = [(name, at) for at, name in enumerate(table.names) if at not in skipped]
    metadata = [
        {name: _composed(value) for name, at in others if (value := cells[at].strip())}
        for cells in table.rows
    ]
    if when is None:
        return Described(metadata, [None] * len(metadata))
    name = table.names[when]
    written = [cells[when].strip() for cells in table.rows]
    dates, questions = read_dates(written, source.settings, f"“{name}” of {source.name}")
    source.report.ask(questions)
    unreadable = [at for at, value in enumerate(written) if value and dates.get(value, "") is None]
    if unreadable:
        example = written[unreadable[0]][:40]
        reason = f"Undated: “{name}” holds no date that can be read, as in “{example}”."
        source.note(reason, table.unit, [table.numbers[at] for at in unreadable])
    respelt = {
        value: date
        for value, date in dates.items()
        if date and date != value and not _TIME_OF_DAY.search(value)
    }
    for values, value in zip(metadata, written, strict=True) if respelt else ():
        if name in values and value in respelt:
            values[name] = respelt[value]
    return Described(metadata, list(map(dates.get, written)))
