"""Quoting the untouched text: where to cut it, and who speaks there."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from rtm._core.arrays import Ints
from rtm.corpus import Break, Corpus
from rtm.document import Document, Turn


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


def turns_within(document: Document, start: int, end: int) -> tuple[Turn, ...]:
    """Those that reach into some characters."""
    turns = document.turns
    first = bisect_right(turns, start, key=lambda turn: turn.end)
    return turns[first : bisect_left(turns, end, key=lambda turn: turn.start)]


def speakers_within(document: Document, start: int, end: int) -> str:
    speakers = (turn.speaker for turn in turns_within(document, start, end))
    return "; ".join(dict.fromkeys(filter(None, speakers)))


def changes_of_speaker(corpus: Corpus, first: int, stop: int) -> Ints:
    """Of some tokens of one document, those that follow a speaker's words or begin the next's."""
    turns = corpus.documents[corpus.document_of(first)].turns
    starts = corpus.token_start[first:stop]
    if not (turns and len(starts)):
        return np.empty(0, np.int64)
    # The token before says whether the first of these is at a change.
    previous = -1 if corpus.token_break[first] == Break.DOCUMENT else corpus.token_start[first - 1]
    low, high = (
        bisect_right(turns, at, key=lambda turn: turn.end) for at in (previous, starts[-1])
    )
    offsets = [turns[0].start] + [
        offset
        for one, following in pairwise(turns[max(low - 1, 0) : high + 1])
        if one.speaker != following.speaker
        for offset in (one.end, following.start)
    ]
    changes = np.unique(np.searchsorted(starts, [at for at in offsets if at > previous]))
    return first + changes[changes < len(starts)]


def sentence_edges(corpus: Corpus, document: int, first: int, stop: int) -> Ints:
    """The tokens from `first` to `stop`, both included, before which a cut needs no ellipsis."""
    end = corpus.tokens_of(document).stop
    reach = min(stop + 1, end)
    sentences = first + np.flatnonzero(corpus.token_break[first:reach] >= Break.SENTENCE)
    changes = changes_of_speaker(corpus, first, reach) if first < reach else sentences
    return np.unique(np.concatenate([sentences, changes, np.arange(end, stop + 1)]))


def speaker_labels(corpus: Corpus, index: int) -> dict[int, str]:
    """Who speaks from each token on, where the text itself does not say.

    A subtitle's cue that goes on with the same speaker's sentence is not named again.
    """
    document, tokens = corpus.documents[index], corpus.tokens_of(index)
    offsets = [turn.start for turn in document.turns]
    starts = tokens.start + np.searchsorted(corpus.token_start[tokens], offsets)
    labels, before = {}, Turn(0, 0)
    for turn, token in zip(document.turns, starts.tolist(), strict=True):
        is_new = token < tokens.stop and (
            turn.as_read != before.as_read or corpus.token_break[token] >= Break.SENTENCE
        )
        if is_new and not _is_labelled(document, before, turn) and speaker_label(turn):
            labels[token] = speaker_label(turn)
        before = turn
    return labels


def own_words(document: Document, start: int, end: int, reach: int) -> tuple[int, int]:
    """How far the text around some characters can be read as one voice, or names the others.

    Turns further away than `reach` are not looked at.
    """
    turns, low, high = document.turns, 0, len(document.text)
    first, last = (
        bisect_right(turns, at, key=lambda turn: turn.end) for at in (start - reach, end + reach)
    )
    for before, turn in pairwise(turns[max(first - 1, 0) : last + 1]):
        if before.speaker != turn.speaker and not _is_labelled(document, before, turn):
            low = turn.start if turn.start <= start else low
            high = min(high, before.end) if before.end >= end else high
    return low, high


def _is_labelled(document: Document, before: Turn, turn: Turn) -> bool:
    """Whether the text itself names the speaker, which it does not once they are renamed."""
    return turn.speaker == turn.as_read and bool(document.text[before.end : turn.start].strip())


def speaker_label(turn: Turn) -> str:
    return f"{turn.speaker} {clock(turn.start_time)}".strip()


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    whole = int(seconds)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
