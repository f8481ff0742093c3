"""Each subject's context, trained on its segments, and the words that they predict.

This is the mean shift model with one difference: after a change, the new context's subject depends
on the last. A *history* is a start of the current segment with a subject, and the filter follows
the likeliest.

    HM-DM    p(y | h, k) = (α[k, y] + n(y)) / (Σα[k] + |h|)           slides, equation 12
    HM-LDA   p(y | h, k) = Σ_m p(y | m) (α[k, m] + n_m) / (Σα[k] + |h|)   equations 14 and 15
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from filters.hidden_markov.labelling import NO_SUBJECT, SubjectSegments
from filters.segmentation.places import find_places
from rtm._core import lanes
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import kernel
from rtm.corpus import Corpus
from rtm.mixture.expectation import Assignment
from rtm.mixture.fitting import maximise
from rtm.mixture.means import smoothed_means
from rtm.mixture.passages import Passages

HISTORIES = 200
_DISCOUNT = 0.6
_MEMORY_SPANS = (15.0, 100.0)
_FIRST_RECALL, _FIRST_USUAL, _PRIOR_WORDS = 0.02, 0.1, 15.0


class Contexts(NamedTuple):
    first: Floats
    transitions: Floats
    rate: float
    """The chance of a change at a sentence."""
    alphas: Floats
    """(K, V) for urns, or (K, M) for topics."""
    word_topics: Floats
    """(V, M): p(word | topic). It is (0, 0) for urns."""


def fit_urns(found: SubjectSegments, size: int) -> Floats:
    """α, (K, V), by the mixture's M step with the segments as its passages."""
    corpus = found.segmentations.corpus
    passages = Passages.cut_at(corpus, np.searchsorted(corpus.content.tokens, found.edges))
    passages = passages.select(np.flatnonzero(found.subjects != NO_SUBJECT))
    assignment = Assignment.of(passages, found.subjects[found.subjects != NO_SUBJECT])
    assignment.fresh[:] = passages.repeats == 0
    draws = lanes.table(len(corpus.vocabulary), size, np.float32)
    again = np.flatnonzero(passages.repeats)
    words, repeats = passages.words[again], passages.repeats[again]
    owners = assignment.owner[np.searchsorted(passages.starts, again, "right") - 1]
    urns = maximise(passages, assignment, draws, size)
    for _ in range(3):
        # Less the segment's own first use, or every repeat would look like a fresh draw.
        means = np.maximum(draws[words, owners] - 1, 0) / (urns.totals[owners] + 1)
        alphas = urns.precisions[owners] * (0.8 * means + 0.2 * urns.corpus_mean[words])
        assignment.fresh[again] = alphas / (alphas + repeats)
        urns = maximise(passages, assignment, draws, size)
    # Smoothing samples the words by their ids, which depend on the order of the documents.
    order = alphabetical(corpus)
    means = smoothed_means(draws[order, :size], urns.totals, urns.corpus_mean[order])
    return means[:, np.argsort(order)] * urns.precisions[:, None]


def alphabetical(corpus: Corpus) -> Ints:
    """The word ids, in the order of their spellings."""
    return np.array(sorted(range(len(corpus.vocabulary)), key=corpus.vocabulary.__getitem__))


def fit_topics(found: SubjectSegments, size: int, seed: int) -> tuple[Floats, Floats]:
    """α, (K, M), and p(word | topic), (M, V), from an LDA with the segments as its passages."""
    from rtm.topics import LDA

    corpus = found.segmentations.corpus
    worded = corpus.select(np.diff(corpus.document_starts) > 0)
    starts = np.searchsorted(found.edges, worded.document_starts)
    segmented = replace(worded, passage_starts=found.edges, document_passages=starts)
    lda = LDA(max(2 * size, 2), n_starts=1, seed=seed).fit(segmented)
    mixes = np.asarray(lda.passage_topic_, np.float64)
    alphas = np.tile(lda.alpha_.astype(np.float64), (size, 1))
    for subject in np.flatnonzero(np.bincount(found.subjects + 1, minlength=size + 1)[1:] > 1):
        own = mixes[found.subjects == subject]
        mean = (own.sum(axis=0) + mixes.mean(axis=0)) / (len(own) + 1)
        # By moments: a Dirichlet's variance is mean (1 − mean) / (Σα + 1).
        precision = (mean * (1 - mean)).sum() / (own.var(axis=0, ddof=1).sum() + 1e-9) - 1
        alphas[subject] = np.clip(precision, 0.5, 100) * mean
    return alphas, np.asarray(lda.topic_word_, np.float64)


def sentence_starts(corpus: Corpus) -> Bools:
    """Per modelled word, whether it is the first since a place where a segment may start."""
    allowed = np.zeros(len(corpus.content.words) + 1, np.bool_)
    allowed[np.searchsorted(corpus.content.tokens, find_places(corpus, 0, corpus.n_tokens))] = True
    return allowed[:-1]


