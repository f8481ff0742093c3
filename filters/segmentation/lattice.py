"""Sum over every way of cutting a text into segments of whole sentences.

This is the mean shift model with a plain Dirichlet context (slides, equations 2-4), but with any
distribution of segment lengths in place of the geometric one that a fixed rate ρ gives. A
segmentation's log weight is a sum over its segments, so one pass forward and one back give the
probability of a change before each sentence.

A *band* holds one value per segment: `band[e, n]` is for the n + 1 sentences that end with e.
"""

import math
from itertools import pairwise

import numpy as np

from filters.segmentation.places import Sentences
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel, vector_kernel

LONGEST = 128
"""The most sentences in a segment of the lattice, which keeps time and memory linear."""
# The expected lengths count for this many segments when they are learned from the text.
_PRIOR_SEGMENTS = 1.5


def empty_band(text: Sentences) -> Floats:
    longest = min(text.lengths.max(initial=1), LONGEST)
    return np.zeros((len(text.starts) - 1, longest), np.float32)


def add_urn(band: Floats, text: Sentences, alpha: Floats, total: Floats) -> None:
    """Add log p(a segment's words) under a Pólya urn.

    `alpha` is per word id; `total`, Σα, is per document. The factor Π α[word] is the
    same for every segmentation and is left out.
    """
    # Each word's α, α + 1, α + 2, ... in its slots.
    gains = np.log1p(
        1 / ((alpha - text.slots[:-1]).repeat(text.counts) + np.arange(len(text.words)))
    )
    _add_urn(
        band,
        text.words,
        text.starts,
        text.documents,
        text.slots,
        text.slots.copy(),
        np.empty(len(text.words), np.int64),
        gains,
        total,
        np.zeros(len(band)),
        np.zeros(text.sizes.max(initial=0) + 1),
    )


@kernel
def _add_urn(
    band: Floats,
    words: Ints,
    starts: Ints,
    documents: Ints,
    slots: Ints,
    ends: Ints,
    holders: Ints,
    gains: Floats,
    total: Floats,
    repeats: Floats,
    rising: Floats,
) -> None:
    """A word's jth latest use multiplies its probability by (α + j) / (α + j − 1).

    That gain goes to every segment that reaches back to the use, so it is booked once, in
    `repeats`, at the use's sentence. `rising[n]` is log Γ(Σα + n) / Γ(Σα).
    """
    for document in range(len(total)):
        first, stop = documents[document], documents[document + 1]
        for n in range(starts[stop] - starts[first]):
            rising[n + 1] = rising[n] + math.log(total[document] + n)
        for last in range(first, stop):
            earliest = max(first, last + 1 - band.shape[1])
            for t in range(starts[last], starts[last + 1]):
                slot, end = slots[words[t]], ends[words[t]]
                for j in range(end - slot):
                    if holders[end - 1 - j] < earliest:
                        break
                    repeats[holders[end - 1 - j]] += gains[slot + j]
                holders[end] = last
                ends[words[t]] += 1
            gained = 0.0
            for start in range(last, earliest - 1, -1):
                gained += repeats[start]
                size = starts[last + 1] - starts[start]
                band[last, last - start] += gained - rising[size]


def add_gaussian(band: Floats, vectors: Floats, documents: Ints, spread: float) -> None:
    """Add log p(a segment's vectors) under `filters.Gaussian`, against each one's standing alone.

    With n vectors that sum to S, that is (spread ‖S‖² / (1 + n spread) − d log(1 + n spread)) / 2,
    but for terms that every segmentation shares. `vectors` are in units of the noise.
    """
    for first, stop in pairwise(documents.tolist()):
        _add_gaussian(band[first:stop], vectors[first:stop], spread, np.zeros(stop - first))


