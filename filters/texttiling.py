"""TextTiling (Hearst 1997, Computational Linguistics 23(1), section 5), the usual baseline.

It cuts at the deepest valleys in the similarity of the blocks of words on either side of a gap.
Here it reads the product's own tokens and snaps to sentences, so it needs neither a particular
script nor paragraph breaks.
"""

import math
from dataclasses import dataclass

import numpy as np

from filters.segmentation.places import find_places
from filters.segmentation.stems import stems_of
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError

# Section 5.3: at least three token sequences lie between boundaries.
_APART = 3
_FEWEST_GAPS = 50


@dataclass(eq=False)
class Tiling:
    gaps: Ints
    """The corpus token after each gap between token sequences."""
    similarity: Floats
    """Each gap's score, smoothed."""
    depth: Floats
    """How far each gap lies below the nearest peak on each side, summed."""
    cutoff: float
    """The depth that a valley must pass."""
    edges: Ints
    """Segment i is the corpus tokens `edges[i]:edges[i + 1]`."""
    valleys: Ints
    """For each boundary, the index of the gap from which it moved to the start of a sentence."""


def text_tiling(
    corpus: Corpus,
    document: int = 0,
    width: int | None = None,
    block: int = 10,
    sentences: Ints | None = None,
) -> Tiling:
    """Compare `block` token sequences of `width` tokens on each side of every gap.

    `width` is Hearst's 20, or less for a short text. Boundaries move to the nearest of
    `sentences`, which are tokens; by default, to the nearest sentence that the corpus found.
    """
    require_corpus(corpus, "text_tiling")
    span, stems = corpus.tokens_of(document), stems_of(corpus)
    if width is None:
        width = min(max((span.stop - span.start) // _FEWEST_GAPS, 1), 20)
    if width < 1 or block < 1:
        raise InputError("TextTiling's width and block must be at least 1.")
    gaps = np.arange(span.start + width, span.stop, width)
    tokens = stems.content(span.start, span.stop)
    starts = np.searchsorted(tokens, np.concatenate(([span.start], gaps, [span.stop])))
    raw = np.zeros(len(gaps))
    counts = np.zeros((2, len(stems.counts)), np.int64)
    _compare_blocks(stems.of_token[tokens].astype(np.int64), starts, block, counts, raw)
    padded = np.concatenate((raw[:1], raw, raw[-1:]))
    similarity = (padded[:-2] + padded[1:-1] + padded[2:]) / 3
    left, right = _climb(similarity), _climb(similarity[::-1])[::-1]
    depth = left + right
    valleys = np.flatnonzero((left > 1e-9) & (right > 1e-9))
    cutoff = float(depth[valleys].mean() - depth[valleys].std() / 2) if len(valleys) else 0.0
    chosen = _keep_apart(valleys[depth[valleys] >= cutoff], depth)
    if sentences is None:
        sentences = find_places(corpus, span.start, span.stop)
    deepest_first = chosen[np.argsort(-depth[chosen], kind="stable")]
    cuts, causes = np.unique(nearest(sentences, gaps[deepest_first]), return_index=True)
    is_inner = cuts > span.start
    edges = np.concatenate(([span.start], cuts[is_inner], [span.stop]))
    return Tiling(gaps, similarity, depth, cutoff, edges, deepest_first[causes[is_inner]])


def nearest(places: Ints, tokens: Ints) -> Ints:
    """The nearest of the sorted `places` to each token."""
    return places[np.searchsorted((places[:-1] + places[1:]) / 2, tokens)]


@kernel
def _compare_blocks(words: Ints, starts: Ints, block: int, counts: Ints, out: Floats) -> None:
    """The cosine of the two blocks' word counts (section 5.2.1), kept up to date as they slide."""
    product = left = right = 0
    last = len(starts) - 1
    for gap in range(1 - block, last):
        # A sequence enters the right block, one crosses the gap, and one leaves the left block.
        for sequence, to_left, to_right in (
            (gap + block - 1, 0, 1),
            (gap - 1, 1, -1),
            (gap - block - 1, -1, 0),
        ):
            if 0 <= sequence < last:
                for t in range(starts[sequence], starts[sequence + 1]):
                    a, b = counts[0, words[t]], counts[1, words[t]]
                    product += (a + to_left) * (b + to_right) - a * b
                    left += (a + to_left) ** 2 - a * a
                    right += (b + to_right) ** 2 - b * b
                    counts[0, words[t]], counts[1, words[t]] = a + to_left, b + to_right
        if gap > 0 and product:
            out[gap - 1] = product / math.sqrt(left * right)


def _climb(scores: Floats) -> Floats:
    """The rise from each gap to the left, for as long as the scores do not fall (section 5.3)."""
    is_peak = np.diff(scores, prepend=-np.inf) > 1e-12
    return scores[np.maximum.accumulate(np.arange(len(scores)) * is_peak)] - scores


def _keep_apart(valleys: Ints, depth: Floats) -> Ints:
    taken = np.zeros(len(depth), np.bool_)
    for gap in valleys[np.argsort(-depth[valleys], kind="stable")].tolist():
        taken[gap] = not taken[max(gap - _APART, 0) : gap + _APART + 1].any()
    return np.flatnonzero(taken)
