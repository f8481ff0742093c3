"""Sum over every way of cutting a text into segments of whole sentences.

This is the mean shift model with a plain Dirichlet context (slides, equations 2-4), but with any
distribution of segment lengths in place of the geometric one that a fixed rate ρ gives. A
segmentation's log weight is a sum over its segments, so one pass forward and one back give the
probability of a change before each sentence.

A *band* holds one value per segment: `band[e, n]` is for the n + 1 sentences that end with e.
"""

import math

import numpy as np

from filters.segmentation.places import Sentences
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel, vector_kernel

LONGEST = 128
"""The most sentences in a segment of the lattice, which keeps time and memory linear."""


def empty_band(text: Sentences) -> Floats:
    longest = min(text.lengths.max(initial=1), LONGEST)
    return np.zeros((len(text.starts) - 1, longest), np.float32)


def add_urn(band: Floats, text: Sentences, alpha: Floats, total: Floats, weight: Floats) -> None:
    """Add `weight` × log p(a segment's words) under a Pólya urn.

    `alpha` is per word id; `total`, Σα, and `weight` are per document. The factor Π α[word] is the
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
        weight,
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
    weight: Floats,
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
                band[last, last - start] += weight[document] * (gained - rising[size])


def change_probability(
    band: Floats, documents: Ints, cues: Floats, lengths: Floats
) -> tuple[Floats, Floats]:
    """p(a segment starts at each sentence | all words), and what that says of the lengths.

    `cues` is a log weight for starting at each sentence. Lengths are log-normal: `lengths` has, per
    document, the mean and the deviation of a log length and a shift of the first segment's mean.
    The second result has, per document, the expected Σ 1, Σ log length and Σ (log length)².
    """
    probability, moments = np.zeros(len(band) + 1), np.zeros((len(lengths), 3))
    log_length = np.log(np.arange(1.0, band.shape[1] + 1))
    work = np.zeros((3, band.shape[1]))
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
    prior, opening, row = work[0], work[1], work[2]
    for document in range(len(lengths)):
        first, stop = documents[document], documents[document + 1]
        mean, deviation, shift = lengths[document, 0], lengths[document, 1], lengths[document, 2]
        scale = math.log(deviation * math.sqrt(2 * math.pi))
        for n in range(min(stop - first, len(prior))):
            x = log_length[n]
            prior[n] = -0.5 * ((x - mean) / deviation) ** 2 - x - scale
            opening[n] = -0.5 * ((x - mean - shift) / deviation) ** 2 - x - scale

        # forward[s]: the log weight of all ways to reach a change before sentence s.
        # shares[e, n]: p(the segment has n + 1 sentences | it ends with e).
        forward[first] = 0.0
        for last in range(first, stop):
            width = min(last + 1 - first, len(prior))
            top = -math.inf
            for n in range(width):
                length = opening[n] if last - n == first else prior[n]
                row[n] = forward[last - n] + cues[last - n] + length + band[last, n]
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
