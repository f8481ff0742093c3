"""What a sentence's first words and layout say about its starting a segment."""

import numpy as np

from rtm.arrays import Bools, Ints
from rtm.corpus import Break, Corpus

_REFERS_BACK = """
he she they this these those his her its their him them such also however therefore thus then too
instead other again
"""
_CARRIES_ON = """
it it's that that's but and or so yet hence moreover furthermore nevertheless otherwise because
similarly likewise consequently meanwhile still even both each others here later finally
additionally indeed
"""
_MOVES_ON = "now let let's okay ok alright next today well"
_OPENING = 5
_LONGEST_HEADING = 12
_FULL_STOPS = frozenset(".!?…。！？؟।")


def openers(corpus: Corpus, starts: Ints, stop: int) -> tuple[Bools, Bools]:
    """Whether each English sentence leans on the one before, and whether it announces a turn."""
    if corpus.preparation is None or corpus.preparation.language != "en":
        return np.zeros(len(starts), np.bool_), np.zeros(len(starts), np.bool_)
    last = np.append(starts[1:], stop) - 1
    opening = corpus.token_form[np.minimum(starts[:, None] + np.arange(_OPENING), last[:, None])]
    leans = _listed(corpus, _REFERS_BACK)[opening].any(axis=1)
    leans |= _listed(corpus, _CARRIES_ON)[opening[:, 0]]
    return leans, _listed(corpus, _MOVES_ON)[opening[:, 0]]


def headings(corpus: Corpus, starts: Ints, stop: int) -> Bools:
    """Whether each sentence is a short paragraph with no full stop, above a longer sentence."""
    breaks, found = corpus.token_break[starts], np.zeros(len(starts), np.bool_)
    lengths = np.append(starts[1:], stop) - starts
    found[:-1] = (breaks[:-1] >= int(Break.PARAGRAPH)) & (breaks[1:] == int(Break.PARAGRAPH))
    found[:-1] &= (lengths[:-1] <= _LONGEST_HEADING) & (lengths[:-1] < lengths[1:])
    for index in np.flatnonzero(found).tolist():
        below = starts[index + 1]
        document = corpus.documents[corpus.document_of(below)]
        gap = document.text[corpus.token_end[below - 1] : corpus.token_start[below]]
        # In a transcript it is only a short turn.
        found[index] = not document.turns and _FULL_STOPS.isdisjoint(gap)
    return found


def _listed(corpus: Corpus, words: str) -> Bools:
    index = corpus.form_index
    listed = np.zeros(len(corpus.forms), np.bool_)
    listed[[index[word] for word in words.split() if word in index]] = True
    return listed
