"""How far sentences share their words: across each place, and over a whole text."""

import math
from typing import NamedTuple

import numpy as np

from filters.segmentation.places import Sentences
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import kernel, vector_kernel

# Sentences this close are neighbours; ones this many content words apart are distant.
_NEAR = 2
_FAR = (100, 500)
_SHUFFLES = 40
# After this many shuffles, a text that is this many deviations ahead of them needs no more.
_FIRST_SHUFFLES, _BEYOND_DOUBT = 8, 12.0
# Sentences further apart than this add next to nothing to the test of order.
_ORDER_DECAY = np.exp(-np.arange(24) / 2.0)
_VECTOR_REACH = 8


class Uses(NamedTuple):
    """Which sentences use which words. A word's second use in a sentence does not count."""

    counted: Floats
    """Per token: 1, or 0 for a second use."""
    holders: Floats
    """Per word id: the sentences that use it."""
    weights: Floats
    """Per token: `counted` times the word's inverse sentence frequency."""

    @classmethod
    def of(cls, text: Sentences) -> "Uses":
        counted, holders = np.zeros(len(text.words)), np.zeros(len(text.counts))
        _mark_first_uses(text.words, text.starts, np.full(len(holders), -1), counted, holders)
        rarity = np.log(text.per_word(text.lengths + 1) / holders)
        return cls(counted, holders, counted * rarity[text.words])


@kernel
def _mark_first_uses(
    words: Ints, starts: Ints, latest: Ints, first_use: Floats, holders: Floats
) -> None:
    for sentence in range(len(starts) - 1):
        for t in range(starts[sentence], starts[sentence + 1]):
            if latest[words[t]] != sentence:
                latest[words[t]] = sentence
                first_use[t] = 1.0
                holders[words[t]] += 1.0


def likeness(text: Sentences, weights: Floats, time: Floats) -> Floats:
    """At each sentence, the cosine of the earlier sentences' words with its own and later ones'.

    Each sentence has a rising `time`, and fades by a factor of e for each unit from the place.
    """
    links, sides = np.zeros((2, len(time))), np.zeros((2, len(time)))
    for side, way in enumerate((1, -1)):
        work = np.zeros((2, len(text.counts)))
        _link(text.words, text.starts, weights, time, way, work, links[side])
    cosines = np.zeros(len(time))
    _cosines(text.documents, time, text.sum(weights * weights), links, sides, cosines)
    return cosines


@kernel
def _link(
    words: Ints, starts: Ints, weights: Floats, time: Floats, way: int, work: Floats, out: Floats
) -> None:
    """Sum each sentence's products with those already passed, from a fading total per word."""
    total, latest = work[0], work[1]
    for step in range(len(out)):
        sentence = step if way > 0 else len(out) - 1 - step
        for t in range(starts[sentence], starts[sentence + 1]):
            word = words[t]
            if weights[t] > 0.0:
                if total[word] > 0.0:
                    total[word] *= math.exp(-abs(time[sentence] - latest[word]))
                    out[sentence] += weights[t] * total[word]
                total[word] += weights[t]
                latest[word] = time[sentence]


@kernel
def _cosines(
    documents: Ints, time: Floats, own: Floats, links: Floats, sides: Floats, out: Floats
) -> None:
    """`sides` get the squared lengths of the fading sums up to each sentence, and from it on."""
    for document in range(len(documents) - 1):
        first, stop = documents[document], documents[document + 1]
        for s in range(stop - 1, first - 1, -1):
            sides[1, s] = own[s] + 2 * links[1, s]
            if s + 1 < stop:
                sides[1, s] += sides[1, s + 1] * math.exp(2 * (time[s] - time[s + 1]))
        crossing = 0.0  # A pair of sentences crosses every place between them.
        for s in range(first, stop):
            sides[0, s] = own[s] + 2 * links[0, s]
            if s > first:
                fade = math.exp(time[s - 1] - time[s])
                sides[0, s] += sides[0, s - 1] * fade * fade
                lengths = fade * math.sqrt(sides[0, s - 1] * sides[1, s])
                out[s] = min(max(crossing, 0.0) / lengths, 1.0) if lengths > 1e-6 else 0.0
            crossing += links[1, s] - links[0, s]


