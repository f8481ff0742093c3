"""Inside probabilities I and outside expectations O on a grammar (the paper's section 3.2).

Both are computed once per symbol, however often it occurs. Tables have a row per symbol, words
first, and a column per topic. A rule's row of I is scaled to sum to 1 and its row of O by the
inverse, so their product is unchanged and long rules cannot underflow. What depends on a right
child alone is computed once for all the rules that have it.
"""

import numpy as np

from rtm._core import lanes
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.lanes import DOUBLES, add_to, load, store, total, zeros
from rtm._core.unrolling import Unrolled, common_width, unrolled
from rtm.topics.pairs import Blocks


class InsideOutside:
    """The E-step. Put each word's emission weights in the first rows of `inside`."""

    def __init__(self, rules: Ints, n_words: int, n_topics: int) -> None:
        self.rules = np.require(rules, np.int64, ["C", "W"])
        self.n_words, self.n_topics = n_words, n_topics
        self.inside = lanes.table(n_words + len(rules), n_topics)
        self.outside = lanes.table(n_words + len(rules), n_topics)
        self.log_scales = np.zeros(n_words + len(rules))
        self._sums = np.zeros(len(rules))
        self._rights, firsts, slots = np.unique(
            self.rules[:, 1], return_index=True, return_inverse=True
        )
        self._slots = slots.astype(np.int64)
        """Each rule's right child, as an index of `_rights`."""
        self._firsts = firsts.astype(np.int64)
        """The first rule that has each."""
        self._through_right = lanes.table(len(firsts), n_topics)
        self._with_left = lanes.table(len(firsts), n_topics)
        self._beneath = lanes.table(len(rules), n_topics)

    def climb(self, left: Floats, right: Floats) -> None:
        """I[n] = πL (I[l] ∘ πR I[r]) for each rule n → l r, first rule first."""
        _climb(
            self.rules,
            self._slots,
            self._firsts,
            self._square(left.T),
            self._square(right.T),
            self.inside,
            self._through_right,
            self._sums,
            self.log_scales,
            lanes.table(1, self.n_topics),
        )
        self.outside[self.n_words :] = 0

    def roots(self, blocks: Blocks, theta: Floats, passage_outside: Floats) -> float:
        """ψ[d, n] = θ[d] · I[n], and O[n] += N*[d, n] θ[d] / ψ[d, n].

        Returns Σ N* log ψ, without `log_scales`. `passage_outside` gets Σ N* I[n] / ψ.
        """

        def visit(block: slice) -> float:
            counts = blocks.counts[block]
            psi = np.empty(len(counts))
            pairs = blocks.passages[block], blocks.symbols[block], counts
            _roots(*pairs, theta, self.inside, passage_outside, self.outside, psi, unrolled(theta))
            return (np.log(psi, out=psi) * counts).sum()

        return sum(blocks.each(visit))

    def descend(
        self, left: Floats, right: Floats, left_outside: Floats, right_outside: Floats
    ) -> None:
        """Pass O from each rule to its children, last rule first.

        The last two tables get the sums that, times πL and πR, are expected transition counts.
        """
        self._with_left[:] = 0
        _descend(
            self.rules,
            self._slots,
            self._firsts,
            self._square(left),
            self._square(right),
            self.inside,
            self._through_right,
            self._sums,
            self.outside,
            self._with_left,
            self._beneath,
            lanes.table(1, self.n_topics),
        )
        n = self.n_topics
        left_outside += self.outside[self.n_words :, :n].T @ self._beneath
        right_outside += self._with_left[:, :n].T @ self.inside[self._rights]

    def _square(self, matrix: Floats) -> Floats:
        n = self.n_topics
        square = lanes.table(n + -n % 4, n)
        square[:n, :n] = matrix[:n, :n]
        return square


