"""Read files of any format into one list of documents."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from rtm.document import Document
from rtm.errors import InputError
from rtm.progress import Progress, silent
from rtm.reading import columns, formats
from rtm.reading.content import SourceFile, Table, Text
from rtm.reading.dates import date_in_name, read_dates
from rtm.reading.limits import Allowance, check_rows
from rtm.reading.report import SYSTEM_FILE, Note, Reading, Report
from rtm.reading.settings import ReadSettings
from rtm.reading.sources import Location, list_files, listed, reporting_failure
from rtm.reading.speakers import find_turns
from rtm.reading.tables import join_metadata, table_documents

_PARTS = {"line": re.compile(r".+"), "paragraph": re.compile(r"(?m)^.*\S.*(?:\n.*\S.*)*")}


def read_documents(
    sources: Location | Iterable[Location],
    settings: ReadSettings | None = None,
    progress: Progress = silent,
) -> Reading:
    """A file that cannot be read goes into the report. Only if none can is an error raised."""
    if not isinstance(settings, ReadSettings | None):
        raise InputError("Give the settings as rtm.ReadSettings(...).")
    settings, report, allowance = settings or ReadSettings(), Report(), Allowance.full()
    entries = list_files(listed(sources), allowance, report)
    by_file: list[list[Document]] = [[] for _ in entries]
    files: dict[str, list[Document]] = {}
    tables: list[tuple[SourceFile, Table, list[Document]]] = []
    for index, entry in enumerate(entries):
        progress(index / len(entries))
        with reporting_failure(entry.name, report):
            source = SourceFile(entry.name, entry.load(), settings, report, allowance)
            content = formats.read(source)
            if isinstance(content, Text):
                by_file[index] += _text_documents(source, content)
                files[entry.name] = by_file[index]
            else:
                tables += [(*sheet, by_file[index]) for sheet in _sheets(source, content)]
    _date_by_names(files, report)
    for source, table, documents in tables:
        with reporting_failure(source.name, report):
            if files and join_metadata(source, table, files):
                report.n_files += 1
            else:
                documents += table_documents(source, table, alone=len(tables) + len(files) == 1)
    report.n_files += sum(map(bool, by_file))
    check_rows(sum(map(len, by_file)))
    documents = _with_distinct_ids([each for found in by_file for each in found], report)
    if not documents:
        raise InputError(_why_nothing(report))
    documents = _find_duplicates(documents, settings.drop_duplicates, report)
    report.left_out.sort(key=lambda note: note.reason == SYSTEM_FILE)
    progress(1)
    return Reading(documents, report)


def _text_documents(source: SourceFile, content: Text) -> list[Document]:
    text, settings = content.text, source.settings
    if not text or text.isspace():
        raise InputError("The file holds no text.")
    metadata, date = source.folders() | content.metadata, None
    if written := metadata.get("date"):
        dates, questions = read_dates([written], settings, source.name)
        date = dates.get(written)
        source.report.ask(questions)
    if content.turns or settings.split == "file":
        turns = content.turns or (find_turns(text) if settings.speakers else ())
        return [Document(source.name, text, metadata, date, turns)]
    check_rows(text.count("\n" if settings.split == "line" else "\n\n"))
    parts = filter(None, map(str.strip, _PARTS[settings.split].findall(text)))
    return [
        Document(f"{source.name}, {number}", part, {"file": source.name} | metadata, date)
        for number, part in enumerate(parts, 1)
    ]


def _sheets(source: SourceFile, tables: list[Table]) -> list[tuple[SourceFile, Table]]:
    """Where some sheets of a workbook name a text column, the rest are notes or look-up lists."""
    if not tables:
        raise InputError("The file holds no text.")
    chosen = source.settings.text_column

    def has_text(table: Table) -> bool:
        if chosen:
            return columns.find_column(table, chosen) is not None
        return any(map(columns.is_text_name, table.names))

    kept = list(filter(has_text, tables)) or tables
    for table in tables:
        if table not in kept:
            source.leave_out("Unlike other sheets, it has no text column.", f"sheet {table.sheet}")
    names = [f"{source.name}, {table.sheet}" for table in kept] if kept[1:] else [source.name]
    return [
        (replace(source, name=name, data=b""), table)
        for name, table in zip(names, kept, strict=True)
    ]


def _date_by_names(files: dict[str, list[Document]], report: Report) -> None:
    """Only where every path holds a date: one "1984.txt" among others is a title."""
    if len(files) < 2 or not all(map(date_in_name, files)):
        return
    for name, documents in files.items():
        date = date_in_name(name)
        documents[:] = [replace(document, date=document.date or date) for document in documents]
    report.notes.append(Note("Text files", "", "Dated by the names of the files or their folders."))


def _with_distinct_ids(documents: list[Document], report: Report) -> list[Document]:
    taken = {document.id for document in documents}
    if len(taken) == len(documents):
        return documents
    uses: defaultdict[str, int] = defaultdict(int)
    for index, document in enumerate(documents):
        name = document.id
        uses[name] += 1
        if uses[name] > 1:
            while (new := f"{name} ({uses[name]})") in taken:
                uses[name] += 1
            taken.add(new)
            documents[index] = replace(document, id=new)
    reason = "More than one document has this name; the later ones are numbered (2), (3) and so on."
    report.notes += [Note(name, "", reason) for name, count in uses.items() if count > 1]
    return documents


def _duplicates(count: int) -> str:
    return "A duplicate" if count == 1 else f"{count:,} duplicates"


def _find_duplicates(documents: list[Document], drop: bool, report: Report) -> list[Document]:
    firsts: dict[str, Document] = {}
    copies: defaultdict[str, list[str]] = defaultdict(list)
    for document in documents:
        first = firsts.setdefault(document.text.strip(), document)
        if first is not document:
            copies[first.id].append(document.id)
    (report.left_out if drop else report.notes).extend(
        Note(", ".join(names), "", f"{_duplicates(len(names))}: the same text as {first}.")
        for first, names in copies.items()
    )
    return list(firsts.values()) if drop else documents


def _why_nothing(report: Report) -> str:
    causes = report.unread or [note for note in report.left_out if note.place][-1:]
    if not causes:
        return "There are no files to read."
    first = replace(causes[0], place="")
    return (
        f"Nothing could be read from {len(causes):,} files. {first}" if causes[1:] else str(first)
    )
