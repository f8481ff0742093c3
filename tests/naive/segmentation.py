"""Segmentation by enumeration, and TextTiling by counting each block afresh."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
from scipy.stats import multivariate_normal


def urn(words, alpha, total):
    """log p(words) under a Pólya urn."""
    seen = Counter()
    result = 0.0
    for n, word in enumerate(words):
        result += math.log((alpha[word] + seen[word]) / (total + n))
        seen[word] += 1
    return result


def gaussian(vectors, spread):
    """log p(vectors), which share a mean that is drawn with this variance."""
    covariance = np.eye(len(vectors)) + spread
    return sum(multivariate_normal.logpdf(column, cov=covariance) for column in vectors.T)


def posterior(n, log_likelihood, cues, mean, deviation, longest):
    """p(change before each sentence), and the expected Σ 1, Σ log length and Σ (log length)²."""
    probability, moments, norm = np.zeros(n), np.zeros(3), 0.0
    for count in range(n):
        for cuts in combinations(range(1, n), count):
            spans = list(pairwise([0, *cuts, n]))
            if any(stop - start > longest for start, stop in spans):
                continue
            mass = 1.0
            for start, stop in spans:
                z = (math.log(stop - start) - mean) / deviation
                mass *= math.exp(-z * z / 2) / ((stop - start) * deviation * math.sqrt(2 * math.pi))
                mass *= math.exp(log_likelihood(start, stop) + cues[start])
            norm += mass
            probability[list(cuts)] += mass
            moments += mass * sum(math.log(b - a) ** np.arange(3) for a, b in spans)
    return probability / norm, moments / norm


def tf_idf(sentences, size):
    """A row for each sentence."""
    rows = np.array([[word in s for word in range(size)] for s in sentences]).reshape(-1, size)
    return rows * np.log((len(rows) + 1) / np.maximum(rows.sum(axis=0), 1))


def faded(rows, time, at):
    """The sums of the rows before `at` and from it on, each fading with its time from there."""
    weighted = (rows.T * np.exp(-np.abs(time - time[at]))).T
    return weighted[:at].sum(axis=0), weighted[at:].sum(axis=0)


def likeness(rows, time):
    sides = [faded(rows, time, at) for at in range(len(rows))]
    return [cosine(dict(enumerate(left)), dict(enumerate(right))) for left, right in sides]


def orderliness(sentences, size, rng, shuffles=400):
    rows = tf_idf(sentences, size)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    gaps = np.subtract.outer(range(len(rows)), range(len(rows)))
    weights = np.exp(-np.abs(gaps) / 2) * (gaps > 0)
    orders = [rows, *(rng.permutation(rows) for _ in range(shuffles))]
    actual, *others = ((order @ order.T * weights).sum() for order in orders)
    return (actual - np.mean(others)) / np.std(others)


def parting(sentences):
    """The links within each split's first side, against every other choice of that side."""
    n, places = len(sentences), np.arange(len(sentences))
    pairs = list(combinations(places, 2))
    shared = np.sqrt([len(set(sentences[a]) & set(sentences[b])) for a, b in pairs])
    ends = np.array([np.isin(places, pair) for pair in pairs], float)
    excess = shared - ends @ np.linalg.lstsq(ends, shared, rcond=None)[0]
    scores = [0.0]
    for size in range(2, n - 1):
        sums = [excess[ends[:, side].sum(axis=1) == 2].sum() for side in combinations(places, size)]
        scores.append((sums[0] - np.mean(sums)) / (np.std(sums) + 1e-6))
    return max(scores)


def cosine(first, second):
    product = sum(value * second.get(word, 0) for word, value in first.items())
    return product and product / math.hypot(*first.values()) / math.hypot(*second.values())


def relatedness(sentences, near=2, far=(100, 500)):
    starts = np.cumsum([0, *map(len, sentences)])
    least = min(far[0], starts[-1] / 4)

    def rate(is_counted):
        pairs = [
            (sentences[a], sentences[b])
            for a, b in combinations(range(len(sentences)), 2)
            if is_counted(a, b)
        ]
        matches = sum(len(set(a) & set(b)) for a, b in pairs)
        return (1 + matches) / (1 + sum(len(a) * len(b) for a, b in pairs))

    return rate(lambda a, b: least < starts[b] - starts[a] <= far[1]) / rate(
        lambda a, b: b - a <= near
    )


def ward(parts, count):
    """The indices of the inner edges that remain, joining the cheapest neighbours first."""
    size = 1 + max(word for part in parts for word in part)
    points = [np.sqrt(np.bincount(part, minlength=size) / len(part)) for part in parts]

    def scatter(start, stop):
        own, weights = np.array(points[start:stop]), [len(part) for part in parts[start:stop]]
        return np.dot(weights, ((own - np.average(own, 0, weights)) ** 2).sum(axis=1))

    edges = list(range(len(parts) + 1))
    while len(edges) - 2 > count:
        triples = zip(edges, edges[1:], edges[2:], strict=False)
        edges.remove(
            min((scatter(a, c) - scatter(a, b) - scatter(b, c), b) for a, b, c in triples)[1]
        )
    return [edge - 1 for edge in edges[1:-1]]


def text_tiling(words, width, block):
    """Each gap's smoothed score and depth."""
    raw = [
        cosine(
            Counter(words[max(gap - block * width, 0) : gap]),
            Counter(words[gap : gap + block * width]),
        )
        for gap in range(width, len(words), width)
    ]
    last = len(raw) - 1
    scores = [(raw[max(i - 1, 0)] + raw[i] + raw[min(i + 1, last)]) / 3 for i in range(len(raw))]

    def peak(i, way):
        while 0 <= i + way <= last and scores[i + way] >= scores[i] - 1e-12:
            i += way
        return scores[i]

    return scores, [peak(i, -1) + peak(i, 1) - 2 * score for i, score in enumerate(scores)]


def most_matches(truth, found, tolerance):
    """The size of the largest one-to-one matching, by trying all."""
    if not truth:
        return 0
    first, *rest = truth
    options = [
        1 + most_matches(rest, [other for other in found if other != cut], tolerance)
        for cut in found
        if abs(cut - first) <= tolerance
    ]
    return max([most_matches(rest, found, tolerance), *options])
