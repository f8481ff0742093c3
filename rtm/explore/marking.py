"""The untouched text, cut at its tokens so that a view can mark them. Nothing is added or lost."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from rtm._core.memo import lazy_property
from rtm.corpus import Corpus
from rtm.document import Document
from rtm.explore.quoting import cut_before, own_words, speaker_labels

Mark = TypeVar("Mark")

_CONTEXT = 90
_LONG_WORD = 20


class Piece(NamedTuple, Generic[Mark]):
    text: str
    mark: Mark


@dataclass(frozen=True)
class Stretch:
    """The tokens `first:stop` of one document. Neighbouring stretches share no character."""

    corpus: Corpus
    document: int
    first: int
    stop: int

    @lazy_property
    def offsets(self) -> list[int]:
        """Where each token starts in the document."""
        return self.corpus.token_start[self.first : self.stop].tolist()

    @lazy_property
    def words(self) -> list[str]:
        """Each token as it was written."""
        return self._between(self.offsets, self._ends)

    @lazy_property
    def gaps(self) -> list[str]:
        """`gaps[i]` stands before `words[i]`, and there is one more at the end."""
        return self._between([self.start, *self._ends], [*self.offsets, self.end])

    @lazy_property
    def openings(self) -> list[str]:
        """The end of the gap before each token that belongs to it, such as a bullet or a “."""
        return self._between(self._cuts[:-1], self.offsets)

    @lazy_property
    def closings(self) -> list[str]:
        """The rest of the gap after each token. Opening, word and closing make up the text."""
        return self._between(self._ends, self._cuts[1:])

    @lazy_property
    def speakers(self) -> dict[int, str]:
        """Who speaks from a token of the corpus on, where the text itself does not say."""
        labels = speaker_labels(self.corpus, self.document)
        return {token: label for token, label in labels.items() if self.first <= token < self.stop}

    @property
    def start(self) -> int:
        return cut_before(self.corpus, self.document, self.first)

    @property
    def end(self) -> int:
        if self.stop == self.corpus.document_starts[self.document + 1]:
            return len(self._text)
        return cut_before(self.corpus, self.document, self.stop)

    def pieces(self, marks: Iterable[Mark], plain: Mark) -> list[Piece[Mark]]:
        """The text with a mark for each token, and `plain` between them.

        Neighbours with one mark form one piece, so that a phrase is marked as a whole.
        """
        parts, before = [], plain
        for gap, word, mark in zip(self.gaps[:-1], self.words, marks, strict=True):
            parts += [(gap, mark if mark == before and gap in ("", " ") else plain), (word, mark)]
            before = mark
        runs = groupby([*parts, (self.gaps[-1], plain)], itemgetter(1))
        pieces = (Piece("".join(text for text, _ in run), mark) for mark, run in runs)
        return [piece for piece in pieces if piece.text]

    @property
    def _text(self) -> str:
        return self.corpus.documents[self.document].text

    @lazy_property
    def _ends(self) -> list[int]:
        return self.corpus.token_end[self.first : self.stop].tolist()

    @lazy_property
    def _cuts(self) -> list[int]:
        tokens = range(self.first, self.stop + 1)
        return [cut_before(self.corpus, self.document, token) for token in tokens]

    def _between(self, starts: list[int], ends: list[int]) -> list[str]:
        text = self._text
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def in_context(document: Document, start: int, end: int) -> tuple[str, str, str]:
    """What comes before a match, the match and what follows, on one line. A cut has an ellipsis."""
    text, (low, high) = document.text, own_words(document, start, end, _CONTEXT)
    before, after = text[max(start - _CONTEXT, low) : start], text[end : min(end + _CONTEXT, high)]
    if start - _CONTEXT > low:
        before = "…" + (before.partition(" ")[2] if " " in before[:_LONG_WORD] else before)
    if end + _CONTEXT < high:
        after = (after.rpartition(" ")[0] if " " in after[-_LONG_WORD:] else after) + "…"
    return before.replace("\n", " "), text[start:end].replace("\n", " "), after.replace("\n", " ")
