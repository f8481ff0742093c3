"""What passes between the reader and a format: a file goes in, and texts or tables come out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rtm.document import Turn
from rtm.reading.decoding import decode
from rtm.reading.limits import Allowance
from rtm.reading.report import Note, Report, places
from rtm.reading.settings import ReadSettings
from rtm.storable import storable


@storable
@dataclass(frozen=True, slots=True)
class File:
    """A file in memory. Its name gives its format, and may start with folders: "1901/a.txt"."""

    name: str
    data: bytes = field(repr=False)


@dataclass(slots=True)
class Source:
    """A file that is being read."""

    name: str
    data: bytes
    settings: ReadSettings
    report: Report
    allowance: Allowance

    def text(self) -> str:
        text, encoding = decode(self.data, self.settings.encoding)
        self.report.encodings[encoding] = self.report.encodings.get(encoding, 0) + 1
        return text

    def folders(self) -> dict[str, str]:
        """As metadata: the file's folder, and where that is nested, each level of it."""
        folder = self.name.rpartition("/")[0]
        levels = folder.split("/") if "/" in folder else []
        metadata = {f"folder {depth}": level for depth, level in enumerate(levels, 1)}
        return {"folder": folder} | metadata if folder else {}

    def leave_out(self, reason: str, unit: str = "", numbers: Iterable[int] = ()) -> None:
        """Report part of the file. With a `unit`, say nothing if there are no such `numbers`."""
        self._add(self.report.left_out, reason, unit, list(numbers))

    def note(self, reason: str, unit: str = "", numbers: Iterable[int] = ()) -> None:
        """As `leave_out`, for what was kept."""
        self._add(self.report.notes, reason, unit, list(numbers))

    def _add(self, notes: list[Note], reason: str, unit: str, numbers: list[int]) -> None:
        if numbers or not unit:
            notes.append(Note(self.name, unit and places(unit, numbers), reason))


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
