"""The words as the segmenter reads them.

A word used twice is the best evidence of a segment, so the segmenter keeps the rare words that the
topic models cut, and it always stems. It obeys the corpus's stop list and exclusions.
"""

from itertools import count
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from filters.segmentation.openers import roles_of
from rtm._core.arrays import Bools, Ints
from rtm.corpus import Corpus
from rtm.text import Fate, token_fates
from rtm.text.forms import which
from rtm.text.words import are_numbers

UNREAD = -1
# Numbers are told apart only by their length, which separates years from small counts.
_LONGEST_NUMBER = 4
_FAMILY_LETTERS = 6
_UNREAD_FATES = (
    Fate.EXCLUDED_WORD,
    Fate.EXCLUDED_PHRASE,
    Fate.EXCLUDED_SPEAKER,
    Fate.SPEAKER_LABEL,
)


class Stems(NamedTuple):
    of_token: Ints
    """The stem of each token, or `UNREAD`."""
    is_content: Bools
    """Per stem; the rest are function words and numbers. The last entry is for `UNREAD`."""
    counts: Ints
    families: Ints
    """Per stem. Those that begin alike, as "economi" and "economist" do, share a family."""
    roles: Ints
    """Per form: what it says at the start of a sentence."""
    talk: Ints
    """The tokens that are filler or spoken names, which tell no subject."""

    def content(self, first: int, stop: int) -> Ints:
        """The content words among these tokens, as tokens."""
        return first + np.flatnonzero(self.is_content[self.of_token[first:stop]])

    def telling(self, first: int, stop: int) -> Ints:
        """The `content` that is not `talk`."""
        talk = self.talk[slice(*self.talk.searchsorted((first, stop)))]
        return np.setdiff1d(self.content(first, stop), talk, assume_unique=True)

    def function(self, first: int, stop: int) -> Ints:
        """The function words and numbers among these tokens, as tokens."""
        stems = self.of_token[first:stop]
        return first + np.flatnonzero(~self.is_content[stems] & (stems != UNREAD))


_known: WeakKeyDictionary[Corpus, Stems] = WeakKeyDictionary()


def stems_of(corpus: Corpus) -> Stems:
    """Worked out once for each corpus."""
    if corpus not in _known:
        _known[corpus] = _read(corpus)
    return _known[corpus]


def _read(corpus: Corpus) -> Stems:
    preparation = corpus.preparation
    talk: Ints = np.zeros(0, np.int64)
    if preparation is None:
        of_token, is_stop = corpus.token_form, np.zeros(len(corpus.forms), np.bool_)
        families: Ints = np.arange(len(is_stop))
    else:
        way = corpus.rules.lexicon.merging
        if way == "none":
            way = "lemmas" if preparation.is_analysed else "stems"
        words = corpus.rules.group(corpus.forms, way)
        of_form, is_stop = words.of_form, words.is_stop
        is_word = which(str.isalpha, words.keys)
        families = _families(words.keys, is_word)
        if preparation.units == "words":
            unsure = np.flatnonzero(~is_word[of_form])
            numbers = unsure[are_numbers([words.spellings[form] for form in unsure.tolist()])]
            for form in numbers.tolist():
                of_form[form] = len(is_stop) + min(len(corpus.forms[form]), _LONGEST_NUMBER) - 1
            is_stop = np.append(is_stop, np.ones(_LONGEST_NUMBER, np.bool_))
        of_token = of_form[corpus.token_form]
        excludes = preparation.excluded_words or preparation.excluded_phrases
        has_talk = preparation.filler == "everywhere"
        if excludes or has_talk or any(document.turns for document in corpus.documents):
            fates = token_fates(corpus)
            of_token[np.isin(fates, _UNREAD_FATES)] = UNREAD
            talk = np.flatnonzero(np.isin(fates, (Fate.SPOKEN_NAME, Fate.FILLER)))
    counts = np.bincount(of_token + 1, minlength=len(is_stop) + 1)[1:]
    return Stems(of_token, np.append(~is_stop, False), counts, families, roles_of(corpus), talk)


def _families(keys: list[str], is_word: Bools) -> Ints:
    """Each is numbered by its first stem. A stem that is not all letters stands alone."""
    firsts: dict[str, int] = {}
    beginnings = map(itemgetter(slice(_FAMILY_LETTERS)), keys)
    first = np.fromiter(map(firsts.setdefault, beginnings, count()), np.int32, len(keys))
    return np.where(is_word, first, np.arange(len(keys), 2 * len(keys)))
