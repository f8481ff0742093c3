"""What a sentence's first words and layout say about its starting a segment."""

from itertools import repeat

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm.corpus import Break, Corpus

_REFERRING = """
he she they this these those his her its their him them such also however therefore thus then too
instead other again
"""
_CARRYING = """
it it's that that's but and or so yet hence moreover furthermore nevertheless otherwise because
similarly likewise consequently meanwhile still even both each others here later finally
additionally indeed
"""
_MOVING = "now let let's okay ok alright next today well"
_REFERS_BACK, _CARRIES_ON, _MOVES_ON = 1, 2, 3
_ROLES = {
    word: role
    for role, words in enumerate((_REFERRING, _CARRYING, _MOVING), _REFERS_BACK)
    for word in words.split()
}
_OPENING = 5
_LONGEST_HEADING = 12
_FULL_STOPS = frozenset(".!?…。！？؟।")


def roles_of(corpus: Corpus) -> Ints:
    """The list that holds each English form, or 0."""
    if corpus.preparation is None or corpus.preparation.language != "en":
        return np.zeros(len(corpus.forms), np.uint8)
    return np.frombuffer(bytes(map(_ROLES.get, corpus.forms, repeat(0))), np.uint8)


def openers(corpus: Corpus, roles: Ints, starts: Ints, stop: int) -> tuple[Bools, Bools]:
    """Whether each sentence leans on the one before, and whether it announces a turn."""
    last = np.concatenate((starts[1:], (stop,))) - 1
    opening = roles[corpus.token_form[np.minimum(starts + np.arange(_OPENING)[:, None], last)]]
    leans = (opening == _REFERS_BACK).any(axis=0) | (opening[0] == _CARRIES_ON)
    return leans, opening[0] == _MOVES_ON


def headings(corpus: Corpus, starts: Ints, stop: int) -> Bools:
    """Whether each sentence is a short paragraph with no full stop, above a longer sentence."""
    breaks, found = corpus.token_break[starts], np.zeros(len(starts), np.bool_)
    if int(Break.PARAGRAPH) not in breaks:
        return found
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
