"""What a transcript has besides its words: turns, who asks and who answers, and pauses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from filters.segmentation.places import Stretch
from filters.segmentation.speaker_labels import after_labels
from rtm._core.arrays import Bools, Floats, Ints, number_distinct
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.document import Document, Turn
from rtm.text import Fate, token_fates

_QUESTION_MARK = re.compile("[?？؟]")
# An interviewer's label says so even where the transcript has no question marks.
_ASKING_ROLE = re.compile(r"(?:interviewer|moderator|facilitator|researcher)\b|q$", re.IGNORECASE)
_FEWEST_TURNS = 4
# A shorter turn that asks nothing is a back channel, such as "Mm-hm" or "I see".
_BACK_CHANNEL_WORDS = 4
# An interviewer asks in this share of their turns, and this many times as often as the others.
_ASKING_SHARE, _ASKING_RATIO = 0.4, 2.0
# A conversation is led if interviewers have this share of its turns.
_LEADING_SHARE = 0.08
_MOST_INTERVIEWERS = 2
# With this many words of its turn before it and after it, a sentence is part of a speech.
_SPEECH_WORDS = (300, 100)
# Nobody speaks this many times more slowly than usual, so the rest of a turn's time is silence.
_SLOWEST = 2.0


class Talk(NamedTuple):
    """Per sentence. Here a turn is all that one speaker says until another speaks."""

    is_conversation: Bools
    is_led: Bools
    """The conversation has an interviewer, or a chair or members who put the questions."""
    speaker: Ints
    opens_turn: Bools
    opens_line: Bools
    """It begins a turn as the transcript writes them, which may be a subtitle's cue."""
    asks: Bools
    """Its turn puts a question, or is an interviewer's prompt."""
    is_interviewed: Bools
    """Its speaker is a guest of one or two interviewers, whose part it is to change the subject."""
    answers: Bools
    """A boundary before it would part a question from its answer, or interrupt the answer."""
    is_in_speech: Bools
    """It lies so deep in a long turn that it is read as prose."""
    pause: Floats
    """The seconds of silence before it, as far as the transcript shows."""
    alternation: Floats
    """How far from chance the speakers of a led conversation take turns, in standard deviations."""

    @classmethod
    def of(cls, text: Stretch) -> "Talk":
        dtypes = {"speaker": np.int64, "pause": np.float64, "alternation": np.float64}
        talk = cls._make(np.zeros(len(text.starts), dtypes.get(k, np.bool_)) for k in cls._fields)
        stops = text.stops
        for document, own in text.parts():
            if document.turns:
                part = cls._make(values[own] for values in talk)
                _read(text.corpus, document, text.starts[own], stops[own], part)
        return talk


