"""A grammar together with the corpus that it compresses."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rtm._core import integrity, notebook
from rtm._core.arrays import Bools, Ints
from rtm._core.kernel import kernel
from rtm._core.memo import lazy_property
from rtm._core.wording import first_of, plural
from rtm.corpus import Corpus
from rtm.grammar.merger import NEVER
from rtm.grammar.parse import compress, find_joins
from rtm.storable import formerly, storable

_LABEL_END = 150
_LONGEST_UNUSED_RULE = 2**24
"""A few dozen rules could otherwise stand for more words than memory holds."""


@storable
@dataclass(eq=False, repr=False)
class Grammar:
    """Symbols `0..V-1` are words, and rule `r` defines symbol `V + r`.

    A *position* is an index into `corpus.kept`.
    """

    corpus: Corpus
    rules: Ints
    """(R, 2): each rule's left and right symbol."""
    counts: Ints
    """How often each rule was applied to this corpus."""
    joins: Ints
    """For each position, the rule that joined it to the one before, or `NEVER`.

    This is the whole history: it gives every parse tree, and the text after any step.
    """
    min_count: int
    is_sorted: bool = field(default=True, metadata=formerly(lambda grammar: False))
    """Whether ties were decided with the documents in alphabetical order, or else as listed."""

    def __repr__(self) -> str:
        return (
            f"<Grammar: {plural(len(self.rules), 'rule')}, "
            f"{plural(len(self.joins), 'word')} as {plural(len(self.symbols), 'symbol')}>"
        )

    def _repr_html_(self) -> str:
        rows = [
            (self.n_words + rule, notebook.opening(self.labels[self.n_words + rule]), f"{count:,}")
            for rule, count in enumerate(self.counts[: notebook.ROWS])
        ]
        note = first_of(len(rows), len(self.rules), "rule")
        return notebook.table(repr(self).strip("<>"), ("Symbol", "Phrase", "Uses"), rows, note)

    def is_consistent(self) -> bool:
        """Each test makes the kernels of the next one safe to run."""
        n_rules, n = len(self.rules), len(self.corpus.kept.words)
        return (
            integrity.are_indices(self.rules, (n_rules, 2), self.n_symbols)
            and bool((np.arange(self.n_words, self.n_symbols) > self.rules.T).all())
            and integrity.is_within(self.lengths, 1, max(n, _LONGEST_UNUSED_RULE))
            and integrity.are_indices(self.counts, (n_rules,), n + 1)
            and integrity.are_indices(self.joins, (n,), NEVER + 1)
            and integrity.is_within(self.joins[self.joins != NEVER], 0, n_rules - 1)
            and bool((self.joins[self.corpus.barriers] == NEVER).all())
            and np.array_equal(self.lengths[self.symbols], np.diff(self.positions, append=n))
        )

    @property
    def n_words(self) -> int:
        """V, the size of the vocabulary."""
        return len(self.corpus.vocabulary)

    @property
    def n_symbols(self) -> int:
        """V + R."""
        return self.n_words + len(self.rules)

    @property
    def symbols(self) -> Ints:
        """All of the compressed text: the roots of the parse trees."""
        return self._roots[0]

    @property
    def positions(self) -> Ints:
        """The position of the first word of each of `symbols`."""
        return self._roots[1]

    @lazy_property
    def passage_starts(self) -> Ints:
        """Each passage's part of `symbols`."""
        return np.searchsorted(self.positions, self.corpus.kept.passage_starts.astype(np.int32))

    @property
    def lengths(self) -> Ints:
        """The number of words beneath each symbol."""
        return self._shapes[0]

    @property
    def heights(self) -> Ints:
        """The height of each symbol's tree; 0 for a word."""
        return self._shapes[1]

    @lazy_property
    def frequencies(self) -> Ints:
        """How often each symbol occurs, as a root or inside a longer phrase."""
        return np.concatenate((self.corpus.word_counts, self.counts))

    @lazy_property
    def labels(self) -> list[str]:
        """Every symbol's `phrase`, with "…" for the middle of one that is very long."""
        labels, joiner = list(self.corpus.vocabulary), self.corpus.joiner
        for left, right in self.rules.tolist():
            label = labels[left] + joiner + labels[right]
            if len(label) > 2 * _LABEL_END + 3:
                label = f"{label[:_LABEL_END]} … {label[-_LABEL_END:]}"
            labels.append(label)
        return labels

    def sequence(self, document: int) -> Ints:
        """A document, compressed."""
        document = range(len(self.corpus))[document]
        start, stop = self.passage_starts[self.corpus.document_passages[document : document + 2]]
        return self.symbols[start:stop]

    def preorder(self, symbol: int) -> Ints:
        """The nodes of a symbol's tree: each parent, then its left subtree, then its right."""
        n_words = self.n_words
        nodes, stack = [], [range(self.n_symbols)[symbol]]
        while stack:
            node = stack.pop()
            nodes.append(node)
            if node >= n_words:
                stack += self.rules[node - n_words].tolist()[::-1]
        return np.array(nodes, np.int32)

    def expand(self, symbol: int) -> Ints:
        """The ids of the words beneath a symbol."""
        nodes = self.preorder(symbol)
        return nodes[nodes < self.n_words]

    def phrase(self, symbol: int) -> str:
        """The words beneath a symbol, as the vocabulary spells them."""
        vocabulary = self.corpus.vocabulary
        return self.corpus.joiner.join([vocabulary[word] for word in self.expand(symbol).tolist()])

    def occurrences(self, symbol: int) -> Ints:
        """The first position of each node with this symbol, as a root or inside a longer phrase."""
        rule = range(self.n_symbols)[symbol] - self.n_words
        if rule < 0:
            return np.flatnonzero(self.corpus.kept.words == rule + self.n_words)
        return np.flatnonzero(self.joins == rule) - self.lengths[self.rules[rule, 0]]

    def holding(self, symbols: Ints) -> Bools:
        """For each symbol, whether its tree holds any of these."""
        holds = np.zeros(self.n_symbols, np.bool_)
        holds[symbols] = True
        _spread_upwards(self.rules, holds)
        return holds

    def built_on(self, symbol: int) -> Ints:
        """The longer symbols whose trees hold this one, oldest first."""
        return np.flatnonzero(self.holding(np.array([symbol])))[1:]

    def apply(self, text: Any) -> Grammar:
        """The same rules on new text, applied in order. An unknown word is a barrier.

        `text` is anything that `Corpus.encode` takes.
        """
        corpus = self.corpus.encode(text)
        joins = find_joins(corpus.kept.words, corpus.barriers, self.rules, self.lengths)
        counts = np.bincount(joins[joins != NEVER], minlength=len(self.rules)).astype(np.int32)
        return replace(self, corpus=corpus, counts=counts, joins=joins)

    @lazy_property
    def _roots(self) -> tuple[Ints, Ints]:
        return compress(self.corpus.kept.words, self.joins, self.n_words)

    @lazy_property
    def _shapes(self) -> tuple[Ints, Ints]:
        lengths, heights = np.ones(self.n_symbols, np.int32), np.zeros(self.n_symbols, np.int32)
        _measure(self.rules, lengths, heights)
        return lengths, heights


@kernel
def _measure(rules: Ints, lengths: Ints, heights: Ints) -> None:
    n_words = len(lengths) - len(rules)
    for rule in range(len(rules)):
        left, right = rules[rule, 0], rules[rule, 1]
        lengths[n_words + rule] = lengths[left] + lengths[right]
        heights[n_words + rule] = max(heights[left], heights[right]) + 1


@kernel
def _spread_upwards(rules: Ints, holds: Bools) -> None:
    n_words = len(holds) - len(rules)
    for rule in range(len(rules)):
        holds[n_words + rule] |= holds[rules[rule, 0]] | holds[rules[rule, 1]]
