"""The particle filter (slides, "Particle Filter" 1-4, equations 8-9).

A particle is one guess at where the context last changed. For each word y it has

    a = ρ p(y | empty)        b = (1 − ρ) p(y | its history)

Its weight is multiplied by a + b, and it restarts with probability a / (a + b). When the weights
have grown uneven, heavy particles are copied over light ones. To learn ρ, each particle uses the
mean of a Beta posterior from its own count of changes.

Particles with the same start share one column of a `Beam`, so a context is computed once.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from filters.contexts import Beam, Context, advance, keep_starts, next_words, open_start
from filters.history import UNKNOWN, WORD, History
from filters.rates import PRIOR_CHANGES, PRIOR_WORDS
from filters.results import FilterResult, Trace
from rtm.arrays import Floats, Ints
from rtm.kernel import inline_kernel, kernel, vector_kernel
from rtm.progress import Progress, silent

TRACE_CELLS = 1_000_000
"""A trace holds at most this many frames × particles. Longer runs record every so many words."""
TIDY_EVERY = 16
"""Words between two sweeps for starts that no particle holds any more."""
PIECE_CELLS = 20_000_000
"""Words × particles between two reports of progress."""


class _Swarm(NamedTuple):
    weights: Floats
    changes: Floats
    columns: Ints
    """Each particle's column of the beam."""
    ancestors: Ints
    """Each particle's ancestor in the latest frame of the trace."""
    odds: Floats
    spare: Floats
    index: Ints


