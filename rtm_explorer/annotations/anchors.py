"""Tying a record to a place in a document, and finding the place again.

An anchor holds while its document keeps its name and text, whatever the preparation or the models.
Other reading settings give other documents. The place is then sought by the text around it, and
counts as found only if there is one match.
"""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from rtm._core.memo import lazy_property, remembered
from rtm.document import Document

if TYPE_CHECKING:
    from rtm._core.arrays import Ints
    from rtm.corpus import Corpus

QUOTE_LENGTH = 80
_BEFORE_LENGTH = 30
_ENDING_LENGTH = 40
# Less text than this may stand elsewhere by chance, as "Yes" does among a survey's answers.
_DISTINCTIVE_LENGTH = 24
_FEW_DOCUMENTS = 100
"""More are not searched one by one."""
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class Anchor(BaseModel):
    """The place just before `text[offset]` of a document."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    document: str = ""
    digest: str = ""
    """Of the document's text."""
    offset: NonNegativeInt = 0
    file: str = ""
    """The file that the document is, or is a part of."""
    before: str = ""
    quote: str = ""
    """The text on either side of the place."""

    @property
    def document_key(self) -> str:
        """Tells the document from any other, under any reading."""
        return digest_of(f"{self.digest}/{self.document}")


class Position(NamedTuple):
    document: int
    offset: int


