"""Forward–backward over the subjects of a run's units.

The hidden state is a subject and the *age* of its segment, in units. Before each unit the segment
ends with a hazard that depends on its age and on the unit's cue, and the next subject then depends
on the last. The oldest age stands for all from there on.
"""

import math
from typing import NamedTuple

import numpy as np

from filters.hidden_markov.units import CHANGES, STAYS
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel, vector_kernel


class Chain(NamedTuple):
    first: Floats
    """(K,): p(the first subject)."""
    transitions: Floats
    """(K, K): p(the next subject | the last, a change)."""
    hazards: Floats
    """(2, ages): p(a change | the age), among sentences and among exchanges."""


class Posterior(NamedTuple):
    subjects: Floats
    """(units, K): p(the unit's subject | the run)."""
    change: Floats
    """p(a segment starts at the unit | the run). 0 at a run's first."""
    log_likelihood: Floats
    """Of each run."""
    moves: Floats
    """(K, K): the expected changes from each subject to each."""
    ended: Floats
    reached: Floats
    """(2, ages): the expected segments that end at each age, and that reach it."""


def infer(
    chain: Chain, likelihood: Floats, runs: Ints, kinds: Ints, cues: Floats, given: Ints
) -> Posterior:
    """`likelihood` is p(unit | subject), and `kinds` says which hazards each run has."""
    n_units, size = likelihood.shape
    posterior = Posterior(
        np.zeros((n_units, size), np.float32),
        np.zeros(n_units),
        np.zeros(len(runs) - 1),
        np.zeros((size, size)),
        np.zeros(chain.hazards.shape),
        np.zeros(chain.hazards.shape),
    )
    longest, ages = np.diff(runs).max(initial=0), chain.hazards.shape[1]
    forward, hazards = np.zeros((longest, ages, size)), np.zeros((longest, ages))
    _infer(
        chain, likelihood, runs, kinds.astype(np.int64), cues, given, forward, hazards, posterior
    )
    return posterior


@kernel
def _set_hazards(usual: Floats, cue: float, given: int, hazards: Floats) -> None:
    factor = math.exp(cue)
    for age, chance in enumerate(usual):
        hazards[age] = chance * factor / (chance * factor + 1 - chance)
        if given in (CHANGES, STAYS):
            hazards[age] = given == CHANGES


@vector_kernel
def _infer(
    chain: Chain,
    likelihood: Floats,
    runs: Ints,
    kinds: Ints,
    cues: Floats,
    given: Ints,
    forward: Floats,
    hazards: Floats,
    out: Posterior,
) -> None:
    """`forward[t]` is p(age, subject | units up to t), and `behind` the rest's likelihood."""
    ages, size = forward.shape[1:]
    # A person may part two segments on one subject, which the chain by itself never does.
    parted = chain.transitions * (1 - 1 / size) + np.eye(size) / size
    leaving, scales = np.zeros((len(forward), size)), np.zeros(len(forward))
    behind, entering, onward = np.zeros((ages, size)), np.zeros(size), np.zeros(size)
    for run in range(len(kinds)):
        first, kind = runs[run], kinds[run]
        for t in range(runs[run + 1] - first):
            now = forward[t]
            now[:] = 0.0
            if t == 0:
                for k in range(size):
                    now[0, k] = chain.first[k]
            else:
                _set_hazards(chain.hazards[kind], cues[first + t], given[first + t], hazards[t])
                transitions = parted if given[first + t] == CHANGES else chain.transitions
                leaving[t] = 0.0
                for age in range(ages):
                    hazard, older = hazards[t, age], min(age + 1, ages - 1)
                    for k in range(size):
                        leaving[t, k] += forward[t - 1, age, k] * hazard
                        now[older, k] += forward[t - 1, age, k] * (1 - hazard)
                for j in range(size):
                    share = leaving[t, j]
                    for k in range(size):
                        now[0, k] += share * transitions[j, k]
            total = 0.0
            for age in range(ages):
                for k in range(size):
                    now[age, k] *= likelihood[first + t, k]
                    total += now[age, k]
            now *= 1 / total
            scales[t] = total
            out.log_likelihood[run] += math.log(total)

        behind[:] = 1.0
        for t in range(runs[run + 1] - first - 1, -1, -1):
            for age in range(ages):
                for k in range(size):
                    out.subjects[first + t, k] += forward[t, age, k] * behind[age, k]
                    behind[age, k] *= likelihood[first + t, k] / scales[t]
            if t == 0:
                break
            transitions = parted if given[first + t] == CHANGES else chain.transitions
            for k in range(size):
                entering[k] = behind[0, k]
            for j in range(size):
                total, share = 0.0, leaving[t, j]
                for k in range(size):
                    step = transitions[j, k] * entering[k]
                    out.moves[j, k] += share * step
                    total += step
                onward[j] = total
            for age in range(ages):
                hazard, older = hazards[t, age], min(age + 1, ages - 1)
                ended = stayed = 0.0
                for k in range(size):
                    ends, stays = hazard * onward[k], (1 - hazard) * behind[older, k]
                    ended += forward[t - 1, age, k] * ends
                    stayed += forward[t - 1, age, k] * stays
                    behind[age, k] = ends + stays
                out.change[first + t] += ended
                out.ended[kind, age] += ended
                out.reached[kind, age] += ended + stayed
