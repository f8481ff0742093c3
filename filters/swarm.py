"""What happens to the particles at each word (slides, "Particle Filter" 1-4, equations 8-9).

A particle is one guess at where the context last changed. For each word y it has

    a = ρ p(y | empty)        b = (1 − ρ) p(y | its history)

Its weight is multiplied by a + b, and it restarts with probability a / (a + b). When the weights
have grown uneven, heavy particles are copied over light ones.

Particles with the same start have the same future. So they are counted, not listed: they share one
column of the beam, one weight and one Beta posterior of ρ, and a word costs as much as there are
distinct starts.

Real text often returns to an earlier subject, and a start that looked hopeless wins after all. So
up to one particle in 16 is kept in *reserve*, on the likeliest start of each age: it does not
restart, resampling spares it, and its start keeps its exact probability as its weight.
"""

from __future__ import annotations

import math

import numpy as np

from filters.contexts import PREDICTIVE, Beam, keep_starts
from filters.rates import PRIOR_CHANGES, PRIOR_WORDS
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel

PARTICLES_PER_RESERVE = 16
AGES = 1000.0
"""The reserve is spread over contexts whose lengths differ by up to this factor."""
LEAST = 1e-140
"""No weight is smaller, so that its square stays clear of slow subnormal numbers."""

# A swarm is a table with these rows, and the columns of its beam.
COUNT = 0
"""The particles at this start."""
WEIGHT = 1
"""The weight of each of them."""
RATE, EVIDENCE = 2, 3
"""The mean of their Beta posterior of ρ, and the sum of its parameters: infinite if ρ is fixed."""
PROBABILITY = 4
"""The start's probability, free of sampling noise."""
RESERVED = 5
"""1 if one of its particles is in reserve, or else 0."""
MOVED = 6
"""What a trace needs to follow each particle: after `restart`, how many left this start; after
`resample`, its earlier count; after `drop_unused_starts`, its new column."""
ROWS = 7


def new_swarm(n_columns: int, n_particles: int, rate: float | None) -> Floats:
    """All particles start before the first word."""
    swarm = np.zeros((ROWS, n_columns))
    swarm[[COUNT, WEIGHT, PROBABILITY], 0] = n_particles, 1 / n_particles, 1
    prior = (PRIOR_CHANGES / PRIOR_WORDS, PRIOR_WORDS) if rate is None else (rate, math.inf)
    swarm[[RATE, EVIDENCE], 0] = prior
    return swarm


@vector_kernel
def weigh(swarm: Floats, n: int, latest: Floats, known: bool) -> tuple[float, float]:
    """Equation 9, with column `n` as the empty history. Returns p(word) and p(word, change).

    Leaves the expected number of restarts from each start in `MOVED`.
    """
    word, change, followed, mean, square = 0.0, 0.0, 0.0, 0.0, 0.0
    empty = latest[PREDICTIVE, n] if known else 1.0
    for s in range(n):
        weight, count, rate = swarm[WEIGHT, s], swarm[COUNT, s], swarm[RATE, s]
        a, b = rate * empty, (1 - rate) * (latest[PREDICTIVE, s] if known else 1.0)
        free = count - swarm[RESERVED, s]
        word += count * weight * (a + b)
        change += count * weight * a
        followed += free * weight * a
        swarm[WEIGHT, s] = weight * (a + b)
        swarm[PROBABILITY, s] *= b
        swarm[MOVED, s] = free * a / (a + b)
        # The Beta posterior after a change, by its first two moments; and after none.
        step = 1 / (swarm[EVIDENCE, s] + 1)
        raised = rate + (1 - rate) * step
        mean += count * weight * a * raised
        square += count * weight * a * raised * (raised + (1 - raised) * step / (1 + step))
        swarm[RATE, s] = rate - rate * step
        swarm[EVIDENCE, s] += 1
    swarm[PROBABILITY, n] = change
    # Those that restart also stand for the reserve, which does not.
    swarm[WEIGHT, n] = change / followed
    swarm[RATE, n], swarm[EVIDENCE, n] = swarm[RATE, 0], swarm[EVIDENCE, 0]
    if swarm[EVIDENCE, 0] < math.inf:
        mean /= change
        swarm[RATE, n] = mean
        swarm[EVIDENCE, n] = mean * (1 - mean) / (square / change - mean * mean) - 1
    return word, change