def _read(corpus: Corpus, document: Document, starts: Ints, stops: Ints, out: Talk) -> None:
    """Fill in `out` for these sentences of one document."""
    ends = corpus.token_end[stops - 1]
    first = bisect_right(document.turns, corpus.token_start[starts[0]], key=lambda turn: turn.end)
    stop = bisect_left(document.turns, ends[-1], key=lambda turn: turn.start)
    if not (lines := document.turns[first:stop]):
        return
    offsets = corpus.token_start[starts]
    line = np.searchsorted([turn.end for turn in lines], offsets, "right").clip(max=len(lines) - 1)
    out.opens_line[:] = np.diff(line, prepend=-1) > 0
    out.pause[:] = out.opens_line * _pauses(lines)[line]
    speakers, names = number_distinct(turn.as_read for turn in lines)
    out.speaker[:] = speakers[line]
    out.opens_turn[:] = np.diff(out.speaker, prepend=-1) != 0
    is_left_out = _is_left_out(corpus, stops - 1)
    out.answers[1:] = is_left_out[:-1]
    firsts = np.flatnonzero(out.opens_turn)
    if len(firsts) < _FEWEST_TURNS:
        return

    out.is_conversation[:] = True
    turn, speaker = np.cumsum(out.opens_turn) - 1, out.speaker[firsts]
    edges = np.append(starts[firsts], stops[-1])
    before, after = starts - edges[turn], edges[turn + 1] - starts
    out.is_in_speech[:] = (before >= _SPEECH_WORDS[0]) & (after >= _SPEECH_WORDS[1])

    marks = [m.start() for m in _QUESTION_MARK.finditer(document.text, offsets[0], lines[-1].end)]
    is_question = np.bincount(offsets.searchsorted(marks, "right") - 1, minlength=len(starts)) > 0
    asks = np.bincount(turn, is_question) > 0
    words = np.bincount(turn, stops - after_labels(corpus, starts))
    is_full = asks | (words >= _BACK_CHANNEL_WORDS)
    is_asker = _asks_most(speaker[is_full], asks[is_full], len(names))
    is_asker |= [_ASKING_ROLE.match(name) is not None for name in names]
    is_asker[out.speaker[is_left_out]] = True
    is_asking = is_asker[speaker]
    if is_asking.all() or is_asking.mean() < _LEADING_SHARE:
        is_asking[:] = False
    else:
        out.is_led[:] = True
        has_most_questions = (is_asking & is_full).sum() >= 2 * (asks & ~is_asking).sum()
        if has_most_questions and is_asker.sum() <= _MOST_INTERVIEWERS:
            out.is_interviewed[:] = ~is_asking[turn]
        out.alternation[:] = abs(_runs_test(speakers))
    out.asks[:] = (asks | (is_asking & is_full))[turn]
    # A guest's question, such as "Is that what you meant?", needs no answer from the interviewer.
    is_put = is_question[:-1] & ~(out.opens_turn & is_asking[turn])[1:]
    out.answers[1:] |= is_put | (is_asking[turn[:-1]] & ~is_asking[turn[1:]])
    # After an interviewer's "Mm-hm", the answer goes on.
    out.answers[1:] |= (is_asking & ~is_full & np.append(~is_asking[1:], True))[turn[1:]]


def _asks_most(speaker: Ints, asks: Bools, n_speakers: int) -> Bools:
    """Per speaker, from the speaker of each turn and whether it holds a question."""
    turns = np.bincount(speaker, minlength=n_speakers)
    questions = np.bincount(speaker, asks, n_speakers)
    own = questions / (turns + 1)
    others = (asks.sum() - questions) / (len(speaker) - turns + 1)
    is_asker = (own >= _ASKING_SHARE) & (own > others)
    rest = questions[~is_asker].sum() / (turns[~is_asker].sum() + 1)
    return is_asker & (own >= _ASKING_RATIO * rest)


def _runs_test(speakers: Ints) -> float:
    """How often a line has the last one's speaker, in standard deviations from shuffled lines."""
    n, counts = len(speakers), np.bincount(speakers).astype(np.float64)
    pairs, triples = counts @ (counts - 1), (counts * (counts - 1)) @ (counts - 2)
    variance = (pairs * (n - 3) + pairs**2 / n - 2 * triples) / (n * (n - 1))
    return float(((np.diff(speakers) == 0).sum() - pairs / n) / np.sqrt(variance + 1e-9))


def _pauses(lines: Sequence[Turn]) -> Floats:
    """Before each line. Many transcripts give only starts, so slow speech must not count."""
    begins, ends = np.array([(turn.start_time, turn.end_time) for turn in lines], float).T
    letters = np.array([turn.end - turn.start + 1 for turn in lines])
    paces = (ends - begins) / letters
    if not np.isfinite(paces).any():
        return np.zeros(len(lines))
    spoken = np.fmin(ends, begins + 1 + _SLOWEST * np.nanmedian(paces) * letters)
    return np.fmax(np.append(0, begins[1:] - spoken[:-1]), 0)


def _is_left_out(corpus: Corpus, tokens: Ints) -> Bools:
    if corpus.preparation is None or not corpus.preparation.excluded_speakers:
        return np.zeros(len(tokens), np.bool_)
    return _is_by_left_out_speaker(corpus)[tokens]


@remembered
def _is_by_left_out_speaker(corpus: Corpus) -> Bools:
    return token_fates(corpus) == Fate.EXCLUDED_SPEAKER
