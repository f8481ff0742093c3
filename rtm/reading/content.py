"""What passes between the reader and a format: a file goes in, and texts or tables come out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple

from rtm._core.wording import plural
from rtm.document import Document, Turn
from rtm.reading.decoding import decode
from rtm.reading.limits import Allowance
from rtm.reading.report import Note, Report, places
from rtm.reading.settings import ReadSettings
from rtm.storable import storable

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
# In scripts without spaces, a word processor too counts each character as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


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
    _text: str | None = field(default=None, init=False, repr=False)

    def text(self) -> str:
        """Decoded once, however many formats look at it."""
        if self._text is None:
            self._text = self._decoded()
        return self._text

    def _decoded(self) -> str:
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

    def leave_out_text(self, reason: str, place: str, pieces: Iterable[str]) -> None:
        """Report text that has no numbered place, such as a licence, with its length."""
        if n_words := sum(len(_WORD.findall(piece)) for piece in pieces):
            place = f"{place} ({plural(n_words, 'word')})"
            self.report.left_out.append(Note(self.name, place, reason, n_words))

    def note(self, reason: str, place: str = "", numbers: Iterable[int] | None = None) -> None:
        """As `leave_out`, for what was kept."""
        self._add(self.report.notes, reason, place, numbers)

    def _add(
        self, notes: list[Note], reason: str, place: str, numbers: Iterable[int] | None
    ) -> None:
        if numbers is None:
            notes.append(Note(self.name, place, reason))
        elif listed := list(numbers):
            notes.append(Note(self.name, places(place, listed), reason, len(listed)))


class Heading(NamedTuple):
    """`text[start:end]`. Level 1 is the highest."""

    start: int
    end: int
    level: int = 1


@dataclass(slots=True)
class Text:
    """One document, unless the settings divide it. Turns and headings are in order."""

    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    turns: tuple[Turn, ...] = ()
    headings: tuple[Heading, ...] = ()
    date: str = ""
    """In any spelling. Without one, the metadata's "date" is used."""
    name: str = ""
    """For one of several in a file. Without one it is numbered."""

    def part(self, start: int, end: int) -> "Text":
        """A stretch, trimmed of white space, with its share of the turns and headings."""
        stretch = self.text[start:end]
        start += len(stretch) - len(stretch.lstrip())
        stretch = stretch.strip()
        if not self.turns and not self.headings:
            return Text(stretch, self.metadata, date=self.date, name=self.name)
        end = start + len(stretch)

        def moved(offset: int) -> int:
            return min(max(offset, start), end) - start

        turns, headings = (_touching(each, start, end) for each in (self.turns, self.headings))
        return self._rewritten(stretch, moved, turns, headings)

    def without(self, spans: Iterable[tuple[int, int]]) -> "Text":
        """With spans cut out, which are in order and do not overlap."""
        edges = [0, *chain.from_iterable(spans), len(self.text)]
        starts = edges[::2]
        pieces = [self.text[start:end] for start, end in zip(starts, edges[1::2], strict=True)]
        new_starts = [0, *accumulate(map(len, pieces))]

        def moved(offset: int) -> int:
            at = bisect_right(starts, offset) - 1
            return new_starts[at] + min(offset - starts[at], len(pieces[at]))

        return self._rewritten("".join(pieces), moved, self.turns, self.headings)

    def _rewritten(
        self,
        text: str,
        moved: Callable[[int], int],
        turns: Iterable[Turn],
        headings: Iterable[Heading],
    ) -> "Text":
        turns = (replace(turn, start=moved(turn.start), end=moved(turn.end)) for turn in turns)
        headings = (Heading(moved(start), moved(end), level) for start, end, level in headings)
        return replace(
            self,
            text=text,
            turns=tuple(turn for turn in turns if turn.start < turn.end),
            headings=tuple(heading for heading in headings if heading.start < heading.end),
        )


def _touching(spans: tuple[Any, ...], start: int, end: int) -> tuple[Any, ...]:
    first = bisect_right(spans, start, key=attrgetter("end"))
    return spans[first : bisect_left(spans, end, key=attrgetter("start"))]


class Roles(NamedTuple):
    """The columns whose part a format knows, by name. None is to be guessed, and "" is none."""

    text: tuple[str, ...] = ()
    """Several are joined, as a title and an abstract are."""
    id: str | None = None
    date: str | None = None
    speaker: str | None = None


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
    roles: Roles = Roles()
    aliases: tuple[str, ...] = ()
    """Other names for the columns, such as a question's code or a variable's label."""
    header_place: str = ""
    """Where the names stand, such as "lines 1–3"."""


class Merged(str):
    """A cell that only continues the one above it, so its text is no new document."""

    __slots__ = ()


Content = Text | list[Text] | list[Table] | list[Document]
"""Running text, finished records, tables, or documents that must stay exactly as they are."""


class Format(NamedTuple):
    """A format, and how its files are known. Its module's `read` may return None for "not mine"."""

    title: str
    """As the upload box lists it."""
    module: str
    endings: tuple[str, ...] = ()
    magic: tuple[bytes, ...] = ()
    """First bytes that show it, whatever the file is called."""
    within: tuple[str, ...] = ()
    """Endings of other text formats, under which it is known by its `opening`."""
    opening: str = ""
    """A pattern that matches at the start of the text."""