def vector_likeness(vectors: Floats, documents: Ints, time: Floats) -> Floats:
    """`likeness`, for a vector per sentence."""
    cosines, before = np.zeros(len(time)), np.zeros(vectors.shape[1], vectors.dtype)
    _vector_cosines(vectors, documents, time, before, vectors.copy(), cosines)
    return cosines


@vector_kernel
def _vector_cosines(
    vectors: Floats, documents: Ints, time: Floats, before: Floats, after: Floats, out: Floats
) -> None:
    for document in range(len(documents) - 1):
        first, stop = documents[document], documents[document + 1]
        for s in range(stop - 2, first - 1, -1):
            fade = math.exp(time[s] - time[s + 1])
            for i in range(len(before)):
                after[s, i] += fade * after[s + 1, i]
        for s in range(first + 1, stop):
            fade = math.exp(time[s - 2] - time[s - 1]) if s > first + 1 else 0.0
            product = left = right = 0.0
            for i in range(len(before)):
                before[i] = fade * before[i] + vectors[s - 1, i]
                product += before[i] * after[s, i]
                left += before[i] * before[i]
                right += after[s, i] * after[s, i]
            out[s] = product / math.sqrt(left * right + 1e-18)


def faded(values: Bools | Ints | Floats, time: Floats, documents: Ints) -> Floats:
    """Two rows: the fading sum of the values before each sentence, and of those from it on."""
    sums = np.zeros((2, len(time)))
    _fade(values.astype(np.float64), time, documents, sums)
    return sums


@kernel
def _fade(values: Floats, time: Floats, documents: Ints, sums: Floats) -> None:
    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1] - 1
        sums[1, last] = values[last]
        for s in range(first, last):
            sums[0, s + 1] = (sums[0, s] + values[s]) * math.exp(time[s] - time[s + 1])
        for s in range(last - 1, first - 1, -1):
            sums[1, s] = values[s] + sums[1, s + 1] * math.exp(time[s] - time[s + 1])


def orderliness(text: Sentences) -> Floats:
    """Per document, how much more its neighbouring sentences share than in shuffled copies of it.

    In standard deviations of the copies: about 0 for a shuffled text, and 3 to 40 for a real one.
    """
    weights = Uses.of(text).weights
    weights /= np.sqrt(text.sum(weights * weights)).repeat(np.diff(text.starts))
    scores, order = np.zeros(len(text.lengths)), np.arange(len(text.starts) - 1)
    # No two uses of a word are near each other until the clock in `_nearness` starts at 0.
    work = np.zeros(len(text.counts)), np.full(len(text.counts), -len(_ORDER_DECAY))
    _orderliness(text.words, text.starts, text.documents, weights, order, *work, scores)
    return scores


def vector_orderliness(vectors: Floats) -> float:
    """`orderliness` for one document's vectors, which are about their own mean.

    Here shuffling needs no trial: the products of all pairs give its mean and its deviation.
    """
    if (n := len(vectors)) < 4:
        return 0.0
    own = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)
    square = vectors @ vectors.T if n < vectors.shape[1] else vectors.T @ vectors
    mean = (np.square(vectors.sum(axis=0), dtype=np.float64).sum() - own.sum()) / (n * (n - 1))
    variance = (np.square(square, dtype=np.float64).sum() - own @ own) / (n * (n - 1)) - mean**2
    gaps = np.arange(1, min(n, _VECTOR_REACH))
    sums = np.array([np.vdot(vectors[gap:], vectors[:-gap]) for gap in gaps])
    weights, pairs = _ORDER_DECAY[gaps], n - gaps
    spread = weights**2 @ pairs - (weights @ pairs) ** 2 / (n * (n - 1) / 2)
    return float(weights @ (sums - mean * pairs) / math.sqrt(max(variance, 0) * spread + 1e-6))


