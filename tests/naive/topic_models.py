"""LDA's and RTM's updates one word and one tree at a time, and scores from their definitions."""

from itertools import combinations, product

import numpy as np
from scipy.special import digamma, gammaln

from tests.naive.trees import unfold


def expectations(sequences, rules, theta, phi, left, right):
    """The log likelihood and the expected counts, by listing every assignment of every tree."""
    n_topics, n_words = phi.shape
    counts = [np.zeros_like(table) for table in (theta, phi, left, right)]
    log_likelihood = 0.0
    for document, sequence in enumerate(sequences):
        for root in sequence:
            symbols, families = unfold(root, rules, n_words)
            weighted = []
            for z in product(range(n_topics), repeat=len(symbols)):
                draws = [(0, document, z[0])]
                draws += [(1, z[n], word) for n, word in enumerate(symbols) if word < n_words]
                draws += [(2, z[parent], z[first]) for parent, first, _ in families]
                draws += [(3, z[first], z[second]) for _, first, second in families]
                p = np.prod([(theta, phi, left, right)[t][i, j] for t, i, j in draws])
                weighted.append((p, draws))
            total = sum(p for p, _ in weighted)
            log_likelihood += np.log(total)
            for p, draws in weighted:
                for t, i, j in draws:
                    counts[t][i, j] += p / total
    return log_likelihood, counts


def weights(parameters):
    return np.exp(digamma(parameters) - digamma(parameters.sum(axis=1, keepdims=True)))


def divergence(q, p):
    """Σ over rows of KL(Dir(q) ‖ Dir(p))."""
    normalisers = gammaln(q.sum(axis=1)) - gammaln(p.sum(axis=1))
    return normalisers.sum() + (gammaln(p) - gammaln(q) + (q - p) * np.log(weights(q))).sum()


def variational_bayes(sequences, rules, counts, priors, n_iter):
    """`counts` and `priors` are θ, φ, πL, πR. Returns the last counts and each free energy."""
    priors = [np.broadcast_to(p, c.shape) for p, c in zip(priors, counts, strict=True)]
    bounds = []
    for _ in range(n_iter):
        posteriors = [p + c for p, c in zip(priors, counts, strict=True)]
        log_likelihood, counts = expectations(sequences, rules, *map(weights, posteriors))
        bounds.append(log_likelihood - sum(map(divergence, posteriors, priors)))
    return counts, bounds


def cvb0_targets(documents, words, counts, shares, alpha, beta, pairs, guidance=0):
    """The unnormalised new shares of these pairs, with every count summed afresh.

    `guidance` is a further prior count for each word and topic, or negative for a ban.
    """
    expected = shares * counts[:, None]
    guidance = np.full((max(words) + 1, 1), guidance) if np.isscalar(guidance) else guidance
    totals = expected.sum(axis=0) + guidance.clip(0).sum(axis=0) + len(set(words)) * beta
    return np.array(
        [
            (expected[documents == documents[i]].sum(axis=0) - shares[i] + alpha)
            * (expected[words == words[i]].sum(axis=0) - shares[i] + guidance[words[i]] + beta)
            * (guidance[words[i]] >= 0)
            / totals
            for i in pairs
        ]
    )


def cvb0_sweep(documents, words, counts, shares, alpha, beta, step, batch, guidance=0):
    shares = shares.copy()
    for first in range(0, len(words), batch):
        pairs = list(range(first, min(first + batch, len(words))))
        targets = cvb0_targets(documents, words, counts, shares, alpha, beta, pairs, guidance)
        targets /= targets.sum(axis=1, keepdims=True)
        moved = np.maximum(shares[pairs] + step * (targets - shares[pairs]), 0)
        shares[pairs] = moved / moved.sum(axis=1, keepdims=True)
    return shares


def merge_loss(passage_counts, word_counts, i, j):
    def fit(passage_counts, word_counts):
        theta = passage_counts / passage_counts.sum(axis=1, keepdims=True)
        phi = word_counts / word_counts.sum(axis=0)
        return (passage_counts * np.log(theta)).sum() + (word_counts * np.log(phi)).sum()

    def merged(table):
        return np.column_stack([np.delete(table, [i, j], axis=1), table[:, i] + table[:, j]])

    return fit(passage_counts, word_counts) - fit(merged(passage_counts), merged(word_counts))


def fold_in(likelihoods, alpha):
    """θ for one document, from a row of likelihoods per word."""
    theta = alpha / alpha.sum()
    for _ in range(500):
        joint = likelihoods * theta
        theta = alpha + (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0)
        theta /= theta.sum()
    return theta


def inside(symbol, rules, phi, left, right):
    if symbol < phi.shape[1]:
        return phi[:, symbol]
    first, second = (inside(s, rules, phi, left, right) for s in rules[symbol - phi.shape[1]])
    return np.einsum("pl,l,lr,r->p", left, first, right, second)


def npmi(words, documents):
    def share(*wanted):
        return np.mean([set(wanted) <= set(document) for document in documents if document])

    def score(a, b):
        both = share(a, b)
        if both in (0, 1):
            return both - 1
        return np.log(both / share(a) / share(b)) / -np.log(both)

    return np.mean([score(a, b) for a, b in combinations(words, 2)])
