"""How far sentences share their words: across each place, and over a whole text."""

from typing import NamedTuple

import numpy as np

from filters.segmentation.places import Sentences
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel

# Sentences this close are neighbours; ones this many content words apart are distant.
_NEAR = 2
_FAR = (100, 500)


class Cohesion(NamedTuple):
    """Means of the tf-idf cosine of pairs of sentences, one for each sentence."""

    back: Floats
    """Of this sentence with earlier ones."""
    ahead: Floats
    """Of this sentence with later ones."""
    across: Floats
    """Of the earlier ones with this and later ones."""


def cohesion(text: Sentences, *reaches: float) -> list[Cohesion]:
    """For each reach, a pair with g sentences between them has the weight exp(−g / reach)."""
    n_words, n_sentences = len(text.counts), len(text.starts) - 1
    weights, holders = np.zeros(len(text.words)), np.zeros(n_words)
    _mark_first_uses(text.words, text.starts, np.full(n_words, -1), weights, holders)
    weights *= np.log(text.per_word(text.lengths + 1) / holders)[text.words]
    sentence = np.arange(n_sentences).repeat(text.starts[1:] - text.starts[:-1])
    weights /= np.sqrt(np.bincount(sentence, weights * weights))[sentence]
    results = []
    for reach in reaches:
        decay = np.exp(-np.arange(text.lengths.max(initial=0) + 1) / reach)
        means = np.zeros((3, n_sentences))
        _link(text.words, weights, sentence, decay, np.zeros((2, n_words)), means[0], 1)
        _link(text.words, weights, sentence, decay, np.zeros((2, n_words)), means[1], -1)
        _average(text.documents, decay.cumsum() - decay, means)
        results.append(Cohesion(*means))
    return results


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


@kernel
def _link(
    words: Ints, weights: Floats, sentence: Ints, decay: Floats, work: Floats, out: Floats, way: int
) -> None:
    """Sum each sentence's cosines with those already passed, from a fading total per word."""
    total, latest = work[0], work[1]
    for step in range(len(words)):
        t = step if way > 0 else len(words) - 1 - step
        word = words[t]
        if weights[t] > 0.0:
            if total[word] > 0.0:
                gap = abs(sentence[t] - int(latest[word]))
                out[sentence[t]] += weights[t] * total[word] * decay[gap - 1]
                total[word] *= decay[gap]
            total[word] += weights[t]
            latest[word] = sentence[t]


@kernel
def _average(documents: Ints, reached: Floats, means: Floats) -> None:
    """A pair crosses every place between its sentences. `reached[n]` sums n sentences' weights."""
    for document in range(len(documents) - 1):
        first, stop = documents[document], documents[document + 1]
        crossing = pairs = 0.0
        for sentence in range(first, stop):
            before, after = reached[sentence - first], reached[stop - 1 - sentence]
            if sentence > first:
                means[2, sentence] = max(crossing, 0.0) / pairs
            crossing += means[1, sentence] - means[0, sentence]
            pairs += after - before
            means[0, sentence] /= max(before, 1.0)
            means[1, sentence] /= max(after, 1.0)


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
