"""Where a transcript may change subject, and what its interviewer says."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from filters.segmentation.speaker_labels import before_labels
from rtm._core.arrays import Bools, Ints, ranges
from rtm.corpus import Corpus
from rtm.document import Document

_QUESTION_MARKS = ("?", "？", "؟")
# One who leads has this share of the turns, and others answer at this many times the length.
_LEADING_TURNS, _ANSWER_LENGTH = 0.2, 1.5


class Talk(NamedTuple):
    may_open: Bools
    """Per place, whether a segment may start there."""
    is_asked: Bools
    """Per token, whether an interviewer says it."""
    is_interview: Bools
    """Per document."""


def read_talk(corpus: Corpus, places: Ints) -> Talk:
    """An interview changes subject where its interviewer speaks. In any transcript, a question
    stays with its answer."""
    may_open, is_asked = np.ones(len(places), np.bool_), np.zeros(corpus.n_tokens, np.bool_)
    is_interview = np.zeros(len(corpus), np.bool_)
    for index, document in enumerate(corpus.documents):
        tokens = corpus.tokens_of(index)
        if not document.turns or tokens.start == tokens.stop:
            continue
        spans = [(turn.start, turn.end) for turn in document.turns]
        firsts, stops = tokens.start + np.searchsorted(corpus.token_start[tokens], spans).T
        openings = before_labels(corpus, np.minimum(firsts, tokens.stop - 1))
        own = slice(*np.searchsorted(places, (tokens.start, tokens.stop)))
        if (asks := _by_interviewer(document)).any():
            is_interview[index] = True
            is_asked[ranges(firsts[asks], stops[asks])] = True
            may_open[own] = np.isin(places[own], openings[asks & ~np.append(False, asks[:-1])])
        else:
            ends = [document.text[start:end].rstrip() for start, end in spans[:-1]]
            is_question = np.array([end.endswith(_QUESTION_MARKS) for end in ends], np.bool_)
            may_open[own] = ~np.isin(places[own], openings[1:][is_question])
    return Talk(may_open, is_asked, is_interview)


def _by_interviewer(document: Document) -> Bools:
    """Per turn. An interviewer has many turns, mostly questions, and gets longer answers."""
    turns: Counter[str] = Counter()
    letters: Counter[str] = Counter()
    questions: Counter[str] = Counter()
    for turn in document.turns:
        said = document.text[turn.start : turn.end]
        turns[turn.as_read] += 1
        letters[turn.as_read] += len(said)
        questions[turn.as_read] += any(mark in said for mark in _QUESTION_MARKS)

    def leads(speaker: str) -> bool:
        own, others = turns[speaker], turns.total() - turns[speaker]
        if not others or own < max(_LEADING_TURNS * turns.total(), 2):
            return False
        ratio = (letters.total() - letters[speaker]) / others / max(letters[speaker] / own, 1)
        # Prompts such as "Tell me about …" have no question mark, so answers must be longer still.
        return ratio >= _ANSWER_LENGTH * (1 if 2 * questions[speaker] >= own else 2) or (
            ratio >= 1 and questions[speaker] / own - 0.5 >= _share_of_others(speaker)
        )

    def _share_of_others(speaker: str) -> float:
        return (questions.total() - questions[speaker]) / (turns.total() - turns[speaker])

    first = document.turns[0].as_read
    candidates = [s for s in turns if leads(s) and (questions[s] or s == first)]
    leader = max(candidates, key=lambda s: (questions[s], s), default=None)
    return np.array([turn.as_read == leader for turn in document.turns], np.bool_)
