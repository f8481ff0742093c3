"""Where sentences and paragraphs end."""

import numpy as np
import sentencex

from rtm.arrays import Ints
from rtm.corpus import Break
from rtm.text.chunks import Chunks

# The lengths, in characters, at which editors and printers wrap lines.
_WRAPPED = (30, 130)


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
        goes_on = [chunks.distinct[chunk][0].islower() for chunk in chunks.ids[firsts].tolist()]
        breaks[firsts[(lengths < _WRAPPED[0]) & ~np.array(goes_on, np.bool_)]] = Break.SENTENCE
        breaks[firsts[lengths > _WRAPPED[1]]] = Break.PARAGRAPH
    else:
        breaks[firsts] = Break.SENTENCE
    breaks[firsts[chunks.line_ends[firsts] > 1]] = Break.PARAGRAPH
    return breaks


def sentence_starts(text: str, language: str) -> Ints:
    """The character offset of each sentence."""
    found = sentencex.get_sentence_boundaries(language, text)
    return np.array([sentence["start_index"] for sentence in found], np.int32)
