"""The particle filter: runs a `filters.swarm` over a stream of words, and records it.

To learn ρ, each particle uses the mean of a Beta posterior from its own count of changes.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from filters.contexts import Beam, Context, advance, next_words, open_start
from filters.history import UNKNOWN, WORD, History
from filters.rates import PRIOR_CHANGES, PRIOR_WORDS
from filters.results import FilterResult, Trace
from filters.swarm import (
    Swarm,
    choose_reserve,
    drop_unused_starts,
    normalise,
    resample,
    restart,
    weigh,
)
from rtm.arrays import Floats, Ints
from rtm.kernel import inline_kernel, kernel
from rtm.progress import Progress, silent

TRACE_CELLS = 1_000_000
"""A trace holds at most this many frames × particles. Longer runs record every so many words."""
TIDY_EVERY = 16
"""Words between two sweeps for starts that no particle holds any more."""
PIECE_CELLS = 20_000_000
"""Words × particles between two reports of progress."""


class ParticleFilter:
    """A filter that takes words in pieces. How they are cut makes no difference."""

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
        self._swarm = Swarm.of(n_particles, len(self._beam.starts))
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


@kernel
def _filter(
    context: Context,
    beam: Beam,
    n: int,
    swarm: Swarm,
    effective_size: float,
    links: Ints,
    first: int,
    fixed_rate: float,
    least_size: float,
    uniforms: Floats,
    out: Floats,
) -> tuple[int, float]:
    """Read one word per row of `out`. Returns the new number of starts and effective size."""
    for step in range(len(out)):
        t = first + step
        is_uneven = t > 0 and effective_size < least_size
        if is_uneven:
            resample(swarm, beam, n, t, uniforms[step, 0])
        is_tidy = t > 0 and t % TIDY_EVERY == 0
        if is_tidy:
            n = drop_unused_starts(swarm, beam, n)
        if is_uneven or (is_tidy and least_size > 0):
            choose_reserve(swarm, beam, n, t)
        open_start(context, beam, n, t)
        known = links[t, WORD] != UNKNOWN
        if known:
            advance(context, beam, n + 1, links, t)
        else:
            for s in range(n + 1):
                beam.work[0, s] = 1.0
        base, per_change = _rate_terms(fixed_rate, t)
        word, change, followed = weigh(
            swarm, beam.predictive if known else beam.work[0], n, base, per_change
        )
        restarted = restart(swarm, n, t > 0, change / followed, uniforms[step, 1])
        effective_size, mean_changes = normalise(swarm)
        swarm.start_changes[n] = mean_changes + (t > 0)
        n += restarted
        base, per_change = _rate_terms(fixed_rate, t + 1)
        out[step, 0] = math.log(word) if known else 0.0
        out[step, 1] = min(change / word, 1.0) if t else 0.0
        out[step, 2] = base + per_change * mean_changes
        out[step, 3], out[step, 4] = effective_size, is_uneven
    return n, effective_size
