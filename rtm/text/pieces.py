"""What a chunk is made of: tokens, and the punctuation between them. ICU draws the lines."""

import re
import unicodedata
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np
from icu4py.breakers import CharacterBreaker, WordBreaker

from rtm._core.arrays import Ints, number_distinct
from rtm.text.breaks import Break
from rtm.text.chunks import Chunks, decode
from rtm.text.forms import normalise

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_TOKEN, _PUNCTUATION, _HYPHEN, _SILENT, _CHUNK_END = range(5)
_KINDS = {
    "\n": _CHUNK_END,
    **dict.fromkeys("-‐‑", _HYPHEN),
    # Apostrophes ("workers' rights"), and characters that take no room.
    **dict.fromkeys("'’\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", _SILENT),
}


class Pieces(NamedTuple):
    forms: list[str]
    starts: Ints
    """Rows of each chunk."""
    rows: Ints
    """(form or -1, length, break) for each piece."""


def split_pieces(chunks: Chunks, units: str, language: str, already_spaced: bool) -> Pieces:
    """Split all the distinct chunks in one pass. Forms are numbered by first appearance."""
    ids, distinct = number_distinct(_split(decode(chunks.spelled), units, already_spaced))
    kind_of = _word_kind if units == "words" else _unit_kind
    kinds = np.fromiter(map(kind_of, distinct), np.int32, len(distinct))
    wordings = list(compress(distinct, (kinds == _TOKEN).tolist()))
    if units == "words":
        wordings = normalise(wordings, language)
    else:
        wordings = [unicodedata.normalize("NFC", wording) for wording in wordings]
    form_ids = np.full(len(distinct), -1, np.int32)
    form_ids[kinds == _TOKEN], forms = number_distinct(wordings)
    lengths = np.fromiter(map(len, distinct), np.int32, len(distinct))
    rows = np.column_stack((form_ids[ids], lengths[ids], _breaks(kinds[ids])))
    is_end = kinds[ids] == _CHUNK_END
    starts = np.append(0, np.cumsum(~is_end)[is_end])
    return Pieces(forms, starts, rows[~is_end])


def _breaks(kinds: Ints) -> Ints:
    """Punctuation ends a clause. So does a hyphen, unless it joins two words."""
    is_token = kinds == _TOKEN
    joins = np.roll(is_token, 1) & np.roll(is_token, -1)
    is_break = (kinds == _PUNCTUATION) | ((kinds == _HYPHEN) & ~joins)
    return np.where(is_break, Break.CLAUSE, Break.NONE).astype(np.int32)


def _word_kind(piece: str) -> int:
    if piece.isalnum() or _LETTER_OR_DIGIT.search(piece):
        return _TOKEN
    return _KINDS.get(piece, _PUNCTUATION)


def _unit_kind(piece: str) -> int:
    return _CHUNK_END if piece == "\n" else _TOKEN


def _split(lines: str, units: str, already_spaced: bool) -> list[str]:
    if units == "symbols":
        return re.findall("[^\n]+|\n", lines)
    if units == "characters":
        return list(CharacterBreaker(lines, "en"))
    # ICU picks its dictionaries by script, whatever the locale. Pieces are taken as strings, since
    # its offsets count UTF-16 units.
    pieces = list(WordBreaker(lines, "en"))
    if not already_spaced:
        return pieces
    joined: list[str] = []
    for is_word, run in groupby(pieces, lambda piece: bool(_LETTER_OR_DIGIT.search(piece))):
        parts = list(run)
        joined += ["".join(parts)] if is_word else parts
    return joined
