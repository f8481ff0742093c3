"""Where sentences and paragraphs end."""

import numpy as np
import sentencex

from rtm._core.arrays import Ints
from rtm.text.breaks import Break
from rtm.text.chunks import Chunks

# The lengths, in characters, at which editors and printers wrap lines.
_WRAPPED = (30, 130)
_WINDOW = 3000


def line_breaks(chunks: Chunks, units: str) -> Ints:
    """The `Break` that the white space before each chunk makes.

    A blank line ends a paragraph. So does the end of a line too long to have been wrapped, and the
    end of a short one, such as a heading or an item in a list, ends a sentence.
    """
    space = Break.CLAUSE if units == "characters" else Break.NONE
    breaks = np.full(len(chunks.ids), space, np.uint8)
    firsts = np.flatnonzero(chunks.line_ends)
    lengths = np.diff(chunks.starts[firsts], prepend=0)
    if units == "words":
        # A line that goes on in lower case continues its sentence, however narrow the column.
        distinct = chunks.distinct
        goes_on = [distinct[chunk][0].islower() for chunk in chunks.ids[firsts].tolist()]
        breaks[firsts[(lengths < _WRAPPED[0]) & ~np.array(goes_on, np.bool_)]] = Break.SENTENCE
        breaks[firsts[lengths > _WRAPPED[1]]] = Break.PARAGRAPH
    else:
        breaks[firsts] = Break.SENTENCE
    breaks[firsts[chunks.line_ends[firsts] > 1]] = Break.PARAGRAPH
    return breaks


def sentence_starts(text: str, language: str) -> Ints:
    """The character offset of each sentence.

    sentencex takes time quadratic in a paragraph's length, and one stray quotation mark hides every
    sentence up to the next, so it is given a window at a time.
    """
    starts: list[int] = []
    at = 0
    while at < len(text):
        stop = text.rfind("\n\n", at + 1, at + _WINDOW)
        window = text[at : stop if stop > 0 else at + _WINDOW]
        found = [
            at + each["start_index"] for each in sentencex.get_sentence_boundaries(language, window)
        ]
        # Whether a window starts a sentence is known already.
        starts += found[1:]
        # A window that ends inside a paragraph may end inside a sentence, which is then read again.
        ends_paragraph = stop > 0 or at + _WINDOW >= len(text)
        at = at + len(window) if ends_paragraph or len(found) < 2 else max(found[-1], at + 1)
    return np.array(starts, np.int32)
