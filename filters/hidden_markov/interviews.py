"""Where a transcript may change subject, and what its interviewer says."""

from typing import NamedTuple

import numpy as np

from filters.segmentation.conversation import Talk
from filters.segmentation.places import Stretch, find_places
from rtm._core.arrays import Bools, Ints, distinct, ranges
from rtm.corpus import Corpus


class Interviews(NamedTuple):
    may_open: Bools
    """Per place, whether a segment may start there."""
    is_asked: Bools
    """Per token, whether an interviewer says it."""
    is_interview: Bools
    """Per document."""


def read_interviews(corpus: Corpus, places: Ints) -> Interviews:
    """An interview changes subject where its interviewer asks. In any transcript, a question
    stays with its answer."""
    is_asked, is_interview = np.zeros(corpus.n_tokens, np.bool_), np.zeros(len(corpus), np.bool_)
    if not any(document.turns for document in corpus.documents):
        return Interviews(np.ones(len(places), np.bool_), is_asked, is_interview)
    starts = find_places(corpus, 0, corpus.n_tokens)
    edges = distinct(np.searchsorted(starts, corpus.document_starts))
    text, documents = Stretch(corpus, starts, edges, corpus.n_tokens), corpus.document_of(starts)
    talk = Talk.of(text)
    is_interview[documents[talk.is_interviewed]] = True
    by_interviewer = is_interview[documents] & ~talk.is_interviewed
    is_asked[ranges(starts[by_interviewer], text.stops[by_interviewer])] = True
    opens_question = by_interviewer & talk.opens_turn & talk.asks
    is_barred = talk.answers | (is_interview[documents] & ~opens_question)
    return Interviews(~np.isin(places, starts[is_barred]), is_asked, is_interview)
