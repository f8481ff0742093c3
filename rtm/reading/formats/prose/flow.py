"""Gather the paragraphs of a formatted document, and account for what is not part of them.

A format says only where each stretch of text belongs: in the running text, in an inset such as a
footnote, which follows the paragraph that holds it, or in an `Aside`, which is reported.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rtm.document import Turn
from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.formats.prose.unspaced import UNSPACED

_SOURCE_SPACE = re.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")
_SOURCE_WRAP = re.compile(rf"\n(?<={UNSPACED}\n)[ \t]*(?={UNSPACED})")


class Aside(NamedTuple):
    """A kind of text that is left out, in the words of the report."""

    place: str
    reason: str = "Not part of the running text."


COMMENTS = Aside("comments")
MARGINS = Aside("headers and footers")
DESCRIPTIONS = Aside("descriptions of pictures")
HIDDEN = Aside("hidden text", "The document does not show it.")
DELETED = Aside("deleted text", "Tracked changes are read as accepted.")
READINGS = Aside("readings (ruby)", "They would put each word in twice.")
MACHINERY = Aside("")
"""Not text at all, such as a script or a style, and so not reported."""


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """As a heading, from 1."""
    speaker: str = ""


@dataclass(slots=True)
class _Stream:
    aside: Aside | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    loose: list[str] = field(default_factory=list)
    """The latest pieces, whose white space is yet to be collapsed."""
    insets: list[Paragraph] = field(default_factory=list)
    level: int = 0

    def collapse(self) -> None:
        text = "".join(self.loose)
        self.loose.clear()
        if "\n" in text or "  " in text or "\t" in text:
            text = _SOURCE_SPACE.sub(" ", text if text.isascii() else _SOURCE_WRAP.sub("", text))
        self.pieces.append(text)


class Flow:
    def __init__(self) -> None:
        self.speaker = ""
        self.n_pictures = 0
        self._stream = _Stream()
        self._outer: list[_Stream] = []
        self._left_out: defaultdict[Aside, list[str]] = defaultdict(list)

    @property
    def is_aside(self) -> bool:
        return self._stream.aside is not None

    def add(self, text: str, aside: Aside | None = None) -> None:
        """Text as it is."""
        if aside:
            self._left_out[self._stream.aside or aside].append(text)
            return
        if self._stream.loose:
            self._stream.collapse()
        self._stream.pieces.append(text)

    def add_loose(self, text: str) -> None:
        """Text in which any run of white space stands for one space, as in HTML."""
        self._stream.loose.append(text)

    def join_word(self) -> None:
        """Take back the white space at the end of the text so far."""
        self._stream.collapse()
        self._stream.pieces[-1] = self._stream.pieces[-1].rstrip()

    def add_picture(self) -> None:
        self.n_pictures += not self.is_aside

    def add_inset(self, paragraphs: Iterable[Paragraph]) -> None:
        self._stream.insets += paragraphs

    def set_level(self, level: int) -> None:
        """Make the open paragraph a heading, or with 0 an ordinary one."""
        self._stream.level = level

    def end_paragraph(self) -> None:
        stream = self._stream
        if stream.loose:
            stream.collapse()
        if stream.pieces:
            text = "".join(stream.pieces).strip()
            stream.pieces.clear()
            if "\n" in text:
                text = "\n".join(map(str.strip, text.split("\n")))
            if text:
                stream.paragraphs.append(Paragraph(text, stream.level, self.speaker))
        if stream.insets:
            stream.paragraphs += stream.insets
            stream.insets.clear()

    def divert(self, aside: Aside | None = None) -> None:
        """Until `resume`, text goes to an inset or an aside. All within an aside belongs to it."""
        self._outer.append(self._stream)
        self._stream = _Stream(aside if aside is MACHINERY else self._stream.aside or aside)

    def take(self) -> list[Paragraph]:
        """End the diversion, and leave it to the caller to place its paragraphs."""
        self.end_paragraph()
        paragraphs = self._stream.paragraphs
        self._stream = self._outer.pop()
        return paragraphs

    def take_line(self) -> str:
        """As `take`, for a name or a title."""
        return " ".join(word for paragraph in self.take() for word in paragraph.text.split())

    def resume(self) -> None:
        aside = self._stream.aside
        paragraphs = self.take()
        if aside:
            self._left_out[aside] += (paragraph.text for paragraph in paragraphs)
        else:
            self.add_inset(paragraph._replace(level=0) for paragraph in paragraphs)

    def report(self, source: SourceFile) -> None:
        for aside, pieces in self._left_out.items():
            if aside is not MACHINERY:
                source.leave_out_text(aside.reason, aside.place, pieces)
        source.leave_out("Pictures are not read.", "picture", range(1, self.n_pictures + 1))

    def finish(self, source: SourceFile, metadata: dict[str, str] | None = None) -> Text:
        """The running text. The rest goes into the report."""
        while self._outer:
            self.resume()
        self.end_paragraph()
        self.report(source)
        return joined(self._stream.paragraphs, metadata)


def joined(paragraphs: list[Paragraph], metadata: dict[str, str] | None = None) -> Text:
    """With a blank line between paragraphs. If any has a speaker, each is a turn."""
    is_spoken = any(paragraph.speaker for paragraph in paragraphs)
    headings, turns, start = [], [], 0
    for text, level, speaker in paragraphs:
        end = start + len(text)
        if level:
            headings.append(Heading(start, end, level))
        if is_spoken:
            turns.append(Turn(start, end, speaker))
        start = end + 2
    text = "\n\n".join(paragraph.text for paragraph in paragraphs)
    return Text(text, metadata or {}, tuple(turns), tuple(headings))


def paragraphs_of(content: Text) -> list[Paragraph]:
    """The reverse of `joined`, for a text that becomes part of another."""
    levels = {heading.start: heading.level for heading in content.headings}
    paragraphs, start = [], 0
    for text in content.text.split("\n\n"):
        if text.strip():
            paragraphs.append(Paragraph(text.strip(), levels.get(start, 0)))
        start += len(text) + 2
    return paragraphs


def wants_headings(source: SourceFile) -> bool:
    return source.settings.split in ("chapter", "heading")
