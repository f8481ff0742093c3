"""What a chunk is made of: tokens, and the punctuation between them. ICU draws the lines."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np
from icu4py.breakers import CharacterBreaker, WordBreaker

from rtm._core.arrays import Ints, number_distinct
from rtm.text import japanese
from rtm.text.breaks import Break
from rtm.text.chunks import Chunks, decode
from rtm.text.forms import normalise
from rtm.text.settings import Preparation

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


def split_pieces(chunks: Chunks, preparation: Preparation, sightings: japanese.Sightings) -> Pieces:
    """Split all the distinct chunks in one pass. Forms are numbered by first appearance.

    What the Japanese analyser finds is added to `sightings`.
    """
    units, language = preparation.units, str(preparation.language)
    ids, distinct = number_distinct(_split(decode(chunks.spelled), preparation, sightings))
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


def _split(lines: str, preparation: Preparation, sightings: japanese.Sightings) -> list[str]:
    if preparation.units == "symbols":
        return re.findall("[^\n]+|\n", lines)
    if preparation.units == "characters":
        return list(CharacterBreaker(lines, "en"))
    if preparation.is_analysed:
        japanese.require_analyser()
        return [piece for chunk in lines.split() for piece in (*_analysed(chunk, sightings), "\n")]
    pieces = _by_icu(lines)
    if preparation.already_spaced:
        return _whole_runs(pieces)
    is_basic = preparation.language == "ja" and preparation.japanese != "first"
    return japanese.join_katakana(pieces) if is_basic else pieces


def _analysed(chunk: str, sightings: japanese.Sightings) -> Iterable[str]:
    return japanese.analyse(chunk, sightings) if japanese.SCRIPT.search(chunk) else _by_icu(chunk)


def _by_icu(text: str) -> list[str]:
    # ICU picks its dictionaries by script, whatever the locale. Pieces are taken as strings, since
    # its offsets count UTF-16 units.
    return list(WordBreaker(text, "en"))


def _whole_runs(pieces: list[str]) -> list[str]:
    joined: list[str] = []
    for is_word, run in groupby(pieces, lambda piece: bool(_LETTER_OR_DIGIT.search(piece))):
        parts = list(run)
        joined += ["".join(parts)] if is_word else parts
    return joined
