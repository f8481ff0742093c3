"""The topics of new passages, with everything else fixed."""

import numpy as np

from rtm._core import lanes, threads
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.lanes import DOUBLES, add_to, load, store, total, zeros
from rtm.topics.pairs import Pairs

_MOST_STEPS = 200
# A passage is done when a step moves less than this share of it between topics.
_SETTLED = 1e-4
_PART = 256


def fold_in(pairs: Pairs, likelihoods: Floats, alpha: Floats) -> Floats:
    """Each passage's expected topic counts n, at the fixed point of θ ∝ n + α.

    `likelihoods[s, k]` is proportional to the probability of symbol s under topic k.
    """
    inside, prior = lanes.padded(likelihoods), lanes.padded(alpha[None])
    counts = lanes.table(pairs.n_passages, len(alpha))

    def part(first: int) -> None:
        starts = pairs.passage_starts[first : first + _PART + 1]
        work = lanes.table(2, len(alpha))
        _fold_in(starts, pairs.symbols, pairs.counts, inside, prior, work, counts[first:])

    threads.run(part, range(0, pairs.n_passages, _PART))
    return counts[:, : len(alpha)]


def proportions(counts: Floats, prior: Floats | float) -> Floats:
    """The mean of each row's Dirichlet posterior."""
    smoothed = np.add(counts, prior, dtype=np.float64, order="C")
    smoothed /= smoothed.sum(axis=-1, keepdims=True)
    return smoothed


_THETA, _SUM = range(2)


@kernel
def _fold_in(
    starts: Ints,
    symbols: Ints,
    counts: Floats,
    inside: Floats,
    alpha: Floats,
    work: Floats,
    passage_counts: Floats,
) -> None:
    width = inside.shape[1]
    for passage in range(len(starts) - 1):
        for _ in range(_MOST_STEPS):
            for k in range(0, width, DOUBLES):
                store(work, _THETA, k, load(passage_counts, passage, k) + load(alpha, 0, k))
                store(work, _SUM, k, zeros(work))
            length = 0.0
            for pair in range(starts[passage], starts[passage + 1]):
                norm = zeros(work)
                for k in range(0, width, DOUBLES):
                    norm = norm + load(work, _THETA, k) * load(inside, symbols[pair], k)
                ratio = counts[pair] / total(norm)
                length += counts[pair]
                for k in range(0, width, DOUBLES):
                    add_to(work, _SUM, k, load(inside, symbols[pair], k) * ratio)
            moved = 0.0
            for k in range(width):
                expected = work[_THETA, k] * work[_SUM, k]
                moved += abs(expected - passage_counts[passage, k])
                passage_counts[passage, k] = expected
            if moved <= _SETTLED * length:
                break
