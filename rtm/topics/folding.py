"""The topics of new passages, with everything else fixed."""

import numpy as np

from rtm._core import lanes, threads
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel
from rtm.topics.pairs import Pairs

_MOST_STEPS = 200
# A passage is done when a step moves less than this share of it between topics.
_SETTLED = 1e-4
_PART = 256


def fold_in(pairs: Pairs, likelihoods: Floats, alpha: Floats) -> Floats:
    """Each passage's expected topic counts n, at the fixed point of θ ∝ n + α.

    `likelihoods[s, k]` is proportional to the probability of symbol s under topic k. `alpha` is
    one prior for all passages, or a row for each.
    """
    padded, prior = lanes.padded(likelihoods), lanes.padded(np.atleast_2d(alpha))
    n_topics = alpha.shape[-1]
    counts = lanes.table(pairs.n_passages, n_topics)

    def part(first: int) -> None:
        starts = pairs.passage_starts[first : first + _PART + 1]
        work = lanes.table(2, n_topics)
        own = prior[min(first, len(prior) - 1) :]
        _fold_in(starts, pairs.symbols, pairs.counts, padded, own, work, counts[first:])

    threads.run(part, range(0, pairs.n_passages, _PART))
    return counts[:, :n_topics]


def proportions(counts: Floats, prior: Floats | float) -> Floats:
    """The mean of each row's Dirichlet posterior."""
    smoothed = np.add(counts, prior, dtype=np.float64, order="C")
    smoothed /= smoothed.sum(axis=-1, keepdims=True)
    return smoothed


@vector_kernel
def _fold_in(
    starts: Ints,
    symbols: Ints,
    counts: Floats,
    likelihoods: Floats,
    alphas: Floats,
    work: Floats,
    passage_counts: Floats,
) -> None:
    """n[k] = Σ over symbols s of count[s] θ[k] likelihoods[s, k] / (θ · likelihoods[s])."""
    theta, sums, n_topics = work[0], work[1], alphas.shape[1]
    for passage in range(len(starts) - 1):
        alpha = alphas[min(passage, len(alphas) - 1)]
        for _ in range(_MOST_STEPS):
            for k in range(n_topics):
                theta[k], sums[k] = passage_counts[passage, k] + alpha[k], 0.0
            length = moved = 0.0
            for pair in range(starts[passage], starts[passage + 1]):
                symbol, probability = symbols[pair], 0.0
                for k in range(n_topics):
                    probability += theta[k] * likelihoods[symbol, k]
                ratio = counts[pair] / probability
                for k in range(n_topics):
                    sums[k] += ratio * likelihoods[symbol, k]
                length += counts[pair]
            for k in range(n_topics):
                moved += abs(theta[k] * sums[k] - passage_counts[passage, k])
                passage_counts[passage, k] = theta[k] * sums[k]
            if moved <= _SETTLED * length:
                break
