"""Search by meaning beside BM25, on the questions of the `meetings` set (QMSum).

Both rank the same passages. Recall is the share of the words that answer a question which someone
has seen after reading so many words of results. The constants are chosen on the even meetings, and
the odd ones are quoted.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import rtm
from benchmarks.data import records
from benchmarks.harness import Options, print_table
from rtm._core.arrays import Floats, Ints
from rtm.explore.bm25 import bm25
from rtm.explore.meaning_ranking import DECAY, WORD_WEIGHT, by_question, combined, cuts_of

_WORDS_READ = (450, 750, 1500)
_SCOPES = ("its meeting", "all meetings")


class Question(NamedTuple):
    meeting: int
    answer: Floats
    """The share of the answer's words in each passage."""
    cosines: Floats
    text: str


Scorer = Callable[[Floats, Floats, Ints], Floats]


def report(options: Options) -> None:
    if options.data is None:
        raise rtm.InputError("This benchmark needs --data, a folder with meetings.jsonl.gz.")
    meetings = records(options.data, "meetings")[: 4 if options.quick else None]
    corpus = rtm.prepare([_document(number, each) for number, each in enumerate(meetings)])
    questions = list(_questions(corpus, meetings))
    choosing, quoted = ([q for q in questions if q.meeting % 2 == odd] for odd in (0, 1))
    header = [f"{words:,} words" for words in _WORDS_READ] + ["First is right"]

    def measured(asked: list[Question], scope: str, scorer: Scorer) -> list[str]:
        return [f"{value:.3f}" for value in _measures(corpus, asked, scope, scorer)]

    print_table(
        f"Choosing, on {len(choosing)} questions. In use: {WORD_WEIGHT} and {DECAY}",
        ["Searching", "Word weight", "Decay", *header],
        (
            [scope, weight, decay, *measured(choosing, scope, _with(weight, decay))]
            for scope, weight, decay in product(_SCOPES, (0, 1.5, 3, 5), (0, 0.5, 0.7))
        ),
    )
    scorers: dict[str, Scorer] = {
        "BM25": lambda cosines, words, documents: words,
        "BM25 with neighbours": lambda cosines, *rest: combined(0 * cosines, *rest),
        "Cosine alone": lambda cosines, words, documents: cosines,
        "Search by meaning": combined,
    }
    print_table(
        f"Recall, on {len(quoted)} other questions",
        ["Searching", "Method", *header],
        (
            [scope, name, *measured(quoted, scope, scorers[name])]
            for scope, name in product(_SCOPES, scorers)
        ),
    )


def _with(weight: float, decay: float) -> Scorer:
    return lambda cosines, words, documents: combined(cosines, words, documents, weight, decay)


def _document(number: int, meeting: dict[str, Any]) -> rtm.Document:
    text, turns = "", []
    for speaker, said in meeting["turns"]:
        text += f"{speaker}: "
        turns.append(rtm.Turn(len(text), len(text) + len(said), speaker))
        text += f"{said}\n"
    return rtm.Document(str(number), text, turns=tuple(turns))


def _questions(corpus: rtm.Corpus, meetings: list[dict[str, Any]]) -> Iterator[Question]:
    cuts = cuts_of(corpus)
    for number, meeting in enumerate(meetings):
        turns, own = corpus.documents[number].turns, corpus.tokens_of(number)
        offsets = corpus.token_start[own]
        for asked in meeting["questions"]:
            answers = np.zeros(corpus.n_tokens, np.bool_)
            for first, last in asked["turns"]:
                start, end = turns[first].start, turns[min(last, len(turns) - 1)].end
                answers[own] |= (start <= offsets) & (offsets < end)
            cosines = by_question(corpus, asked["question"], True).window_scores
            yield Question(
                number,
                np.add.reduceat(answers, cuts.passages[:-1]) / answers.sum(),
                np.maximum.reduceat(cosines, cuts.passage_windows[:-1]),
                asked["question"],
            )


def _measures(corpus: rtm.Corpus, questions: list[Question], scope: str, scorer: Scorer) -> Floats:
    cuts, rows = cuts_of(corpus), []
    for question in questions:
        chosen = np.flatnonzero((cuts.documents == question.meeting) | (scope != _SCOPES[0]))
        words = bm25(corpus, question.text, cuts.passages, chosen)
        scores = scorer(question.cosines[chosen], words, cuts.documents[chosen])
        order = chosen[np.argsort(-scores, kind="stable")]
        read, seen = np.diff(cuts.passages)[order].cumsum(), question.answer[order].cumsum()
        recalls = np.interp(_WORDS_READ, np.append(0, read), np.append(0, seen))
        rows.append([*recalls, seen[0] > 0])
    return np.mean(rows, axis=0)