def predict(contexts: Contexts, words: Ints, allowed: Bools, most: int = HISTORIES) -> Floats:
    """p(each of a document's words | those before). Exact while there are `most` histories."""
    chances = np.zeros(len(words))
    order = np.argsort(words, kind="stable")
    previous = np.full(len(words), -1)
    is_again = np.diff(words[order]) == 0
    previous[order[1:][is_again]] = order[:-1][is_again]
    totals = contexts.alphas.sum(axis=1)
    _predict(contexts, totals, words.astype(np.int64), previous, allowed, most, chances)
    return chances


@kernel
def _predict(
    contexts: Contexts,
    totals: Floats,
    words: Ints,
    previous: Ints,
    allowed: Bools,
    most: int,
    chances: Floats,
) -> None:
    """Histories are kept oldest first. `mixes` holds each one's α + n over the topics."""
    size, n_topics = len(totals), contexts.word_topics.shape[1]
    weights, mixes = np.zeros(most + size), np.zeros((most + size, n_topics))
    starts, subjects = np.zeros(most + size, np.int64), np.zeros(most + size, np.int64)
    entering, n = contexts.first.copy(), 0
    for t, word in enumerate(words):
        if t and allowed[t]:
            entering[:] = 0.0
            for h in range(n):
                for k in range(size):
                    entering[k] += contexts.rate * weights[h] * contexts.transitions[subjects[h], k]
            least, kept = np.sort(weights[:n])[n - most - 1] if n > most else 0.0, 0
            for h in range(n):
                if weights[h] > least or (weights[h] == least > 0 and n - h + kept <= most):
                    weights[kept] = weights[h] * (1 - contexts.rate)
                    starts[kept], subjects[kept] = starts[h], subjects[h]
                    for m in range(n_topics):
                        mixes[kept, m] = mixes[h, m]
                    kept += 1
            n = kept
        if t == 0 or allowed[t]:
            for k in range(size):
                weights[n], starts[n], subjects[n] = entering[k], t, k
                for m in range(n_topics):
                    mixes[n, m] = contexts.alphas[k, m]
                n += 1
        before, after, use, count = 0.0, 0.0, previous[t], 0
        for h in range(n - 1, -1, -1):
            if n_topics:
                mass = 0.0
                for m in range(n_topics):
                    mass += mixes[h, m] * contexts.word_topics[word, m]
                for m in range(n_topics):
                    mixes[h, m] += mixes[h, m] * contexts.word_topics[word, m] / mass
            else:
                while use >= starts[h]:
                    use, count = previous[use], count + 1
                mass = contexts.alphas[subjects[h], word] + count
            before += weights[h]
            weights[h] *= mass / (totals[subjects[h]] + t - starts[h])
            after += weights[h]
        chances[t] = after / before
        for h in range(n):
            weights[h] /= after


def with_memory(words: Ints, chances: Floats, usual: Floats) -> Floats:
    """A word may also repeat an earlier one of its document, whatever the segment, or come with
    its `usual` chance in the collection.

    One memory holds all the words, less a discount, and the others fade. How much each is used
    is learned while reading.
    """
    distinct, numbered = np.unique(words, return_inverse=True)
    return _with_memory(numbered, chances, usual, len(distinct))


@kernel
def _with_memory(words: Ints, chances: Floats, usual: Floats, n_words: int) -> Floats:
    n_fading = len(_MEMORY_SPANS)
    counts, latest = np.zeros(n_words), np.zeros(n_words, np.int64)
    faded, totals, held = np.zeros((n_words, n_fading)), np.zeros(n_fading), 0.0
    uses, parts = np.full(n_fading + 3, _FIRST_RECALL * _PRIOR_WORDS), np.zeros(n_fading + 3)
    uses[-2], uses[-1] = _FIRST_USUAL * _PRIOR_WORDS, _PRIOR_WORDS
    mixed = chances.copy()
    for t, word in enumerate(words):
        for at, span in enumerate(_MEMORY_SPANS):
            faded[word, at] *= math.exp((latest[word] - t) / span)
            totals[at] *= math.exp(-1 / span)
        if t:
            for at in range(n_fading):
                parts[at] = uses[at] * faded[word, at] / totals[at]
            parts[-2] = uses[-2] * usual[t]
            parts[-3] = uses[-3] * max(counts[word] - _DISCOUNT, 0.0) / held
            parts[-1] = uses[-1] * chances[t]
            total = parts.sum()
            mixed[t] = total / uses.sum()
            for at in range(len(uses)):
                uses[at] += parts[at] / total
        held += 1.0 if counts[word] else 1 - _DISCOUNT
        counts[word], latest[word] = counts[word] + 1, t
        for at in range(n_fading):
            faded[word, at] += 1
            totals[at] += 1
    return mixed
