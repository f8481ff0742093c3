"""Which of a corpus's forms one typed word stands for."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rtm._core.arrays import Bools
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.substrings import UNSPACED

ANY_LETTERS = "\ua7fe"
"""Stands for a `*` while a search is cut into words. It is a letter, though of no living script."""

# Accents, the vowel points of Hebrew and Arabic, and the stroke that stretches Arabic words.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": "'"}
_SIGNS = r"[!-/:-@\[-`{-~·“”‘’]"
# Signs between digits belong to the number, and "won't" does not hold "won". A term has spaces.
_BETWEEN_PARTS = re.compile(rf"(?!(?<=\d)[.,]\d|(?<=n)'t$){_SIGNS}|[ {UNSPACED}]")


def same_word(corpus: Corpus, word: str) -> Bools:
    """The forms that the models count as this word, or that fit it if it holds `ANY_LETTERS`."""
    words = corpus.words
    if ANY_LETTERS in word:
        return _fitting(_forms(corpus), word) | _fitting(_spellings(corpus), word)
    found = np.zeros(len(corpus.forms), np.bool_)
    if word in corpus.form_index:
        found[corpus.form_index[word]] = True
    if corpus.preparation is not None:
        typed = corpus.rules.group([word])
        # "état" finds "l'état", but "l'état" finds only itself.
        if typed.spellings == [word] and typed.keys[0] in _key_index(corpus):
            found |= words.of_form == _key_index(corpus)[typed.keys[0]]
    return found


def similar_words(corpus: Corpus, word: str) -> Bools:
    """`same_word`, and forms that differ in accents or signs, or that hold it as America's does."""
    found, plain = same_word(corpus, word), _plain(word)
    if ANY_LETTERS in word:
        return found | _fitting(_plain_forms(corpus), plain)
    found[_forms_by_variant(corpus).get(plain, [])] = True
    if plain in corpus.form_index:
        found[corpus.form_index[plain]] = True
    return found


def _plain(text: str) -> str:
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    for letter, plain in _PLAIN_LETTERS.items():
        text = text.replace(letter, plain)
    return unicodedata.normalize("NFC", text)


def _fitting(forms: pa.Array, pattern: str) -> Bools:
    # Arrow's regular expressions never backtrack, so no pattern is slow.
    pieces = re.split(f"{ANY_LETTERS}+", pattern)
    expression = ".*".join("".join(f"\\x{{{ord(c):x}}}" for c in piece) for piece in pieces)
    return compute.match_substring_regex(forms, f"^{expression}$").to_numpy(zero_copy_only=False)


@remembered
def _forms_by_variant(corpus: Corpus) -> dict[str, list[int]]:
    """Forms under their plain spelling, under that without its signs, and under each part."""
    found = defaultdict(list)
    for index, form in enumerate(corpus.forms):
        if not (form.isascii() and form.isalpha() and form.islower()):
            plain = _plain(form)
            for variant in {plain, _without_signs(plain), *_BETWEEN_PARTS.split(plain)} - {""}:
                found[variant].append(index)
    return found


def _without_signs(form: str) -> str:
    """U.S is US and 1,000 is 1000, but 3.5 is not 35."""
    return re.sub(rf"(?!(?<=\d)[.,]\d(?!\d\d)){_SIGNS}", "", form)


@remembered
def _key_index(corpus: Corpus) -> dict[str, int]:
    keys = corpus.words.keys
    return corpus.form_index if keys is corpus.forms else {key: i for i, key in enumerate(keys)}


@remembered
def _forms(corpus: Corpus) -> pa.Array:
    return pa.array(corpus.forms, pa.string())


@remembered
def _spellings(corpus: Corpus) -> pa.Array:
    return pa.array(corpus.words.spellings, pa.string())


@remembered
def _plain_forms(corpus: Corpus) -> pa.Array:
    plain = [form.lower() if form.isascii() else _plain(form) for form in corpus.forms]
    return pa.array(plain, pa.string())
