"""What happens to the particles at each word (slides, "Particle Filter" 1-4, equations 8-9).

A particle is one guess at where the context last changed. For each word y it has

    a = ρ p(y | empty)        b = (1 − ρ) p(y | its history)

Its weight is multiplied by a + b, and it restarts with probability a / (a + b). When the weights
have grown uneven, heavy particles are copied over light ones.

Real text often returns to an earlier subject, and a start that looked hopeless wins after all. So
up to one particle in 16 is kept in *reserve*, on the likeliest start of each age: it does not
restart, and resampling spares it. Such a start's weight is kept at its exact probability.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from filters.contexts import Beam, keep_starts
from rtm.arrays import Floats, Ints
from rtm.kernel import kernel, vector_kernel

PARTICLES_PER_RESERVE = 16
DOUBLINGS = 10
"""The reserve is spread over contexts down to 2⁻¹⁰ of the longest one's length."""
LEAST_WEIGHT = 1e-140


class Swarm(NamedTuple):
    weights: Floats
    changes: Floats
    """How many times each particle and its ancestors have restarted."""
    columns: Ints
    """Each particle's column of the beam. Particles with the same start share one."""
    ancestors: Ints
    """Each particle's ancestor in the latest frame of the trace."""
    reserved: Floats
    """1 for a particle of the reserve, or else 0."""
    probabilities: Floats
    """Per column, the probability of its start, free of sampling noise."""
    start_changes: Floats
    """Per column, the mean number of changes up to its start."""
    chances: Floats
    spare: Floats
    index: Ints

    @classmethod
    def of(cls, size: int, n_columns: int) -> Swarm:
        return cls(
            np.full(size, 1 / size),
            np.zeros(size),
            np.zeros(size, np.uint32),
            np.arange(size),
            np.zeros(size),
            *np.zeros((2, n_columns)),
            *np.zeros((2, size)),
            np.empty(n_columns, np.int64),
        )


@vector_kernel
def weigh(
    swarm: Swarm, predictive: Floats, empty: int, base: float, per_change: float
) -> tuple[float, float, float]:
    """Equation 9, with column `empty` as the empty history. Fills in the `chances` of a restart.

    Returns p(word), p(word, change), and the part of that which the particles outside the reserve
    can follow up.
    """
    weights, changes, chances, reserved = (
        swarm.weights,
        swarm.changes,
        swarm.chances,
        swarm.reserved,
    )
    for i in range(len(weights)):
        chances[i] = predictive[swarm.columns[i]]
    word, change, followed, from_empty = 0.0, 0.0, 0.0, predictive[empty]
    for i in range(len(weights)):
        rate = base + per_change * changes[i]
        a, b = rate * from_empty, (1 - rate) * chances[i]
        word += weights[i] * (a + b)
        change += weights[i] * a
        a *= 1 - reserved[i]
        followed += weights[i] * a
        chances[i] = a / (a + b) if a > 0 else 0.0
        weights[i] *= a + b
    for s in range(empty):
        swarm.probabilities[s] *= (
            (1 - base - per_change * swarm.start_changes[s]) * predictive[s] / word
        )
        swarm.probabilities[s] = max(swarm.probabilities[s], LEAST_WEIGHT)
    swarm.probabilities[empty] = change / word
    return word, change, followed


@kernel
def restart(swarm: Swarm, empty: int, counted: bool, boost: float, uniform: float) -> bool:
    """Systematic sampling: each particle restarts with its own chance, and the number that do is
    as near to the expected number as it can be. Returns whether any did."""
    chances, due, any_did = swarm.chances, uniform, False
    for i in range(len(chances)):
        due -= chances[i]
        if due < 0:
            due, any_did = due + 1, True
            swarm.columns[i] = empty
            swarm.weights[i] *= boost
            swarm.changes[i] += counted
    return any_did