class ParticleFilter:
    """A filter that takes words in pieces. How the text is cut makes no difference to the result."""

    def __init__(
        self,
        context: Context,
        rate: float | None,
        n_particles: int,
        resample_below: float,
        seed: int,
    ) -> None:
        self._context, self._rate, self._resample_below = context, rate, resample_below
        self._rng = np.random.default_rng(seed)
        self._history = History(context.known)
        self._beam = Beam.empty(context, n_particles + TIDY_EVERY + 1)
        self._n_starts = 0
        self._swarm = _Swarm(
            np.full(n_particles, 1 / n_particles),
            np.zeros(n_particles),
            np.zeros(n_particles, np.uint32),
            np.arange(n_particles),
            np.empty(n_particles),
            np.empty(n_particles),
            np.empty(len(self._beam.starts), np.int64),
        )
        self._effective_size = float(n_particles)

    @property
    def weights(self) -> Floats:
        return self._swarm.weights / self._swarm.weights.sum()

    @property
    def starts(self) -> Ints:
        """The first word of each particle's context."""
        return self._beam.starts[self._swarm.columns]

    def update(
        self, word_ids: ArrayLike, trace: bool = False, progress: Progress = silent
    ) -> FilterResult:
        """Read more words. The result covers these words; positions count from the first ever."""
        first = self._history.length
        self._history.extend(word_ids)
        stop, n_particles = self._history.length, len(self._swarm.weights)
        n_frames = max(TRACE_CELLS // n_particles, 1)
        stride = max(
            math.ceil((stop - first) / n_frames) if trace else PIECE_CELLS // n_particles, 1
        )
        out = np.empty((stop - first, 5))
        positions = np.minimum(np.arange(first, stop, stride) + stride, stop) - 1
        shape = (len(positions) if trace else 0, n_particles)
        weights, starts, ancestors = (
            np.empty(shape),
            np.empty(shape, np.int32),
            np.empty(shape, np.int32),
        )
        identity = np.arange(n_particles)
        for frame, last in enumerate(positions.tolist()):
            at = first + frame * stride
            self._swarm.ancestors[:] = identity
            self._read(at, out[at - first : last + 1 - first])
            if trace:
                weights[frame], starts[frame] = self.weights, self.starts
                ancestors[frame] = self._swarm.ancestors
            progress((last + 1 - first) / (stop - first))
        log_predictive, change, rate, effective_size, resampled = out.T.copy()
        since_frame = np.diff(np.cumsum(resampled)[positions - first], prepend=0) > 0
        return FilterResult(
            log_predictive,
            change,
            rate,
            self._history.words[first:] != UNKNOWN,
            effective_size,
            resampled > 0,
            Trace(positions, weights, starts, ancestors, since_frame) if trace else None,
        )

    def next_words(self) -> Floats:
        """p(next word | the words so far), over the vocabulary."""
        t, weights = self._history.length, self.weights
        base, per_change = _rate_terms(self._fixed_rate, t)
        rates = base + per_change * self._swarm.changes
        shares = np.bincount(self._swarm.columns, weights * (1 - rates), self._n_starts)
        return next_words(
            self._context,
            self._beam,
            shares[: self._n_starts],
            weights @ rates,
            self._history.words,
        )

    @property
    def _fixed_rate(self) -> float:
        return math.nan if self._rate is None else float(self._rate)

    def _read(self, first: int, out: Floats) -> None:
        self._n_starts, self._effective_size = _filter(
            self._context,
            self._beam,
            self._n_starts,
            self._swarm,
            self._effective_size,
            self._history.links,
            first,
            self._fixed_rate,
            self._resample_below * len(self._swarm.weights),
            self._rng.random((len(out), 2)),
            out,
        )


@inline_kernel
def _rate_terms(fixed_rate: float, t: int) -> tuple[float, float]:
    """Before word t, a particle's ρ is the first term plus the second times its changes."""
    if t == 0:
        return 1.0, 0.0
    if math.isnan(fixed_rate):
        return PRIOR_CHANGES / (PRIOR_WORDS + t - 1), 1 / (PRIOR_WORDS + t - 1)
    return fixed_rate, 0.0


@vector_kernel
def _filter(
    context: Context, beam: Beam, n: int, swarm: _Swarm, effective_size: float, links: Ints,
    first: int, fixed_rate: float, least_size: float, uniforms: Floats, out: Floats,
) -> tuple[int, float]:  # fmt: skip
    weights, changes, columns, odds = swarm.weights, swarm.changes, swarm.columns, swarm.odds
    predictive = beam.predictive
    for step in range(len(out)):
        t = first + step
        resample = effective_size < least_size
        if resample:
            _resample(swarm, uniforms[step, 0])
        if n and t % TIDY_EVERY == 0:
            n = _drop_unused_starts(beam, n, swarm)
        open_start(context, beam, n, t)
        known, empty = links[t, WORD] != UNKNOWN, 1.0
        if known:
            advance(context, beam, n + 1, links, t)
            empty = predictive[n]
        for i in range(len(weights)):
            odds[i] = predictive[columns[i]] if known else 1.0

        base, per_change = _rate_terms(fixed_rate, t)
        word, change = 0.0, 0.0
        for i in range(len(weights)):  # Equation 9.
            rate = base + per_change * changes[i]
            a, b = rate * empty, (1 - rate) * odds[i]
            change += weights[i] * a
            weights[i] *= a + b
            word += weights[i]
            odds[i] = a / (a + b)

        # Systematic sampling: each particle restarts with its own probability, and the number
        # that do is as near to the expected number as it can be.
        due, restarted = uniforms[step, 1], False
        for i in range(len(weights)):
            due -= odds[i]
            if due < 0:
                due += 1
                columns[i], restarted = n, True
                changes[i] += t > 0
        n += restarted

        squares, mean_changes = 0.0, 0.0
        for i in range(len(weights)):
            weights[i] /= word
            squares += weights[i] * weights[i]
            mean_changes += weights[i] * changes[i]
        effective_size = 1 / squares
        base, per_change = _rate_terms(fixed_rate, t + 1)
        out[step, 0] = math.log(word) if known else 0.0
        out[step, 1] = min(change / word, 1.0) if t else 0.0
        out[step, 2] = base + per_change * mean_changes
        out[step, 3], out[step, 4] = effective_size, resample
    return n, effective_size


@kernel
def _resample(swarm: _Swarm, uniform: float) -> None:
    """Systematic resampling: one comb of evenly spaced teeth over the cumulative weights."""
    size, parents = len(swarm.weights), swarm.index
    parent, reach = 0, swarm.weights[0]
    for i in range(size):
        while reach * size < i + uniform and parent < size - 1:
            parent += 1
            reach += swarm.weights[parent]
        parents[i] = parent
    for i in range(size):
        swarm.odds[i], swarm.spare[i] = swarm.changes[parents[i]], swarm.columns[parents[i]]
        parents[i] = swarm.ancestors[parents[i]]
    for i in range(size):
        swarm.changes[i], swarm.columns[i] = swarm.odds[i], swarm.spare[i]
        swarm.ancestors[i], swarm.weights[i] = parents[i], 1 / size


@kernel
def _drop_unused_starts(beam: Beam, n: int, swarm: _Swarm) -> int:
    used, moved_to = swarm.index, beam.work[0]
    for s in range(n):
        used[s] = False
    for column in swarm.columns:
        used[column] = True
    kept = 0
    for s in range(n):
        if used[s]:
            used[kept], moved_to[s] = s, kept
            kept += 1
    if kept < n:
        keep_starts(beam, used, kept)
        for i in range(len(swarm.columns)):
            swarm.columns[i] = moved_to[swarm.columns[i]]
    return kept
