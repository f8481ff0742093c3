"""One round of the Dirichlet mixture's leave-one-out EM, a token at a time."""

import numpy as np


def count_draws(passages, owners, fresh, n_words, size):
    draws = np.zeros((n_words, size))
    for words, owner, shares in zip(passages, owners, fresh, strict=True):
        np.add.at(draws[:, owner], words, shares)
    return draws


def expect(passages, owners, fresh, corpus_mean, borrowed, precisions, weights):
    """Per passage: its best component, its log likelihood there, and each token's fresh share."""
    for index, words in enumerate(passages):
        others = [other for other in range(len(passages)) if other != index]
        chosen = ([values[other] for other in others] for values in (passages, owners, fresh))
        means = count_draws(*chosen, len(corpus_mean), len(weights))
        means += np.outer(corpus_mean, borrowed)
        alphas = precisions * means / means.sum(axis=0)
        fits, shares = np.log(weights), []
        for t, word in enumerate(words):
            repeats = list(words[:t]).count(word)
            fits += np.log((alphas[word] + repeats) / (precisions + t))
            shares.append(alphas[word] / (alphas[word] + repeats))
        best = fits.argmax()
        yield best, fits[best], np.array(shares)[:, best]


def expected_draws(precision, lengths):
    return sum(precision / (precision + t) for length in lengths for t in range(length))
