"""What passes between the reader and a format: a file goes in, and texts or tables come out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rtm.document import Turn
from rtm.reading.decoding import decode
from rtm.reading.limits import Allowance
from rtm.reading.report import Note, Report, places
from rtm.reading.settings import ReadSettings
from rtm.storable import storable

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


@storable
@dataclass(frozen=True, slots=True)
class File:
    """A file in memory. Its name gives its format, and may start with folders: "1901/a.txt"."""

    name: str
    data: bytes = field(repr=False)


@dataclass(slots=True)
class SourceFile:
    """A file that is being read."""

    name: str
    data: bytes
    settings: ReadSettings
    report: Report
    allowance: Allowance

    def text(self) -> str:
        text, encoding = decode(self.data, self.settings.encoding)
        if encoding == "cp1252" and text.isascii():
            encoding = "ascii"
        elif not (
            self.settings.encoding
            or encoding.startswith("utf")
            or encoding in self.report.encodings
        ):
            # A short file fits several of the older encodings, and only its reader can tell.
            at = next((found.start() for found in _BEYOND_ASCII.finditer(text)), 0)
            example = " ".join(text[max(at - 12, 0) : at + 12].split())
            self.note(f"Read as {encoding}. If “{example}” looks wrong, set the encoding.")
        if unreadable := text.count("\ufffd"):
            self.note(
                f"Characters that are unreadable as {encoding} show as \ufffd: {unreadable:,}."
            )
        self.report.encodings[encoding] = self.report.encodings.get(encoding, 0) + 1
        return text

    def folders(self) -> dict[str, str]:
        """As metadata: the file's folder, and where that is nested, each level of it."""
        folder = self.name.rpartition("/")[0]
        levels = folder.split("/") if "/" in folder else []
        metadata = {f"folder {depth}": level for depth, level in enumerate(levels, 1)}
        return {"folder": folder} | metadata if folder else {}

    def leave_out(self, reason: str, place: str, numbers: Iterable[int] | None = None) -> None:
        """Report a part of the file. With `numbers`, `place` is their unit, such as "line"."""
        self._add(self.report.left_out, reason, place, numbers)

    def note(self, reason: str, place: str = "", numbers: Iterable[int] | None = None) -> None:
        """As `leave_out`, for what was kept."""
        self._add(self.report.notes, reason, place, numbers)

    def _add(
        self, notes: list[Note], reason: str, place: str, numbers: Iterable[int] | None
    ) -> None:
        if numbers is None:
            notes.append(Note(self.name, place, reason))
        elif listed := list(numbers):
            notes.append(Note(self.name, places(place, listed), reason))


@dataclass(slots=True)
class Text:
    """Running text: one document, unless the settings split it."""

    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    turns: tuple[Turn, ...] = ()


class Table(NamedTuple):
    """A document in each row. Rows are at least as long as `names`."""

    names: list[str]
    rows: list[list[str]]
    numbers: list[int]
    """Where each row stands in the file, counted in `unit`s."""
    unit: str
    sheet: str = ""
    delimiter: str = ""
    """If given, surplus cells are pieces of a text that held this character unquoted."""
