"""A tree's posterior by listing every assignment of topics to its nodes."""

from itertools import product

import numpy as np


def unfold(symbol, rules, n_words):
    """Preorder symbols, and the (parent, left, right) nodes of each rule."""
    symbols, families = [], []

    def visit(symbol):
        node = len(symbols)
        symbols.append(symbol)
        if symbol >= n_words:
            families.append((node, *[visit(child) for child in rules[symbol - n_words]]))
        return node

    visit(symbol)
    return symbols, families


def posterior(symbol, rules, theta, phi, left, right):
    n_topics, n_words = phi.shape
    symbols, families = unfold(symbol, rules, n_words)
    joint = {}
    for topics in product(range(n_topics), repeat=len(symbols)):
        p = theta[topics[0]]
        for parent, first, second in families:
            p *= left[topics[parent], topics[first]] * right[topics[first], topics[second]]
        for topic, word in zip(topics, symbols, strict=True):
            p *= phi[topic, word] if word < n_words else 1
        joint[topics] = p
    marginals = np.zeros((len(symbols), n_topics))
    for topics, p in joint.items():
        marginals[range(len(symbols)), topics] += p
    return symbols, marginals / sum(joint.values()), list(max(joint, key=joint.get))
