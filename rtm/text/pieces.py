"""What a chunk is made of: tokens, and the punctuation between them. ICU draws the lines."""

import re
import unicodedata
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np
from icu4py.breakers import CharacterBreaker, WordBreaker

from rtm.arrays import Ints
from rtm.corpus import Break, number_distinct
from rtm.text.forms import normalise

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_HYPHENS = frozenset("-‐‑")
# Apostrophes ("workers' rights"), and characters that take no room.
_SILENT = frozenset("'’\n\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")


class Pieces(NamedTuple):
    forms: list[str]
    starts: Ints
    """Rows of each chunk."""
    rows: Ints
    """(form or -1, length, break) for each piece."""


def split_pieces(chunks: list[str], units: str, language: str, already_spaced: bool) -> Pieces:
    """Split all chunks in one pass of ICU. Each chunk's last piece is a line end."""
    pieces = _split("\n".join([*chunks, ""]), units, already_spaced)
    ids, distinct = number_distinct(pieces)
    if units == "words":
        tokens = [
            piece.isalnum() or _LETTER_OR_DIGIT.search(piece) is not None for piece in distinct
        ]
        wordings = normalise(list(compress(distinct, tokens)), language)
    else:
        tokens = [piece != "\n" for piece in distinct]
        wordings = [unicodedata.normalize("NFC", piece) for piece in compress(distinct, tokens)]
    form_ids, forms = number_distinct(wordings)
    is_token = np.array(tokens, np.bool_)
    table = np.zeros((len(distinct), 3), np.int32)
    table[:, 0] = -1
    table[is_token, 0] = form_ids
    table[:, 1] = np.fromiter(map(len, distinct), np.int32, len(distinct))
    is_hyphen, is_end = np.zeros((2, len(distinct)), np.bool_)
    for index in np.flatnonzero(~is_token).tolist():
        table[index, 2] = distinct[index] not in _SILENT and int(Break.CLAUSE)
        is_hyphen[index], is_end[index] = distinct[index] in _HYPHENS, distinct[index] == "\n"
    rows = table[ids]
    # A hyphen between two words joins them. Anywhere else it is a dash.
    hyphens = np.flatnonzero(is_hyphen[ids])
    rows[hyphens[(rows[hyphens - 1, 0] >= 0) & (rows[hyphens + 1, 0] >= 0)], 2] = Break.NONE
    return Pieces(forms, np.append(0, np.flatnonzero(is_end[ids]) + 1), rows)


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
