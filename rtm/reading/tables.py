"""Turn a table's rows into documents, or into metadata for the files that it names."""

import re
import unicodedata
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rtm._core.wording import plural
from rtm.document import Document, Turn
from rtm.errors import InputError
from rtm.reading import columns
from rtm.reading.content import SourceFile, Table
from rtm.reading.dates import read_dates
from rtm.reading.report import Columns

_ISO_WITH_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ](?!00:00(?::00)?(?:\.0+)?Z?$)\d")
# Otherwise one "Müller" typed on a Mac would be a group of its own.
_composed = partial(unicodedata.normalize, "NFC")


class Row(NamedTuple):
    """What a row says about its document."""

    metadata: dict[str, str]
    date: str | None


def table_documents(source: SourceFile, table: Table, alone: bool) -> list[Document]:
    """A document for each row that has text."""
    settings = source.settings
    if not table.rows:
        raise InputError("The table has column names but no rows.")
    if settings.text_column:
        text: int | None = columns.require_column(table, settings.text_column)
    else:
        text = columns.guess_text(table)
    if text is None:
        raise InputError("No column of the table holds text; choose the text column.")
    if len(table.names) > 1 and not (
        settings.text_column or columns.is_text_name(table.names[text])
    ):
        source.note(f"The text was taken from “{table.names[text]}”, the column with most writing.")
    _rejoin_split_texts(source, table, text)
    documents = row_documents(source, table, text, alone)
    empty = [number for number, row in zip(table.numbers, documents, strict=True) if not row.text]
    source.leave_out(f"No text in the column “{table.names[text]}”.", table.unit, empty)
    return [document for document in documents if document.text]


def row_documents(source: SourceFile, table: Table, text: int, alone: bool) -> list[Document]:
    """Rows with no id are numbered from 1. Unless the table is `alone`, they name their file."""
    settings = source.settings
    ids = _chosen(source, table, settings.id_column, columns.guess_id(table, text))
    speakers = columns.guess_speaker(table) if settings.speakers else None
    prefix = "" if alone else f"{source.name}, "
    origin = {} if alone else {"file": source.name} | source.folders()
    documents = []
    for index, (cells, row) in enumerate(
        zip(table.rows, _describe(source, table, text, ids), strict=True)
    ):
        wording = cells[text].strip()
        name = (ids is not None and cells[ids].strip()) or f"{prefix}{index + 1}"
        turns = () if speakers is None else (Turn(0, len(wording), cells[speakers].strip()),)
        documents.append(Document(name, wording, origin | row.metadata, row.date, turns))
    return documents


def join_metadata(source: SourceFile, table: Table, files: dict[str, list[Document]]) -> bool:
    """If a column names the other files, give each file's documents its row, and return True."""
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
    ids = _chosen(source, table, source.settings.id_column, None)
    unmatched, done = [], set()
    rows = _describe(source, table, None, key)
    for cells, number, name, row in zip(table.rows, table.numbers, matches[key], rows, strict=True):
        if name is None or name in done:
            unmatched.append(number)
            continue
        done.add(name)
        own_id = ids is not None and len(files[name]) == 1 and cells[ids].strip()
        files[name][:] = [
            replace(
                document,
                id=own_id or document.id,
                metadata=document.metadata | row.metadata,
                date=row.date or document.date,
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


def _chosen(source: SourceFile, table: Table, wanted: str | None, guess: int | None) -> int | None:
    """The column that a setting names, if it names one."""
    if wanted is None:
        return guess
    return columns.require_column(table, wanted) if wanted else None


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


def _describe(source: SourceFile, table: Table, text: int | None, ids: int | None) -> list[Row]:
    """The other columns are metadata, with dates in ISO 8601 wherever they could be read."""
    wanted = source.settings.date_column
    guess = columns.guess_date(table, (text, ids)) if wanted is None else None
    when = _chosen(source, table, wanted, guess)
    names = (None if column is None else table.names[column] for column in (text, ids, when))
    source.report.tables.append(Columns(source.name, table.names, *names))
    others = [(name, at) for at, name in enumerate(table.names) if at not in (text, ids)]
    metadata = [
        {name: _composed(value) for name, at in others if (value := cells[at].strip())}
        for cells in table.rows
    ]
    if when is None:
        return [Row(values, None) for values in metadata]
    name = table.names[when]
    written = [cells[when].strip() for cells in table.rows]
    dates, questions = read_dates(written, source.settings, f"“{name}” of {source.name}")
    source.report.ask(questions)
    unreadable = [at for at, value in enumerate(written) if value and dates.get(value, "") is None]
    if unreadable:
        example = written[unreadable[0]][:40]
        reason = f"Undated: “{name}” holds no date that can be read, as in “{example}”."
        source.note(reason, table.unit, [table.numbers[at] for at in unreadable])
    for values, value in zip(metadata, written, strict=True):
        if name in values and (date := dates.get(value)) and not _ISO_WITH_TIME.match(value):
            values[name] = date
    return [Row(values, dates.get(value)) for values, value in zip(metadata, written, strict=True)]