@vector_kernel
def normalise(swarm: Swarm) -> tuple[float, float]:
    """Returns the effective sample size and the mean number of changes."""
    weights, changes = swarm.weights, swarm.changes
    total, squares, mean_changes = 0.0, 0.0, 0.0
    for i in range(len(weights)):
        total += weights[i]
    for i in range(len(weights)):
        weights[i] = max(weights[i] / total, LEAST_WEIGHT)
        squares += weights[i] * weights[i]
        mean_changes += weights[i] * changes[i]
    return 1 / squares, mean_changes


@kernel
def resample(swarm: Swarm, beam: Beam, n: int, t: int, uniform: float) -> None:
    """Systematic resampling: one comb of evenly spaced teeth over the expected copies."""
    weights, copies, parents = swarm.weights, swarm.chances, swarm.index
    size = len(weights)
    shared = size - choose_reserve(swarm, beam, n, t)
    for i in range(size):
        copies[i] = shared * weights[i] + swarm.reserved[i]
    parent, reach = 0, copies[0]
    for i in range(size):
        while reach < i + uniform and parent < size - 1:
            parent += 1
            reach += copies[parent]
        parents[i] = parent
    for i in range(size):
        swarm.spare[i] = weights[parents[i]] / copies[parents[i]]
    for i in range(size):
        weights[i] = swarm.spare[i]
        copies[i], swarm.spare[i] = swarm.changes[parents[i]], swarm.columns[parents[i]]
        parents[i] = swarm.ancestors[parents[i]]
    for i in range(size):
        swarm.changes[i], swarm.columns[i], swarm.ancestors[i] = (
            copies[i],
            swarm.spare[i],
            parents[i],
        )
    normalise(swarm)


@kernel
def choose_reserve(swarm: Swarm, beam: Beam, n: int, t: int) -> int:
    """Reserve one particle of the likeliest start in each band of age. Returns how many."""
    mass, factor, holder, probabilities = (
        beam.work[0],
        beam.work[1],
        swarm.index,
        swarm.probabilities,
    )
    for s in range(n):
        mass[s], factor[s] = 0.0, 1.0
    for i in range(len(swarm.weights)):
        mass[swarm.columns[i]] += swarm.weights[i]
        holder[swarm.columns[i]], swarm.reserved[i] = i, 0.0
    most = len(swarm.weights) // PARTICLES_PER_RESERVE
    bands_per_doubling = max(most // DOUBLINGS, 1)
    chosen, s = 0, 0
    while s < n and chosen < most:
        band = math.floor(math.log2(t - beam.starts[s]) * bands_per_doubling)
        least_age, best = 2.0 ** (band / bands_per_doubling), s
        s += 1
        while s < n and t - beam.starts[s] >= least_age:
            best = (
                s
                if mass[s] > 0 and (mass[best] == 0 or probabilities[s] > probabilities[best])
                else best
            )
            s += 1
        if mass[best] > 0:
            swarm.reserved[holder[best]] = 1.0
            factor[best] = probabilities[best] / mass[best]
            chosen += 1
    for i in range(len(swarm.weights)):
        swarm.weights[i] *= factor[swarm.columns[i]]
    normalise(swarm)
    return chosen


@kernel
def drop_unused_starts(swarm: Swarm, beam: Beam, n: int) -> int:
    """Returns how many of the `n` starts some particle still holds."""
    used, moved_to = swarm.index, beam.work[0]
    for s in range(n):
        used[s] = False
    for column in swarm.columns:
        used[column] = True
    kept = 0
    for s in range(n):
        if used[s]:
            used[kept], moved_to[s] = s, kept
            swarm.probabilities[kept], swarm.start_changes[kept] = (
                swarm.probabilities[s],
                swarm.start_changes[s],
            )
            kept += 1
    if kept < n:
        keep_starts(beam, used, kept)
        for i in range(len(swarm.columns)):
            swarm.columns[i] = moved_to[swarm.columns[i]]
    return kept
