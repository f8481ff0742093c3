"""Parse trees, unfolded from the rules into arrays."""

import numpy as np

from rtm._core.arrays import Bools, Ints, starts_of
from rtm.grammar.model import Grammar


class Forest:
    """The trees under some symbols, side by side. Nodes are numbered in preorder, tree by tree."""

    def __init__(self, grammar: Grammar, roots: Ints) -> None:
        lengths, n_words = grammar.lengths, grammar.n_words
        # A tree over n words has 2n - 1 nodes.
        starts = starts_of(2 * lengths[roots] - 1)
        self.roots: Ints = starts[:-1]
        self.symbols: Ints = np.empty(starts[-1], np.int32)
        self.levels: list[tuple[Ints, Ints, Ints]] = []
        """For each depth, its parents, their left children and their right children."""
        nodes = self.roots
        self.symbols[nodes] = roots
        while len(parents := nodes[self.symbols[nodes] >= n_words]):
            left, right = grammar.rules[self.symbols[parents] - n_words].T
            lefts, rights = parents + 1, parents + 2 * lengths[left]
            self.symbols[lefts], self.symbols[rights] = left, right
            self.levels.append((parents, lefts, rights))
            nodes = np.concatenate((lefts, rights))
        self.leaves: Ints = np.flatnonzero(self.symbols < n_words)
        """The word nodes, in reading order."""

    def first_words(self) -> Ints:
        """For each node, how many of the forest's words come before it."""
        return np.searchsorted(self.leaves, np.arange(len(self.symbols)))

    def sources(self) -> tuple[Ints, Bools]:
        """The node that each hangs from in RTM's graphical model, and which are right children.

        A left child hangs from its parent, a right child from its left sibling, a root from -1.
        """
        sources, is_right = np.full(len(self.symbols), -1), np.zeros(len(self.symbols), np.bool_)
        for parents, lefts, rights in self.levels:
            sources[lefts], sources[rights], is_right[rights] = parents, lefts, True
        return sources, is_right