@kernel
def _times(vectors: Floats, row: int, matrix: Floats, results: Floats, result_row: int) -> None:
    """results[result_row] = vectors[row] @ matrix. Four sums at once hide the adder's delay."""
    for k in range(0, matrix.shape[1], DOUBLES):
        a = b = c = d = zeros(matrix)
        for j in range(0, len(matrix), 4):
            a = a + load(matrix, j, k) * vectors[row, j]
            b = b + load(matrix, j + 1, k) * vectors[row, j + 1]
            c = c + load(matrix, j + 2, k) * vectors[row, j + 2]
            d = d + load(matrix, j + 3, k) * vectors[row, j + 3]
        store(results, result_row, k, (a + b) + (c + d))


@kernel
def _climb(
    rules: Ints,
    slots: Ints,
    firsts: Ints,
    left_transposed: Floats,
    right_transposed: Floats,
    inside: Floats,
    through_right: Floats,
    sums: Floats,
    log_scales: Floats,
    work: Floats,
) -> None:
    width = inside.shape[1]
    row = len(work) - 1  # A literal would have `_times` compiled again.
    for rule in range(len(rules)):
        symbol = len(inside) - len(rules) + rule
        left, right, slot = rules[rule, 0], rules[rule, 1], slots[rule]
        if rule == firsts[slot]:
            _times(inside, right, right_transposed, through_right, slot)
        for k in range(0, width, DOUBLES):
            store(work, row, k, load(inside, left, k) * load(through_right, slot, k))
        _times(work, row, left_transposed, inside, symbol)
        row_sum = zeros(inside)
        for k in range(0, width, DOUBLES):
            row_sum = row_sum + load(inside, symbol, k)
        sums[rule] = total(row_sum)
        for k in range(0, width, DOUBLES):
            store(inside, symbol, k, load(inside, symbol, k) * (1 / sums[rule]))
        log_scales[symbol] = log_scales[left] + log_scales[right] + np.log(sums[rule])


@kernel
def _roots(
    passages: Ints,
    symbols: Ints,
    counts: Floats,
    theta: Floats,
    inside: Floats,
    passage_outside: Floats,
    outside: Floats,
    psi: Floats,
    known: Unrolled,
) -> None:
    width = common_width(known, DOUBLES, theta, inside, passage_outside, outside)
    for pair in range(len(symbols)):
        passage, symbol = passages[pair], symbols[pair]
        joint = zeros(inside)
        for k in range(0, width, DOUBLES):
            joint = joint + load(theta, passage, k) * load(inside, symbol, k)
        psi[pair] = total(joint)
        ratio = counts[pair] / psi[pair]
        for k in range(0, width, DOUBLES):
            add_to(passage_outside, passage, k, load(inside, symbol, k) * ratio)
            add_to(outside, symbol, k, load(theta, passage, k) * ratio)


@kernel
def _descend(
    rules: Ints,
    slots: Ints,
    firsts: Ints,
    left_matrix: Floats,
    right_matrix: Floats,
    inside: Floats,
    through_right: Floats,
    sums: Floats,
    outside: Floats,
    with_left: Floats,
    beneath: Floats,
    work: Floats,
) -> None:
    """With P = O[n] πL and J = πR I[r]: O[l] += P ∘ J, and O[r] += (P ∘ I[l]) πR.

    Sums P ∘ I[l] for each right child in `with_left`, and leaves I[l] ∘ J in `beneath`.
    """
    width = inside.shape[1]
    row = len(work) - 1  # A literal would have `_times` compiled again.
    for rule in range(len(rules) - 1, -1, -1):
        left, right, slot = rules[rule, 0], rules[rule, 1], slots[rule]
        scale = 1 / sums[rule]
        _times(outside, len(inside) - len(rules) + rule, left_matrix, work, row)
        for k in range(0, width, DOUBLES):
            p, j = load(work, row, k), load(through_right, slot, k)
            left_inside = load(inside, left, k) * scale
            add_to(outside, left, k, p * j * scale)
            add_to(with_left, slot, k, p * left_inside)
            store(beneath, rule, k, left_inside * j)
        if rule == firsts[slot]:
            _times(with_left, slot, right_matrix, work, row)
            for k in range(0, width, DOUBLES):
                add_to(outside, right, k, load(work, row, k))
