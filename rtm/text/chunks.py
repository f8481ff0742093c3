"""The per-character work of tokenising, done once in kernels.

A *chunk* is a run of characters between white space. No word crosses white space, and two million
words hold only some 70,000 distinct chunks, so ICU needs to look at only those.
"""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints
from rtm._core.kernel import kernel

SEPARATOR = ord("\n")
_SPACE, _LINE_END = 1, 2
_KINDS = np.zeros(0x3002, np.uint8)
_KINDS[[code for code in range(len(_KINDS)) if chr(code).isspace()]] = _SPACE
_KINDS[[ord(end) for end in "\n\r\v\f\x85\u2028\u2029"]] = _LINE_END


class Chunks(NamedTuple):
    spelled: Ints
    """The code points of the distinct chunks, with a `SEPARATOR` after each."""
    n_distinct: int
    ids: Ints
    starts: Ints
    line_ends: Ints
    """Line ends in the white space before each chunk: 0, 1, or 2 for any more."""

    @property
    def distinct(self) -> list[str]:
        return decode(self.spelled).split()


def decode(codes: Ints) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def split_chunks(text: str) -> Chunks:
    """`text.split()`, with offsets, and with equal chunks numbered alike."""
    # The added space ends the last chunk, which spares the kernel a special case.
    codes = np.frombuffer(f"{text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    # Pages of memory that the kernel does not reach cost nothing.
    most = len(codes) // 2 + 1
    ids, starts, first, lengths = np.empty((4, most), np.int32)
    line_ends = np.empty(most, np.uint8)
    spelled = np.empty(len(codes), np.uint32)
    slots = min(1 << most.bit_length() + 1, 1 << 18)
    while True:
        table = np.zeros(slots, np.uint64)
        count, n_distinct, size = _scan(
            codes, _KINDS, table, ids, starts, line_ends, first, lengths, spelled
        )
        if count >= 0:
            break
        slots *= 8
    return Chunks(spelled[:size], n_distinct, ids[:count], starts[:count], line_ends[:count])


@kernel
def _scan(
    codes: Ints,
    kinds: Ints,
    table: Ints,
    ids: Ints,
    starts: Ints,
    line_ends: Ints,
    first: Ints,
    lengths: Ints,
    spelled: Ints,
) -> tuple[int, int, int]:
    """Count chunks, distinct chunks and their codes, or return -1 once the table is half full.

    An entry of the table holds 32 bits of a chunk's hash above its id + 1.
    """
    mask, last_kind, half = len(table) - 1, len(kinds) - 1, np.uint64(32)
    count = n_distinct = size = ends = at = 0
    while at < len(codes):
        kind = kinds[min(codes[at], last_kind)]
        if kind:
            if kind == _LINE_END and not (codes[at] == 13 and codes[at + 1] == 10):
                ends += 1
            at += 1
            continue
        start, hashed = at, np.uint64(0)
        while not kinds[min(codes[at], last_kind)]:
            hashed = (hashed + codes[at] + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
            hashed ^= hashed >> half
            at += 1
        tag = hashed >> half
        slot, found = np.int64(tag) & mask, -1
        while table[slot]:
            if table[slot] >> half == tag:
                other = int(np.int64(table[slot] & np.uint64(0xFFFFFFFF))) - 1
                if lengths[other] == at - start:
                    same = 0
                    while same < at - start and codes[first[other] + same] == codes[start + same]:
                        same += 1
                    if same == at - start:
                        found = other
                        break
            slot = (slot + 1) & mask
        if found < 0:
            if 2 * n_distinct > mask:
                return -1, 0, 0
            found = n_distinct
            n_distinct += 1
            first[found], lengths[found] = start, at - start
            table[slot] = tag << half | np.uint64(n_distinct)
            for index in range(start, at + 1):
                spelled[size] = codes[index]
                size += 1
            spelled[size - 1] = SEPARATOR
        ids[count], starts[count], line_ends[count] = found, start, min(ends, 2)
        count += 1
        ends = 0
    return count, n_distinct, size


@kernel
def spread(
    chunk_ids: Ints,
    chunk_starts: Ints,
    chunk_breaks: Ints,
    piece_starts: Ints,
    pieces: Ints,
    token_form: Ints,
    token_start: Ints,
    token_end: Ints,
    token_break: Ints,
) -> None:
    """Write each chunk's tokens from the pieces of its distinct chunk.

    A row of `pieces` is (form, length, break). Punctuation has the form -1, and passes its break on
    to the next token.
    """
    token = pending = 0
    for chunk in range(len(chunk_ids)):
        pending = max(pending, chunk_breaks[chunk])
        at = chunk_starts[chunk]
        for piece in range(piece_starts[chunk_ids[chunk]], piece_starts[chunk_ids[chunk] + 1]):
            pending = max(pending, pieces[piece, 2])
            if pieces[piece, 0] >= 0:
                token_form[token], token_break[token] = pieces[piece, 0], pending
                token_start[token], token_end[token] = at, at + pieces[piece, 1]
                token += 1
                pending = 0
            at += pieces[piece, 1]
