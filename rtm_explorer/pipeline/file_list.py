"""A project's list of files: what a change makes of it, and which file a document is from."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from unicodedata import normalize

from rtm._core.wording import listed, plural
from rtm.document import Document
from rtm.errors import InputError
from rtm.reading import File, Reading
from rtm.reading.report import Note
from rtm_explorer.pipeline.project_file import SUFFIX
from rtm_explorer.pipeline.sources import TextSource, UploadSource

IS_A_SAMPLE = (
    "A sample stays as it is, so that its credit, its settings and any known answers stay true. "
    "A project made from your own files or pasted text can grow."
)
_MOST_NAMED = 5

Uploads = Sequence[Sequence[str]]
"""Each file's name and key."""


@dataclass(frozen=True)
class FileChange:
    added: Sequence[File] = ()
    removed: Collection[str] = ()
    replaces: bool = False
    """Whether an added file takes the place of one with its name. Otherwise it is numbered."""
    trimmed: Sequence[File] = ()
    """Zips of the project from which files have been removed."""


@dataclass
class Plan:
    uploads: list[list[str]]
    new: dict[str, str] = field(default_factory=dict)
    """The keys of the added files, by the names that they get."""
    replaced: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def uploads_of(source: TextSource) -> Uploads:
    if not isinstance(source, UploadSource):
        raise InputError(IS_A_SAMPLE)
    return source.uploads


def plan(uploads: Uploads, change: FileChange) -> Plan:
    """New files come last, so that the documents keep their order."""
    names = [name for name, _ in uploads]
    if unknown := [name for name in change.removed if name not in names]:
        raise InputError(f"The project has no file {some(unknown)}. It has {some(names)}.")
    planned = Plan([[name, key] for name, key in uploads if name not in change.removed])
    known, numbered = [], []
    rows = {_spelled(row[0]): row for row in planned.uploads}
    for file in change.trimmed:
        rows[_spelled(file.name)][1] = key_of(file)
    for file in change.added:
        if file.name.lower().endswith(SUFFIX):
            raise InputError(
                f"{file.name} is a saved project. Add the files that it was made from."
            )
        key = key_of(file)
        row = rows.get(_spelled(file.name))
        if change.replaces and row and row[1] != key and row[0] not in planned.new:
            row[1], planned.new[row[0]] = key, key
            planned.replaced.append(row[0])
            continue
        name = next(n for n in _numberings(file.name) if n not in rows or rows[n][1] == key)
        if name in rows:
            known.append(name)
            continue
        rows[name], planned.new[name] = [name, key], key
        planned.uploads.append(rows[name])
        numbered += [name] * (row is not None)
    if known:
        planned.remarks.append(f"Already in the project, and not added again: {some(known)}.")
    if numbered:
        planned.remarks.append(f"Numbered, as another file has the same name: {some(numbered)}.")
    if not planned.uploads:
        raise InputError(
            "A project needs at least one file. Add another first, or delete the whole project "
            "on the Project page."
        )
    return planned


def key_of(file: File) -> str:
    """As `Project.add_upload` will give it."""
    return hashlib.sha256(file.data).hexdigest()


def some(names: Sequence[str]) -> str:
    named = [f"“{name}”" for name in names[:_MOST_NAMED]]
    rest = len(names) - len(named)
    return listed([*named, plural(rest, "other")] if rest else named)


def unread(reading: Reading, planned: Plan) -> dict[str, Note]:
    """The new files that gave no text, each with the cause."""
    notes, read = reading.report.unread, set(origins(reading.documents, planned.uploads))
    names = owners([note.source for note in notes], planned.uploads)
    return {
        name: note
        for name, note in zip(names, notes, strict=True)
        if name and name in planned.new and name not in read
    }


def origins(documents: Sequence[Document], uploads: Uploads) -> list[str | None]:
    return owners([document.metadata.get("file", document.id) for document in documents], uploads)


def owners(sources: Sequence[str], uploads: Uploads) -> list[str | None]:
    """The upload behind each name that the reader gave to a file, a sheet or a zip's member."""
    if len(uploads) == 1:
        return [uploads[0][0]] * len(sources)
    # Among other files, a zip stands for a folder of its own name.
    starts = {
        _spelled(name).rpartition(".")[0]: name
        for name, _ in uploads
        if name.lower().endswith((".zip", ".gz"))
    } | {_spelled(name): name for name, _ in uploads}

    def owner(source: str) -> str | None:
        ends = [at for at, sign in enumerate(f"{source}/") if sign in "/,"]
        return next((starts[source[:at]] for at in reversed(ends) if source[:at] in starts), None)

    found = {source: owner(source) for source in set(sources)}
    return [found[source] for source in sources]


def _spelled(name: str) -> str:
    """As the reader spells it."""
    return normalize("NFC", name).lstrip("/")


def _numberings(name: str) -> Iterator[str]:
    yield (name := _spelled(name))
    ending = PurePosixPath(name).suffix
    yield from (f"{name.removesuffix(ending)} ({number}){ending}" for number in count(2))
