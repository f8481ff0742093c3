"""What a chunk is made of: tokens, and the punctuation between them. ICU draws the lines."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

import numpy as np
from icu4py.breakers import CharacterBreaker, WordBreaker

from rtm._core.arrays import Ints
from rtm._core.kernel import kernel
from rtm.corpus import Break, number_distinct
from rtm.text.chunks import SEPARATOR, Chunks, decode
from rtm.text.forms import normalise

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_A, _Z, _COMMA, _FULL_STOP = b"az,."
_LOWER_CASE = 0x20  # The bit that sets an ASCII letter in lower case.
_CLAUSE = int(Break.CLAUSE)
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
    """ICU splits, in one pass, the chunks that are not *plain*, which most are.

    A plain chunk is one word of ASCII letters, perhaps with a comma or a full stop after it.
    """
    plain, others = np.empty((2, len(chunks.spelled)), np.uint32)
    shapes = np.zeros((chunks.n_distinct, 2), np.int32)
    n_plain, n_others = _sort_out(chunks.spelled, units == "words", plain, others, shapes)
    ids, distinct = number_distinct(_split(decode(others[:n_others]), units, already_spaced))
    kinds = list(map(_word_kind if units == "words" else _unit_kind, distinct))
    wordings = [piece for piece, kind in zip(distinct, kinds, strict=True) if kind == _TOKEN]
    if units == "words":
        wordings = normalise(wordings, language)
    else:
        wordings = [unicodedata.normalize("NFC", wording) for wording in wordings]
    form_ids, forms = number_distinct(wordings + decode(plain[:n_plain]).split())
    table = np.zeros((len(distinct), 3), np.int32)
    table[:, 0], table[:, 1] = kinds, list(map(len, distinct))
    table[table[:, 0] == _TOKEN, 2] = form_ids[: len(wordings)]
    rows = np.zeros((len(ids) + 2 * (len(form_ids) - len(wordings)), 3), np.int32)
    starts = np.zeros(len(shapes) + 1, np.int64)
    _lay_out(shapes, form_ids[len(wordings) :], ids, table, starts, rows)
    rows = rows[: starts[-1]]
    rank, order = np.full((2, len(forms)), -1, np.int32)
    _number_in_order(rows, rank, order)
    return Pieces(np.fromiter(forms, object, len(forms))[order].tolist(), starts, rows)


def _word_kind(piece: str) -> int:
    if piece.isalnum() or _LETTER_OR_DIGIT.search(piece):
        return _TOKEN
    return _KINDS.get(piece, _PUNCTUATION)


def _unit_kind(piece: str) -> int:
    return _CHUNK_END if piece == "\n" else _TOKEN


@kernel
def _sort_out(
    spelled: Ints, has_words: bool, plain: Ints, others: Ints, shapes: Ints
) -> tuple[int, int]:
    """Copy each plain chunk's word, in lower case, and each other chunk. Count the codes copied.

    A row of `shapes` is a plain chunk's letters and marks, and stays 0 for the others.
    """
    at = n_plain = n_others = 0
    for chunk in range(len(shapes)):
        letters = 0
        while has_words and _A <= (spelled[at + letters] | _LOWER_CASE) <= _Z:
            plain[n_plain + letters] = spelled[at + letters] | _LOWER_CASE
            letters += 1
        marks = int(spelled[at + letters] == _COMMA or spelled[at + letters] == _FULL_STOP)
        if letters and spelled[at + letters + marks] == SEPARATOR:
            shapes[chunk, 0], shapes[chunk, 1] = letters, marks
            plain[n_plain + letters] = SEPARATOR
            n_plain += letters + 1
            at += letters + marks + 1
        else:
            while True:
                others[n_others] = spelled[at]
                n_others += 1
                at += 1
                if spelled[at - 1] == SEPARATOR:
                    break
    return n_plain, n_others


@kernel
def _lay_out(
    shapes: Ints, plain_forms: Ints, ids: Ints, table: Ints, starts: Ints, rows: Ints
) -> None:
    """`ids` are ICU's pieces, as rows of `table`: (kind, length, form)."""
    row = at = n_plain = 0
    for chunk in range(len(shapes)):
        if shapes[chunk, 0]:
            rows[row, 0], rows[row, 1] = plain_forms[n_plain], shapes[chunk, 0]
            n_plain += 1
            row += 1
            if shapes[chunk, 1]:
                rows[row, 0], rows[row, 1], rows[row, 2] = -1, 1, _CLAUSE
                row += 1
        else:
            before = _CHUNK_END
            while table[ids[at], 0] != _CHUNK_END:
                kind, after = table[ids[at], 0], table[ids[at + 1], 0]
                rows[row, 0] = table[ids[at], 2] if kind == _TOKEN else -1
                rows[row, 1] = table[ids[at], 1]
                # A hyphen between two words joins them. Anywhere else it is a dash.
                is_dash = kind == _HYPHEN and (before != _TOKEN or after != _TOKEN)
                if is_dash or kind == _PUNCTUATION:
                    rows[row, 2] = _CLAUSE
                before = kind
                row += 1
                at += 1
            at += 1
        starts[chunk + 1] = row


@kernel
def _number_in_order(rows: Ints, rank: Ints, order: Ints) -> None:
    """Renumber the forms by first appearance. `order` gets their old numbers."""
    count = 0
    for row in range(len(rows)):
        form = rows[row, 0]
        if form >= 0:
            if rank[form] < 0:
                rank[form], order[count] = count, form
                count += 1
            rows[row, 0] = rank[form]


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