@vector_kernel
def restart(swarm: Floats, n: int, uniform: float) -> bool:
    """Move particles to column `n`, and leave in `MOVED` how many left each start.

    By systematic sampling, their number is as near to the expected number as it can be.
    """
    reach, count, total = uniform, 0.0, 0.0
    for s in range(n):
        reach += swarm[MOVED, s]
        leaving = min(np.floor(reach) - count, swarm[COUNT, s] - swarm[RESERVED, s])
        swarm[MOVED, s] = leaving
        swarm[COUNT, s] -= leaving
        count += leaving
        total += leaving * swarm[WEIGHT, s]
    swarm[COUNT, n], swarm[RESERVED, n] = count, 0.0
    swarm[WEIGHT, n] *= total / count
    return count > 0


@vector_kernel
def normalise(swarm: Floats, n: int, word: float) -> tuple[float, float]:
    """Make the weights sum to 1. Returns the effective sample size and the mean of ρ."""
    total, squares, rate = 0.0, 0.0, 0.0
    for s in range(n):
        count, probability = swarm[COUNT, s], swarm[PROBABILITY, s]
        weight = probability / count if swarm[RESERVED, s] else swarm[WEIGHT, s]
        swarm[WEIGHT, s] = weight = max(weight / word, LEAST) if count else 0.0
        swarm[PROBABILITY, s] = max(probability / word, LEAST)
        total += count * weight
        squares += count * weight * weight
        rate += count * weight * swarm[RATE, s]
    for s in range(n):
        swarm[WEIGHT, s] /= total
        swarm[PROBABILITY, s] /= total
    return total * total / squares, rate / total


@vector_kernel
def choose_reserve(swarm: Floats, n: int, n_particles: int, starts: Ints, t: int) -> int:
    """Reserve the likeliest start in each band of age, oldest first. Returns how many."""
    most = n_particles // PARTICLES_PER_RESERVE
    ratio = min(AGES ** (1 / max(most, 1)), 2.0)
    chosen, best, least_age = 0, 0, math.inf
    for s in range(n):
        swarm[RESERVED, s] = 0.0
        if not swarm[COUNT, s]:
            continue
        if t - starts[s] < least_age:
            if chosen < most:
                chosen, best, least_age = chosen + 1, s, (t - starts[s]) / ratio
                swarm[RESERVED, s] = 1.0
        elif swarm[PROBABILITY, s] > swarm[PROBABILITY, best]:
            swarm[RESERVED, best], swarm[RESERVED, s], best = 0.0, 1.0, s
    normalise(swarm, n, 1.0)
    return chosen


@vector_kernel
def resample(swarm: Floats, n: int, n_particles: int, n_reserved: int, uniform: float) -> None:
    """Systematic resampling: one comb of evenly spaced teeth over the cumulative weights.

    Leaves the earlier counts in `MOVED`.
    """
    shared = n_particles - n_reserved
    reach, placed, last = uniform, 0.0, 0
    for s in range(n):
        swarm[MOVED, s] = swarm[COUNT, s]
        last = s if swarm[COUNT, s] else last
    for s in range(last + 1):
        reach += shared * swarm[COUNT, s] * swarm[WEIGHT, s]
        copies = (shared if s == last else min(np.floor(reach), shared)) - placed
        placed += copies
        swarm[COUNT, s], swarm[WEIGHT, s] = copies + swarm[RESERVED, s], 1 / shared
    normalise(swarm, n, 1.0)


@vector_kernel
def drop_unused_starts(swarm: Floats, n: int, beam: Beam, kept: Ints) -> int:
    """Returns how many starts are still held, and leaves their new columns in `MOVED`."""
    n_kept = 0
    for s in range(n):
        swarm[MOVED, s], kept[n_kept] = n_kept, s
        n_kept += swarm[COUNT, s] > 0
    for row in range(MOVED):
        for s in range(n_kept):
            swarm[row, s] = swarm[row, kept[s]]
    keep_starts(beam, kept, n_kept)
    return n_kept