@kernel
def _orderliness(
    words: Ints,
    starts: Ints,
    documents: Ints,
    weights: Floats,
    order: Ints,
    total: Floats,
    latest: Ints,
    out: Floats,
) -> None:
    for document in range(len(out)):
        own = order[documents[document] : documents[document + 1]]
        actual = _nearness(words, starts, weights, own, 0, total, latest)
        mean = squares = 0.0
        state = 1  # Every document gets the same draws, wherever it stands in the corpus.
        for count in range(1, _SHUFFLES + 1):
            for i in range(len(own) - 1, 0, -1):
                state = state * 48271 % 2147483647
                j = state % (i + 1)
                own[i], own[j] = own[j], own[i]
            clock = count * (len(own) + len(_ORDER_DECAY))
            excess = _nearness(words, starts, weights, own, clock, total, latest) - mean
            mean += excess / count
            squares += excess * excess * (count - 1) / count
            out[document] = (actual - mean) / math.sqrt(squares / max(count - 1, 1) + 1e-6)
            if count >= _FIRST_SHUFFLES and out[document] > _BEYOND_DOUBT:
                break


@kernel
def _nearness(
    words: Ints, starts: Ints, weights: Floats, order: Ints, clock: int, total: Floats, latest: Ints
) -> float:
    """The sum of the cosines of pairs of sentences in this order, fading with their distance."""
    result = 0.0
    for sentence in order:
        for t in range(starts[sentence], starts[sentence + 1]):
            if weights[t] > 0.0:
                word, gap = words[t], clock - latest[words[t]]
                faded = total[word] * _ORDER_DECAY[gap] if gap < len(_ORDER_DECAY) else 0.0
                result += weights[t] * faded
                total[word], latest[word] = faded + weights[t], clock
        clock += 1
    return result


def relatedness(text: Sentences) -> Floats:
    """Per document, how often distant sentences share a word, against neighbouring ones.

    About 0.1 for unrelated passages set end to end, and 0.3 to 0.8 for a text on one subject.
    """
    ratios = np.ones(len(text.documents) - 1)
    holders = np.empty(len(text.words), np.int64)
    slots = text.slots
    _relatedness(text.words, text.starts, text.documents, slots, slots.copy(), holders, ratios)
    return ratios


@kernel
def _relatedness(
    words: Ints, starts: Ints, documents: Ints, slots: Ints, ends: Ints, holders: Ints, out: Floats
) -> None:
    for document in range(len(out)):
        first, stop = documents[document], documents[document + 1]
        least = min(_FAR[0], (starts[stop] - starts[first]) / 4)
        # One match is imagined on each side, for texts too short to have any.
        near_matches = far_matches = near_pairs = far_pairs = 1.0
        oldest = newest = first
        for sentence in range(first, stop):
            while starts[sentence] - starts[oldest] > _FAR[1]:
                oldest += 1
            while starts[sentence] - starts[newest] > least:
                newest += 1
            for t in range(starts[sentence], starts[sentence + 1]):
                word = words[t]
                if ends[word] > slots[word] and holders[ends[word] - 1] == sentence:
                    continue
                for slot in range(ends[word] - 1, slots[word] - 1, -1):
                    near_matches += sentence - holders[slot] <= _NEAR
                    if holders[slot] < oldest:
                        break
                    far_matches += holders[slot] < newest
                holders[ends[word]] = sentence
                ends[word] += 1
            size = starts[sentence + 1] - starts[sentence]
            near_pairs += size * (starts[sentence] - starts[max(sentence - _NEAR, first)])
            far_pairs += size * (starts[newest] - starts[oldest])
        out[document] = (far_matches / far_pairs) / (near_matches / near_pairs)
