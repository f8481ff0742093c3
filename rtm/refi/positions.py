"""How programs count the positions of a selection.

The standard counts code points from 0. NVivo for Windows counts UTF-16 units, so an emoji is two,
and ATLAS.ti counts CR LF as one. Nothing in a file says which, so the selections themselves are
asked: rightly counted, they start with their own names and do not cut words in two.
"""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints, starts_of

_NAME_COMPARED = 20
_MOST_ASKED = 2000
_CONVINCING_SHARE, _CONVINCING_LEAD = 0.85, 2
_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")


class Counting(NamedTuple):
    is_utf16: bool = False
    line_end: int = 0
    """How many positions a line's end takes. With 0, as many as it has characters."""
    includes_end: bool = False
    """Whether the end position is the last character, rather than the one after it."""


class Selection(NamedTuple):
    start: int
    end: int
    name: str = ""


def usual_for(origin: str) -> Counting:
    program = origin.lower()
    if "nvivo" in program:
        return Counting(is_utf16=True)
    return Counting(line_end=1 if "atlas" in program or "qualcoder" in program else 0)


def plain(written: str) -> str:
    """With LF line ends, and without the second byte order mark that QualCoder may leave."""
    return written.replace("\r\n", "\n").replace("\r", "\n").lstrip(_BOM)


def positions_of(written: str, counting: Counting) -> Ints:
    """The position that is counted for each offset of `plain(written)`, and for its end."""
    line_ends = counting.line_end or list(map(len, _LINE_END.findall(written)))
    marks = len(written) - len(written.lstrip(_BOM))
    return marks + _counted(plain(written), counting.is_utf16, line_ends)


def as_nvivo_counts(text: str) -> Ints:
    """The position of each offset, once every line ends in CR LF."""
    return _counted(text, True, 2)


def _counted(text: str, is_utf16: bool, line_ends: int | list[int]) -> Ints:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    widths = np.where(is_utf16 & (points > 0xFFFF), 2, 1)
    widths[points == ord("\n")] = line_ends
    return starts_of(widths)


def spans_of(positions: Ints, selections: Sequence[Selection], counting: Counting) -> Ints:
    """Each selection's start and stop as offsets, which stay within the text."""
    counted = np.array([(each.start, each.end + counting.includes_end) for each in selections])
    return np.searchsorted(positions, counted).clip(max=len(positions) - 1)


def likeliest(sources: Sequence[tuple[str, Sequence[Selection]]], usual: Counting) -> Counting:
    """The program's usual counting, unless another fits its selections clearly better."""
    stride = sum(len(selections) for _, selections in sources) // _MOST_ASKED + 1
    coded = [(text, selections) for text, selections in sources if selections]
    asked = [(text, own[::stride]) for text, own in coded[:: len(coded) // _MOST_ASKED + 1]]
    n_edges = 2 * sum(len(selections) for _, selections in asked)
    usual_names, usual_edges = _fit(asked, usual)
    if usual_edges == n_edges and not any(each.name for _, own in asked for each in own):
        return usual
    others = (Counting(*each) for each in product((False, True), (0, 1, 2), (False, True)))
    fits = {counting: _fit(asked, counting) for counting in others}
    best = max(fits, key=fits.__getitem__)
    names, edges = fits[best]
    is_clear = edges >= max(_CONVINCING_SHARE * n_edges, usual_edges + _CONVINCING_LEAD)
    return best if names > usual_names or is_clear else usual


def is_opening(name: str, passage: str) -> bool:
    """Whether a selection's name is only its first words."""
    opening = "".join(name.split())[:_NAME_COMPARED].rstrip(".…")
    return bool(opening) and "".join(passage[: 10 * _NAME_COMPARED].split()).startswith(opening)


def _fit(sources: Sequence[tuple[str, Sequence[Selection]]], counting: Counting) -> tuple[int, int]:
    """How many selections start with their names, and how many of their ends cut no word."""
    names = edges = 0
    for written, selections in sources:
        text, positions = plain(written), positions_of(written, counting)
        spans = spans_of(positions, selections, counting).tolist()
        for selection, (start, stop) in zip(selections, spans, strict=True):
            if selection.end + counting.includes_end <= positions[-1]:
                names += is_opening(selection.name, text[start:stop])
                edges += sum(not _is_within_word(text, at) for at in (start, stop))
    return names, edges


def _is_within_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()
