"""The hidden Markov models of subjects, by listing every path."""

import math
from itertools import pairwise, product

import numpy as np


def paths(n, size, allowed):
    """Each is the subject at each position, and whether a segment starts there."""
    for starts in product(*([False, True] if allowed[t] else [False] for t in range(1, n))):
        starts = (True, *starts)
        for subjects in product(range(size), repeat=sum(starts)):
            yield [subjects[i - 1] for i in np.cumsum(starts)], starts


def chain(first, transitions, hazards, likelihood, cues, given):
    """`given` has None, True or False for a change before each unit."""
    n, size = likelihood.shape
    shares, change, moves, total = np.zeros((n, size)), np.zeros(n), np.zeros((size, size)), 0.0
    for subjects, starts in paths(n, size, [True] * n):
        weight, age = first[subjects[0]] * likelihood[0, subjects[0]], 0
        for t in range(1, n):
            usual = hazards[min(age, len(hazards) - 1)]
            odds = usual / (1 - usual) * math.exp(cues[t])
            hazard = odds / (1 + odds) if given[t] is None else float(given[t])
            move = transitions[subjects[t - 1], subjects[t]]
            if given[t]:
                move = move * (1 - 1 / size) + (subjects[t - 1] == subjects[t]) / size
            weight *= (hazard * move if starts[t] else 1 - hazard) * likelihood[t, subjects[t]]
            age = 0 if starts[t] else age + 1
        total += weight
        shares[range(n), subjects] += weight
        for t in np.flatnonzero(starts)[1:]:
            change[t] += weight
            moves[subjects[t - 1], subjects[t]] += weight
    return shares / total, change / total, moves / total, math.log(total)


def urn(words, alpha):
    return math.prod(
        (alpha[word] + words[:t].count(word)) / (alpha.sum() + t) for t, word in enumerate(words)
    )


def topic_mix(words, alpha, word_topics):
    chance, mix = 1.0, alpha.copy()
    for word in words:
        joint = mix * word_topics[word]
        chance *= joint.sum() / mix.sum()
        mix += joint / joint.sum()
    return chance


def likelihood(words, allowed, first, transitions, rate, segment):
    """`segment(words, subject)` is the probability of a segment's words."""
    total = 0.0
    for subjects, starts in paths(len(words), len(first), allowed):
        firsts = np.flatnonzero(starts).tolist()
        changes = len(firsts) - 1
        weight = first[subjects[0]] * rate**changes * (1 - rate) ** (sum(allowed[1:]) - changes)
        for start, stop in zip(firsts, [*firsts[1:], len(words)], strict=True):
            weight *= segment(words[start:stop], subjects[start])
            weight *= transitions[subjects[start - 1], subjects[start]] if start else 1
        total += weight
    return total


def log_lifts(bags, runs, shares, prior):
    """Each unit's sum, from counts made afresh without its run."""
    sums = np.zeros(shares.shape)
    for first, stop in pairwise(runs):
        others = np.r_[:first, stop : len(bags)]
        counts = bags[others].T @ shares[others]
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        sums[first:stop] = bags[first:stop] @ np.log((counts + prior) / (expected + prior))
    return sums


def with_memory(words, chances, usual, spans, discount, uses):
    mixed, uses = [chances[0]], np.array(uses, float)
    for t in range(1, len(words)):
        fading = [np.exp((np.arange(t) - t) / span) for span in spans]
        parts = [each[np.equal(words[:t], words[t])].sum() / each.sum() for each in fading]
        count = max(words[:t].count(words[t]) - discount, 0)
        joint = uses * [*parts, count / (t - discount * len(set(words[:t]))), usual[t], chances[t]]
        mixed.append(joint.sum() / uses.sum())
        uses += joint / joint.sum()
    return mixed
