"""Quoting the untouched text: where to cut it, who speaks there, and what to cite."""

import unicodedata
from bisect import bisect_right

import numpy as np

from rtm.corpus import Corpus
from rtm.document import Document, Turn

_CITED_VALUES = 3
_LONGEST_CITED_VALUE = 60


def cut_before(corpus: Corpus, document: int, token: int) -> int:
    """The offset at which to cut before a token, which may be the one after the document's last.

    An opening quote or bullet goes with the token.
    """
    text = corpus.documents[document].text
    if token <= corpus.document_starts[document]:
        return 0
    if token >= corpus.document_starts[document + 1]:
        return len(text)
    previous, start = int(corpus.token_end[token - 1]), int(corpus.token_start[token])
    gap = text[previous:start]
    if "\n" in gap:
        return previous + gap.rindex("\n") + 1
    is_spaced = any(character.isspace() for character in gap)
    while start > previous and (
        not text[start - 1].isspace()
        if is_spaced
        else unicodedata.category(text[start - 1]) in ("Ps", "Pi")
    ):
        start -= 1
    return start


def turn_at(document: Document, offset: int) -> Turn | None:
    """The turn that holds an offset, or else the next."""
    index = bisect_right(document.turns, offset, key=lambda turn: turn.end)
    return document.turns[index] if index < len(document.turns) else None


def details(document: Document, offset: int | None = None) -> list[str]:
    """What a citation needs besides the id: date and metadata, and who spoke at `offset`, when."""
    values = [v for v in document.metadata.values() if 0 < len(v) <= _LONGEST_CITED_VALUE]
    parts = [document.date or "", *values[:_CITED_VALUES]]
    if offset is not None and (turn := turn_at(document, offset)):
        parts += [turn.speaker, clock(turn.start_time)]
    return [part for part in dict.fromkeys(parts) if part and part != document.id]


def speaker_labels(corpus: Corpus, index: int) -> dict[int, str]:
    """Who speaks from each token on, where the text itself does not say."""
    document, tokens = corpus.documents[index], corpus.tokens_of(index)
    starts = np.searchsorted(corpus.token_start[tokens], [turn.start for turn in document.turns])
    ends = [0, *(turn.end for turn in document.turns)]
    return {
        tokens.start + start: label
        for turn, start, end in zip(document.turns, starts.tolist(), ends, strict=False)
        if not document.text[end : turn.start].strip()
        and (label := f"{turn.speaker} {clock(turn.start_time)}".strip())
    }


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    whole = int(seconds)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
