"""The mean shift model, straight from its definition.

A context is a function (words, start, t) -> p(words[t] | the segment began at start).
"""

from itertools import product
from math import lgamma

import numpy as np
from scipy.special import logsumexp


def log_polya(alpha, words):
    """Equation 11 for one component."""
    counts = np.bincount(np.array(words, int), minlength=len(alpha))
    value = lgamma(sum(alpha)) - lgamma(sum(alpha) + len(words))
    return value + sum(lgamma(a + n) - lgamma(a) for a, n in zip(alpha, counts, strict=True))


def log_mixture(weights, alphas, words):
    return logsumexp([log_polya(alpha, words) for alpha in alphas], b=weights)


def known(words):
    return [word for word in words if word >= 0]


def mixture_context(weights, alphas):
    def predict(words, start, t):
        before, after = known(words[start:t]), known(words[start : t + 1])
        return np.exp(log_mixture(weights, alphas, after) - log_mixture(weights, alphas, before))

    return predict


def lda_context(alpha, topic_word):
    def predict(words, start, t):
        if words[t] < 0:
            return 1.0
        counts = np.array(alpha, float)
        for word in known(words[start:t]):
            counts += counts * topic_word[:, word] / (counts @ topic_word[:, word])
        return counts @ topic_word[:, words[t]] / counts.sum()

    return predict


def remembering_context(weights, alphas):
    """A mixture with a memory of the whole text."""
    weights, alphas = np.array(weights), np.array(alphas)
    totals = alphas.sum(axis=1)
    precision = weights @ totals

    def predict(words, start, stop):
        if words[stop] < 0:
            return 1.0
        expected = current = segment = weights
        explained, chances = 25.0, 50.0
        for t, word in enumerate(words[: stop + 1]):
            if t == start:
                segment = expected
            if word < 0:
                continue
            past, own, recent = known(words[:t]), known(words[start:t]), known(words[:t][-200:])
            counts = np.maximum(
                np.bincount(np.array(past, int), minlength=alphas.shape[1]) - 0.6, 0
            )
            pseudo = precision * explained / chances * counts / (counts.sum() + 700)
            urns = alphas + pseudo
            if t >= start:
                segment = 0.98 * segment / segment.sum() + 0.02 * expected
                segment = segment * (urns[:, word] + own.count(word)) / (urns.sum(1) + len(own))
            current = (0.98 * current + 0.02 * expected) * urns[:, word] / urns.sum(1)
            current = current / current.sum()
            expected = expected + (current - expected) / (len(past) + 150)
            chances += pseudo.sum() / (precision + len(recent) + pseudo.sum()) * chances / explained
            explained += pseudo[word] / (weights @ urns[:, word] + recent.count(word))
        return segment.sum()

    return predict


def enumerate_paths(context, words, prior, allowed):
    """Every segmentation, as a row of 0s and 1s, and its joint probability with the words.

    `prior(changes, chances)` is the probability of one way to place that many changes.
    """
    size = len(words)
    table = {(s, t): context(words, s, t) for t in range(size) for s in range(t + 1)}
    options = [(0, 1) if t and allowed[t] else (0,) for t in range(size)]
    paths = np.array(list(product(*options)))
    joint = np.array([prior(path.sum(), sum(allowed[1:size])) for path in paths], float)
    for index, path in enumerate(paths):
        start = 0
        for t in range(size):
            start = t if path[t] else start
            joint[index] *= table[start, t]
    return paths, joint


def by_enumeration(context, words, prior, allowed):
    """Log predictive, filtered and smoothed probabilities."""
    evidence, change = [1.0], []
    for stop in range(1, len(words) + 1):
        paths, joint = enumerate_paths(context, words[:stop], prior, allowed)
        evidence.append(joint.sum())
        change.append(joint @ paths[:, -1] / joint.sum())
    return np.diff(np.log(evidence)), np.array(change), joint @ paths / joint.sum()


def by_segments(weights, alphas, words, rate):
    """For longer texts, in logarithms: log likelihood, smoothed probabilities and best cuts."""
    size = len(words)
    segment = np.full((size + 1, size + 1), -np.inf)
    for start in range(size):
        seen, joint = np.zeros(alphas.shape[1]), np.log(weights)
        for t in range(start, size):
            joint = joint + np.log(
                (alphas[:, words[t]] + seen[words[t]]) / (alphas.sum(1) + t - start)
            )
            seen[words[t]] += 1
            prior = (t - start) * np.log1p(-rate) + (np.log(rate) if start else 0)
            segment[start, t + 1] = np.logaddexp.reduce(joint) + prior
    ahead, behind, best = np.zeros((3, size + 1))
    back = np.zeros(size + 1, int)
    for t in range(1, size + 1):
        ahead[t] = np.logaddexp.reduce(ahead[:t] + segment[:t, t])
        behind[size - t] = np.logaddexp.reduce((behind + segment[size - t])[size - t + 1 :])
        back[t] = np.argmax(best[:t] + segment[:t, t])
        best[t] = best[back[t]] + segment[back[t], t]
    cuts = [back[size]]
    while cuts[0]:
        cuts.insert(0, back[cuts[0]])
    smoothed = np.exp(ahead + behind - ahead[size])[:size]
    smoothed[0] = 0
    return ahead[size], smoothed, cuts[1:]


def draw_text(rng, weights, alphas, rate, size):
    """Equation 1: words, and whether the context changed before each."""
    changed = rng.random(size) < rate
    changed[0] = False
    words = []
    for length in np.diff([0, *np.flatnonzero(changed), size]):
        theta = rng.dirichlet(alphas[rng.choice(len(weights), p=weights)])
        words.extend(rng.choice(len(theta), length, p=theta))
    return np.array(words), changed
