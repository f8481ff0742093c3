"""Read files of any format into one list of documents."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from rtm._core.wording import plural, shortened
from rtm.document import Document
from rtm.errors import InputError
from rtm.progress import Progress, silent
from rtm.reading import columns, formats
from rtm.reading.content import SourceFile, Table, Text
from rtm.reading.dates import date_in_name, read_dates
from rtm.reading.dividing import divide
from rtm.reading.limits import Allowance, check_rows
from rtm.reading.report import SYSTEM_FILE, Note, Reading, Report
from rtm.reading.settings import ReadSettings
from rtm.reading.sources import Location, list_files, listed, reporting_failure
from rtm.reading.tables import join_metadata, table_documents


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
            elif records := [each for each in content if isinstance(each, Text)]:
                by_file[index] += _record_documents(source, records)
                files[entry.name] = by_file[index]
            elif whole := [each for each in content if isinstance(each, Document)]:
                by_file[index] += whole
                files[entry.name] = by_file[index]
            else:
                sheets = _sheets(source, [each for each in content if isinstance(each, Table)])
                tables += [(*sheet, by_file[index]) for sheet in sheets]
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
    if not content.text or content.text.isspace():
        raise InputError("The file holds no text.")
    split = source.settings.split
    if split in ("chapter", "heading") and not content.headings:
        source.note("No headings were found, so it is one document.")
    elif split != "file":
        return _record_documents(source, divide(source, content))
    (date,) = _dates(source, [content])
    metadata = source.folders() | content.metadata
    return [Document(source.name, content.text, metadata, date, content.turns)]


def _record_documents(source: SourceFile, records: list[Text]) -> list[Document]:
    check_rows(len(records))
    origin = {"file": source.name} | source.folders()
    documents, empty = [], []
    for number, (each, date) in enumerate(zip(records, _dates(source, records), strict=True), 1):
        if each.text.strip():
            name = each.name or f"{source.name}, {number}"
            documents.append(Document(name, each.text, origin | each.metadata, date, each.turns))
        else:
            empty.append(number)
    if not documents:
        raise InputError("The file holds no text.")
    source.leave_out("No text.", "record", empty)
    return documents


def _dates(source: SourceFile, texts: list[Text]) -> list[str | None]:
    """Read together, so that one date can settle the order of day and month for all."""
    written = [each.date or each.metadata.get("date", "") for each in texts]
    if not any(written):
        return [None] * len(texts)
    dates, questions = read_dates(written, source.settings, source.name)
    source.report.ask(questions)
    if unreadable := [value for value in written if value and dates.get(value, "") is None]:
        source.note(
            f"Undated: {plural(len(unreadable), 'document')} with no date that can be read, "
            f"as in “{shortened(unreadable[0], 40)}”."
        )
    return [dates.get(value) for value in written]


def _sheets(source: SourceFile, tables: list[Table]) -> list[tuple[SourceFile, Table]]:
    """Where some sheets of a workbook name a text column, the rest are notes or look-up lists."""
    if not tables:
        raise InputError("The file holds no text.")
    chosen = source.settings.chosen_texts

    def has_text(table: Table) -> bool:
        if chosen:
            return any(columns.find_column(table, name) is not None for name in chosen)
        return any(map(columns.is_text_name, table.names))

    kept = list(filter(has_text, tables)) or tables
    for table in tables:
        if table not in kept:
            reason, cells = (
                "Unlike other sheets, it has no text column.",
                chain(table.names, *table.rows),
            )
            source.leave_out_text(reason, f"sheet {table.sheet}", cells)
    names = [f"{source.name}, {table.sheet}" for table in kept] if kept[1:] else [source.name]
    return [
        (replace(source, name=name, data=b""), table)
        for name, table in zip(names, kept, strict=True)
    ]


def _date_by_names(files: dict[str, list[Document]], report: Report) -> None:
    """Only where most paths hold a date: one "1984.txt" among others is a title."""
    dates = {name: date for name in files if (date := date_in_name(name))}
    if len(dates) < 2 or 2 * len(dates) <= len(files):
        return
    for name, date in dates.items():
        files[name][:] = [replace(each, date=each.date or date) for each in files[name]]
    reason = "Dated by the names of the files or their folders."
    if n_undated := len(files) - len(dates):
        reason += f" That gives no date for {plural(n_undated, 'file')}."
    report.notes.append(Note("Text files", "", reason))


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
