"""Searching the characters of a text, for scripts without spaces and for signs such as %."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints, starts_of
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.matches import NO_MATCHES, Matches

UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf"  # Thai, Lao, Khmer...
    "\u3005-\u3007\u3040-\u312f\u31f0-\u31ff\uff66-\uff9f"  # Kana and Bopomofo.
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese characters.
)
"""For a character class: scripts in which a reader sees no edge between words."""

_BETWEEN_TEXTS = "\0"
_INVISIBLE = "[\u00ad\u200b\u2060\ufeff]*"
# What can stand inside a sentence, as it is once folded.
_PUNCTUATION = r"[\s\u200b、,・:;()「」『』《》〈〉【】“”‘’\"'—―〜~-]"
_ANY_LETTERS = rf"[\w{UNSPACED}]{{0,20}}?"
# Folding takes が apart into か and a mark.
_NO_MARK_FOLLOWS = "(?![\u0300-\u036f\u3099\u309a])"


class _FoldedText(NamedTuple):
    """All documents as one folded string. Other offsets are into the same string unfolded."""

    text: str
    folded_knots: Ints
    knots: Ints
    """Equal places in the two strings, around each character whose length folding changes."""
    document_starts: Ints
    token_starts: Ints
    token_ends: Ints


def is_unspaced(term: str) -> bool:
    return bool(re.search(f"[{UNSPACED}]", term))


def find_substring(corpus: Corpus, term: str, across_punctuation: bool = False) -> Matches:
    """Capitals and the width of characters do not matter, and a line may wrap anywhere."""
    folded, term = _folded_text(corpus), _fold(term).replace(_BETWEEN_TEXTS, " ")
    if across_punctuation:
        term, between = re.sub(_PUNCTUATION, "", term), _PUNCTUATION + "{0,3}"
    elif corpus.preparation is None or corpus.preparation.already_spaced:
        between = rf"{_INVISIBLE}\s?"
    else:
        between = rf"{_INVISIBLE}(?:\r?\n)?"
    if not term.strip("* "):
        return NO_MATCHES
    spans = [found.span() for found in re.finditer(_expression(term.strip(), between), folded.text)]
    places = np.interp(np.reshape(spans, (-1, 2)), folded.folded_knots, folded.knots)
    starts, ends = np.floor(places[:, 0]).astype(np.int64), np.ceil(places[:, 1]).astype(np.int64)
    documents = np.searchsorted(folded.document_starts, starts, "right") - 1
    origins = folded.document_starts[documents]
    firsts = np.searchsorted(folded.token_ends, starts, "right")
    stops = np.searchsorted(folded.token_starts, ends)
    return Matches(documents, starts - origins, ends - origins, firsts, stops)


def _expression(term: str, between: str) -> str:
    first, *others = (
        r"\s*".join(between.join(map(re.escape, run)) for run in piece.split())
        for piece in re.split(r"\*+", term.strip("* "))
    )
    # An atomic group is never tried again, so many stars do not make a slow search.
    expression = first + "".join(rf"(?>\s?{_ANY_LETTERS}\s?{piece})" for piece in others)
    if others:
        # The text may hold the stars themselves.
        expression += "|" + r"\s*".join(map(re.escape, term.split()))
    # 1月 is not in 11月.
    before, after = "(?<![0-9])" * term[0].isdigit(), "(?![0-9])" * term[-1].isdigit()
    return f"{before}(?:{expression}){after}{_NO_MARK_FOLLOWS}"


def _fold(text: str) -> str:
    """Each character's result has the same length whatever stands around it."""
    return unicodedata.normalize("NFKD", text).lower()


@remembered
def _folded_text(corpus: Corpus) -> _FoldedText:
    text = _BETWEEN_TEXTS.join(document.text for document in corpus.documents)
    growing = "".join(character for character in set(text) if len(_fold(character)) > 1)
    found = list(re.finditer(f"[{re.escape(growing)}]", text)) if growing else []
    places = np.array([one.start() for one in found], np.int64)
    growth = starts_of([len(_fold(one[0])) - 1 for one in found])
    knots = np.concatenate([[0], np.add.outer(places, [0, 1]).ravel(), [len(text)]])
    starts = starts_of([len(document.text) + 1 for document in corpus.documents])
    origins = np.repeat(starts[:-1], np.diff(corpus.document_starts))
    return _FoldedText(
        _fold(text),
        knots + np.repeat(growth, 2),
        knots,
        starts,
        origins + corpus.token_start,
        origins + corpus.token_end,
    )
