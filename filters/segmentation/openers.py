"""What a sentence's wording and layout say about its starting a segment."""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from filters.segmentation.places import Stretch
from filters.segmentation.speaker_labels import after_labels
from rtm._core.arrays import Bools, Floats, Ints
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
_STEERING = "next move moving agenda let let's another anyway"
_CLOSING = "thank thanks okay ok alright right"
_LISTS = [set(words.split()) for words in (_REFERRING, _CARRYING, _MOVING, _STEERING, _CLOSING)]
_REFERS_BACK, _CARRIES_ON, _MOVES_ON, _STEERS, _CLOSES = 1, 2, 4, 8, 16
_ROLES = {
    word: sum(1 << bit for bit, words in enumerate(_LISTS) if word in words)
    for word in set().union(*_LISTS)
}
_OPENING = 5
_SAMPLE = 1000
_LONGEST_HEADING = 12
_FULL_STOPS = frozenset(".!?…。！？؟।")


def roles_of(corpus: Corpus) -> Ints:
    """For each English form, a bit for each list that holds it."""
    if corpus.preparation is None or corpus.preparation.language != "en":
        return np.zeros(len(corpus.forms), np.uint8)
    return np.frombuffer(bytes(map(_ROLES.get, corpus.forms, repeat(0))), np.uint8)


class Wording(NamedTuple):
    """Per sentence."""

    leans_back: Bools
    """It opens by referring to the one before: "This", "However"."""
    refers_back: Bools
    """It has such a word anywhere."""
    moves_on: Bools
    """It opens by announcing a turn: "Now", "Next"."""
    steers: Bools
    """It speaks of the order of business: "move on", "agenda"."""
    closes: Bools
    """It may round something off: "okay", "thank you"."""


def wording(text: Stretch, roles: Ints) -> Wording:
    forms, last = text.corpus.token_form, text.stops - 1
    said = after_labels(text.corpus, text.starts)
    opening = roles[forms[np.minimum(said + np.arange(_OPENING)[:, None], last)]]
    leans = (opening & _REFERS_BACK).any(axis=0) | (opening[0] & _CARRIES_ON > 0)
    first = text.starts[0]
    anywhere = np.bitwise_or.reduceat(roles[forms[first : text.stop]], text.starts - first)
    refers, steers, closes = (anywhere & role > 0 for role in (_REFERS_BACK, _STEERS, _CLOSES))
    return Wording(leans, refers, opening[0] & _MOVES_ON > 0, steers, closes)


def share_of_names(text: Stretch) -> Floats:
    """Per document, the share of words with a capital, of those that open no sentence."""
    corpus, stops, shares = text.corpus, text.stops, []
    for document, own in text.parts():
        tokens = slice(text.starts[own.start], stops[own.stop - 1])
        offsets = corpus.token_start[tokens][corpus.token_break[tokens] < Break.SENTENCE]
        sample = offsets[:: len(offsets) // _SAMPLE + 1].tolist()
        shares.append(
            sum(map(str.isupper, map(document.text.__getitem__, sample))) / max(len(sample), 1)
        )
    return np.array(shares)


def headings(text: Stretch) -> Bools:
    """Whether each sentence is a short paragraph with no full stop, above a longer sentence."""
    corpus, starts = text.corpus, text.starts
    breaks, found = corpus.token_break[starts], np.zeros(len(starts), np.bool_)
    if int(Break.PARAGRAPH) not in breaks:
        return found
    lengths = text.stops - starts
    found[:-1] = (breaks[:-1] >= int(Break.PARAGRAPH)) & (breaks[1:] == int(Break.PARAGRAPH))
    found[:-1] &= (lengths[:-1] <= _LONGEST_HEADING) & (lengths[:-1] < lengths[1:])
    for index in np.flatnonzero(found).tolist():
        below = starts[index + 1]
        document = corpus.documents[corpus.document_of(below)]
        gap = document.text[corpus.token_end[below - 1] : corpus.token_start[below]]
        # In a transcript it is only a short turn.
        found[index] = not document.turns and _FULL_STOPS.isdisjoint(gap)
    return found