@vector_kernel
def _add_gaussian(band: Floats, vectors: Floats, spread: float, squares: Floats) -> None:
    """`squares[s]` is ‖S‖² of the segment from sentence s to the latest."""
    for last in range(len(band)):
        gained = 0.0
        for n in range(min(last + 1, band.shape[1])):
            product = np.float32(0.0)
            for i in range(vectors.shape[1]):
                product += vectors[last, i] * vectors[last - n, i]
            gained += float(2 * product if n else product)
            squares[last - n] += gained
            width = 1 + (n + 1) * spread
            band[last, n] += (
                spread * squares[last - n] / width - vectors.shape[1] * math.log(width)
            ) / 2


def changes(
    band: Floats, documents: Ints, cues: Floats, log_lengths: Floats, learns_lengths: bool
) -> Floats:
    """`change_probability`, from each document's mean log length and a deviation of 1.

    With `learns_lengths`, both take one step of EM first.
    """
    lengths = np.column_stack((log_lengths, np.ones(len(log_lengths))))
    probability, moments = change_probability(band, documents, cues, lengths)
    if not learns_lengths:
        return probability
    count = moments[:, 0] + _PRIOR_SEGMENTS
    mean = (moments[:, 1] + _PRIOR_SEGMENTS * log_lengths) / count
    spread = moments[:, 2] - 2 * mean * moments[:, 1] + mean**2 * moments[:, 0]
    lengths = np.column_stack((mean, np.sqrt((spread + _PRIOR_SEGMENTS) / count)))
    return change_probability(band, documents, cues, lengths)[0]


def change_probability(
    band: Floats, documents: Ints, cues: Floats, lengths: Floats
) -> tuple[Floats, Floats]:
    """p(a segment starts at each sentence | all words), and what that says of the lengths.

    `cues` is a log weight for starting at each sentence. Lengths are log-normal: `lengths` has, per
    document, the mean and the deviation of a log length.
    The second result has, per document, the expected Σ 1, Σ log length and Σ (log length)².
    """
    probability, moments = np.zeros(len(band) + 1), np.zeros((len(lengths), 3))
    log_length = np.log(np.arange(1.0, band.shape[1] + 1))
    work = np.zeros((2, band.shape[1]))
    forward, shares = np.zeros(len(band) + 1), np.empty_like(band)
    _sum(band, documents, cues, lengths, log_length, work, forward, shares, probability, moments)
    return np.minimum(probability[:-1], 1), moments


@vector_kernel
def _sum(
    band: Floats,
    documents: Ints,
    cues: Floats,
    lengths: Floats,
    log_length: Floats,
    work: Floats,
    forward: Floats,
    shares: Floats,
    probability: Floats,
    moments: Floats,
) -> None:
    prior, row = work[0], work[1]
    for document in range(len(lengths)):
        first, stop = documents[document], documents[document + 1]
        mean, deviation = lengths[document, 0], lengths[document, 1]
        scale = math.log(deviation * math.sqrt(2 * math.pi))
        for n in range(min(stop - first, len(prior))):
            x = log_length[n]
            prior[n] = -0.5 * ((x - mean) / deviation) ** 2 - x - scale

        # forward[s]: the log weight of all ways to reach a change before sentence s.
        # shares[e, n]: p(the segment has n + 1 sentences | it ends with e).
        forward[first] = 0.0
        for last in range(first, stop):
            width = min(last + 1 - first, len(prior))
            top = -math.inf
            for n in range(width):
                row[n] = forward[last - n] + cues[last - n] + prior[n] + band[last, n]
                top = max(top, row[n])
            total = 0.0
            for n in range(width):
                row[n] = math.exp(row[n] - top) if row[n] > top - 30.0 else 0.0
                total += row[n]
            for n in range(width):
                shares[last, n] = row[n] / total
            forward[last + 1] = top + math.log(total)

        for last in range(stop - 1, first - 1, -1):
            ends_here = 1.0 if last == stop - 1 else probability[last + 1]
            for n in range(min(last + 1 - first, len(prior))):
                segment = ends_here * shares[last, n]
                if last - n > first:
                    probability[last - n] += segment
                moments[document, 0] += segment
                moments[document, 1] += segment * log_length[n]
                moments[document, 2] += segment * log_length[n] ** 2
