"""Exact inference: sums over every start that each segment may have.

The slides list this as future work. `filters.forward` gives the filtered probabilities. The same
sum run backwards gives the smoothed ones or, with max in place of sum, the best segmentation.
Memory stays small because the backward pass computes the predictions again, from checkpoints.
"""

from __future__ import annotations

import numpy as np

from filters.contexts import OUT_OF_RANGE
from filters.forward import FLOOR, Block, Forward
from filters.results import ExactResult
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import vector_kernel
from rtm.errors import InputError
from rtm.progress import Progress

CHECKPOINT_CELLS = 8_000_000
"""Predictions held in memory at once."""


def automatic_max_starts(n_words: int, n_components: int) -> int:
    """As many as about a second allows, so that nothing of weight is dropped from short texts."""
    return max(int(1e9 / (max(n_words, 1) * (n_components + 20))), 256)


def infer(forward: Forward, known: Bools, progress: Progress) -> ExactResult:
    n_words, rates = len(known), forward.rates
    checkpoints: list[Forward] = []
    blocks: list[Block] = []
    while forward.t < n_words:
        checkpoints.append(forward.checkpoint())
        blocks.clear()
        blocks += _to_next_checkpoint(forward)
        progress(0.45 * forward.t / n_words)
    if not np.isfinite(forward.filtered).all():
        raise InputError(OUT_OF_RANGE)

    weights = forward.weights
    smoothed, next_start = np.zeros(n_words), np.full(n_words, n_words)
    # Rows: p(later words | start) for each rate, scaled; the same for the best path at the
    # likeliest rate; and the next change on that path.
    later = np.ones((len(rates) + 2, forward.n))
    later[-1] = n_words
    for checkpoint in reversed(checkpoints):
        blocks = blocks or _to_next_checkpoint(checkpoint)
        while blocks:
            block = blocks.pop()
            spread = np.zeros((len(later), block.predictive.shape[1]))
            spread[:, block.survivors] = later[:, : len(block.survivors)]
            later = spread
            _backward(block, rates, weights, later, smoothed)
            _best_path(block, rates[weights.argmax()], later[-2], later[-1], next_start)
        progress(1 - 0.55 * block.first / n_words)

    boundaries = [0]
    while boundaries[-1] < n_words:
        boundaries.append(int(next_start[boundaries[-1]]))
        if boundaries[-1] <= boundaries[-2]:  # Every path has underflowed.
            raise InputError(OUT_OF_RANGE)
    log_predictive, change, mean_rate = forward.filtered
    return ExactResult(
        np.where(known, log_predictive, 0.0),
        np.minimum(change, 1.0),
        mean_rate,
        known,
        np.minimum(smoothed, 1.0),
        np.array(boundaries[1:-1], np.int64),
        forward.pruned,
    )


def _to_next_checkpoint(forward: Forward) -> list[Block]:
    blocks, cells = [], 0
    while forward.t < len(forward.opens) and cells < CHECKPOINT_CELLS:
        blocks.append(forward.step())
        cells += blocks[-1].predictive.size + blocks[-1].evidence.size
    return blocks


@vector_kernel
def _backward(
    block: Block, rates: Floats, weights: Floats, later: Floats, smoothed: Floats
) -> None:
    predictive, n = block.predictive, block.predictive.shape[1]
    for step in range(len(predictive) - 1, -1, -1):
        t, opens = block.first + step, block.opens[step]
        n -= opens
        for g in range(len(rates) if t else 0):
            rate = rates[g] if opens else 0.0
            scale = 1 / block.evidence[step, g]
            fresh = rate * predictive[step, n] * scale * later[g, n] if opens else 0.0
            stay = (1 - rate) * scale
            for s in range(n):
                later[g, s] = min(
                    max(fresh + stay * predictive[step, s] * later[g, s], FLOOR), 1 / FLOOR
                )
            smoothed[t] += weights[g] * fresh * block.kept[g] if step == 0 else weights[g] * fresh


@vector_kernel
def _best_path(
    block: Block, rate: float, best: Floats, following: Floats, next_start: Ints
) -> None:
    predictive, n = block.predictive, block.predictive.shape[1]
    for step in range(len(predictive) - 1, -1, -1):
        t, stay, fresh = block.first + step, 1.0, 0.0
        if block.opens[step]:
            n -= 1
            next_start[t] = following[n]
            stay, fresh = 1 - rate, rate * predictive[step, n] * best[n]
        total = 0.0
        for s in range(n):
            going_on = stay * predictive[step, s] * best[s]
            following[s] = t if fresh > going_on else following[s]
            best[s] = max(fresh, going_on)
            total += best[s]
        for s in range(n):
            best[s] /= total