class Span(BaseModel):
    """So many characters from an anchor on."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    anchor: Anchor = Anchor()
    length: NonNegativeInt = 0
    ending: str = ""
    """Its last characters, by which its end is found in another reading."""
    twin: tuple[NonNegativeInt, NonNegativeInt] = (0, 1)
    """Which of how many documents of its file with the very same text, such as "Yes", it is in."""

    @property
    def opening(self) -> str:
        """As much of its text as is kept, for when it has no place."""
        quote, first = self.anchor.quote[: self.length], self.anchor.offset + 1
        if not quote:
            return (
                f"(Characters {first:,} to {first + self.length - 1:,}, no longer in the project.)"
            )
        return " ".join(quote.split()) + "…" * (len(quote) < self.length)


class Stretch(NamedTuple):
    """`text[start:stop]` of a document."""

    document: int
    start: int
    stop: int


class Finder:
    """Makes and locates the anchors of some documents. Only the `worded` ones have places."""

    def __init__(self, documents: Sequence[Document], worded: Iterable[int]) -> None:
        self.documents, self._worded = documents, sorted(worded)
        self._by_name = {documents[index].id: index for index in self._worded}
        self._by_file: defaultdict[str, list[int]] = defaultdict(list)
        for index in self._worded:
            self._by_file[_file_of(documents[index])].append(index)
        self._digests: dict[int, str] = {}
        self._sought: dict[Anchor, Position | None] = {}

    @classmethod
    def without_text(cls, anchor: Anchor) -> Finder:
        """For the one document of this anchor, when another reading has replaced it."""
        finder = cls([Document(anchor.document, "", {"file": anchor.file})], [0])
        finder._digests[0] = anchor.digest
        return finder

    def anchor(self, index: int, offset: int) -> Anchor:
        document = self.documents[index]
        return Anchor(
            document=document.id,
            digest=self.digest(index),
            offset=offset,
            file=_file_of(document),
            before=document.text[max(offset - _BEFORE_LENGTH, 0) : offset],
            quote=document.text[offset : offset + QUOTE_LENGTH],
        )

    def span(self, index: int, start: int, stop: int) -> Span:
        ending = self.documents[index].text[max(stop - _ENDING_LENGTH, start) : stop]
        anchor = self.anchor(index, start)
        twins = self._twins_of(anchor)
        twin = bisect_left(twins, index), max(len(twins), 1)
        return Span(anchor=anchor, length=stop - start, ending=ending, twin=twin)

    def digest(self, index: int) -> str:
        if index not in self._digests:
            self._digests[index] = digest_of(self.documents[index].text)
        return self._digests[index]

    def with_digest(self, digest: str) -> list[int]:
        return self._by_digest.get(digest, [])

    @lazy_property
    def _by_digest(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index in self._worded:
            found.setdefault(self.digest(index), []).append(index)
        return found

    def _twins_of(self, anchor: Anchor) -> list[int]:
        """The rows of a project's only table name no file."""
        file = "" if anchor.file == anchor.document else anchor.file
        return self._by_file_and_digest.get((file, anchor.digest), [])

    @lazy_property
    def _by_file_and_digest(self) -> dict[tuple[str, str], list[int]]:
        found: dict[tuple[str, str], list[int]] = {}
        for index in self._worded:
            document = self.documents[index]
            file = "" if _file_of(document) == document.id else _file_of(document)
            found.setdefault((file, self.digest(index)), []).append(index)
        return found

    @lazy_property
    def _by_word(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index in self._worded:
            for word in set(_ASCII_WORD.findall(self.documents[index].text)):
                found.setdefault(word, []).append(index)
        return found

    def own_document(self, anchor: Anchor) -> int | None:
        """The very document in which the anchor was made, if it is here."""
        return self.named(anchor.document, anchor.digest)

    def named(self, name: str, digest: str) -> int | None:
        index = self._by_name.get(name)
        return index if index is not None and self.digest(index) == digest else None

    def locate(self, anchor: Anchor) -> Position | None:
        if (index := self.own_document(anchor)) is not None:
            return Position(index, anchor.offset)
        if anchor not in self._sought:
            self._sought[anchor] = self._seek(anchor)
        return self._sought[anchor]

    def stretches(self, span: Span) -> list[Stretch]:
        """None if it has no place, and several if its document has been cut into smaller ones."""
        same = self._same_document(span)
        start = self.locate(span.anchor) if same is None else Position(same, span.anchor.offset)
        if start is None:
            return []
        index, stop = start.document, start.offset + span.length
        text = self.documents[index].text
        is_as_made = same is not None or (span.ending and text.endswith(span.ending, 0, stop))
        if is_as_made and stop <= len(text):
            return [Stretch(index, start.offset, stop)]
        return self._up_to_ending(span, start)

    def _same_document(self, span: Span) -> int | None:
        """That in which it was made, under whatever name, as when another column names the rows."""
        if (own := self.own_document(span.anchor)) is not None:
            return own
        twins, (rank, count) = self._twins_of(span.anchor), span.twin

        return twins[rank] if span.ending and rank < count == len(twins) else None

    def _up_to_ending(self, span: Span, start: Position) -> list[Stretch]:
        """Line ends and labels may have come or gone, so the nearest to its length is taken."""
        last_line = span.ending.strip().rpartition("\n")[2].strip()
        if not last_line:
            return []
        pattern = re.compile(_line_pattern(last_line))
        same_file = self._by_file[_file_of(self.documents[start.document])]
        passed: list[Stretch] = []
        best: list[Stretch] = []
        left, least_error = span.length, span.length // 2 + _ENDING_LENGTH
        for place in range(bisect_left(same_file, start.document), len(same_file)):
            index, first = same_file[place], 0 if passed else start.offset
            text = self.documents[index].text
            for match in pattern.finditer(text, first, first + left + least_error):
                if (error := abs(match.end() - first - left)) < least_error:
                    best, least_error = [*passed, Stretch(index, first, match.end())], error
            passed.append(Stretch(index, first, len(text)))
            left -= len(text) - first
            if left + least_error <= 0:
                break
        return best

    def _seek(self, anchor: Anchor) -> Position | None:
        """In the same file, and failing that anywhere, since a table's rows can be renamed."""
        if not anchor.quote.strip():
            return None
        is_distinctive = len(anchor.quote.strip().partition("\n")[0]) >= _DISTINCTIVE_LENGTH
        found = self._matches(anchor, self._by_file.get(anchor.file, []))
        if not found and (is_distinctive or anchor.file not in self._by_file):
            found = self._matches(anchor, self._worded)
        if len(found) > 1 or not is_distinctive:
            found = [position for position in found if self._follows(anchor.before, position)]
        if len(found) != 1:
            return None
        index, offset = found[0]
        return Position(index, 0) if self.documents[index].text[:offset].isspace() else found[0]

    def _matches(self, anchor: Anchor, documents: Sequence[int]) -> list[Position]:
        pattern = _pattern(anchor.quote)
        if len(documents) > _FEW_DOCUMENTS:
            documents = self._having_words(anchor, documents)
        return [
            Position(index, match.start())
            for index in documents
            for match in pattern.finditer(self.documents[index].text)
        ]

    def _having_words(self, anchor: Anchor, documents: Sequence[int]) -> Sequence[int]:
        """Those that have the rarest of the words which the quote's first line holds whole."""
        line = anchor.quote.strip().partition("\n")[0]
        words = _ASCII_WORD.findall(line)
        starts_inside = _ASCII_WORD.match(anchor.before[-1:]) and _ASCII_WORD.match(anchor.quote)
        may_be_cut = len(anchor.quote) == QUOTE_LENGTH and anchor.quote.endswith(line)
        whole = words[bool(starts_inside) : len(words) - may_be_cut]
        having = min((self._by_word.get(word, []) for word in whole), key=len, default=documents)
        if len(having) >= len(documents):
            return documents
        return [i for i in having if bisect_left(documents, i) < bisect_right(documents, i)]

    def _follows(self, before: str, position: Position) -> bool:
        """Whether the same text leads up to here: on this line, and on any that both have."""
        index, offset = position
        here = self.documents[index].text[max(offset - _BEFORE_LENGTH, 0) : offset]
        lines = [[line.strip() for line in text.split("\n")][::-1] for text in (before, here)]
        return all(old == new for old, new in zip(*lines, strict=False))


@remembered
def finder_of(corpus: Corpus) -> Finder:
    """A document with no words has no places, since no view can show one."""
    return Finder(corpus.documents, np.flatnonzero(np.diff(corpus.document_starts)).tolist())


def tokens_at(corpus: Corpus, document: int, offsets: Sequence[int]) -> Ints:
    """The token that holds or follows each character. Past the last word, the document's end."""
    tokens = corpus.tokens_of(document)
    return tokens.start + np.searchsorted(corpus.token_end[tokens], offsets, side="right")


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def _file_of(document: Document) -> str:
    return document.metadata.get("file", document.id)


def _pattern(quote: str) -> re.Pattern[str]:
    """Matches the quote, whole or up to a line's end at which a document now ends."""
    first, *others = map(_line_pattern, re.split(r"\s*\n\s*", quote.strip()))
    rest = "".join(rf"\s*(?:{line}|\Z)" for line in others)
    ends_its_text = len(quote) < QUOTE_LENGTH
    return re.compile(first + rest + (r"(?=\s*(?:\n|\Z))" if ends_its_text else ""))


def _line_pattern(line: str) -> str:
    """Another encoding spells all but ASCII differently, so where enough is ASCII, that decides."""
    parts = _NOT_ASCII.split(line)
    if sum(map(str.isalnum, "".join(parts))) < _DISTINCTIVE_LENGTH:
        return re.escape(line)
    return _NOT_ASCII.pattern.join(map(re.escape, parts))
