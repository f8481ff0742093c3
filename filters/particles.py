"""The particle filter: runs a `filters.swarm` over a stream of words, and records it."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from filters.contexts import (
    OUT_OF_RANGE,
    PREDICTIVE,
    Beam,
    Context,
    advance,
    next_words,
    open_start,
)
from filters.history import UNKNOWN, WORD, History
from filters.lineage import ANCESTOR, COLUMN, follow_dropping, follow_resampling, follow_restarts
from filters.results import FilterResult, Trace
from filters.swarm import (
    COUNT,
    RATE,
    WEIGHT,
    choose_reserve,
    drop_unused_starts,
    new_swarm,
    normalise,
    resample,
    restart,
    weigh,
)
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel
from rtm.errors import InputError
from rtm.progress import Progress, silent

TRACE_CELLS = 1_000_000
"""A trace holds at most this many frames × particles. Longer runs record every so many words."""
TIDY_EVERY = 16
"""Words between two sweeps for starts that no particle holds any more."""
PIECE = 20_000
"""Words between two reports of progress."""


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
        self._context, self._n_particles = context, n_particles
        self._least_size = float(resample_below * n_particles)
        self._rng = np.random.default_rng(seed)
        self._history = History(context.known)
        self._beam = Beam.empty(context, n_particles + TIDY_EVERY + 1)
        self._swarm = new_swarm(len(self._beam.starts), n_particles, rate)
        self._index = np.empty(len(self._beam.starts), np.int64)
        self._n_starts, self._effective_size = 1, float(n_particles)
        self._lineage = np.zeros((4, 0), np.int64)
        open_start(context, self._beam, 0, 0)

    @property
    def weights(self) -> Floats:
        return self._swarm[WEIGHT, self._columns()]

    @property
    def starts(self) -> Ints:
        """The first word of each particle's context."""
        return self._beam.starts[self._columns()]

    def update(
        self, word_ids: ArrayLike, trace: bool = False, progress: Progress = silent
    ) -> FilterResult:
        """Read more words. The result covers these words; positions count from the first ever."""
        first = self._history.length
        self._history.extend(word_ids)
        size, n_particles = self._history.length - first, self._n_particles
        stride = max(math.ceil(size / max(TRACE_CELLS // n_particles, 1)), 1) if trace else PIECE
        stops = np.minimum(np.arange(0, size, stride) + stride, size)
        shape = (len(stops) if trace else 0, n_particles)
        weights, starts, ancestors = np.empty(shape), *np.empty((2, *shape), np.int32)
        self._lineage = np.tile(self._columns() if trace else np.zeros(0, np.int64), (4, 1))
        out = np.empty((size, 5))
        for frame, stop in enumerate(stops.tolist()):
            self._lineage[ANCESTOR] = np.arange(self._lineage.shape[1])
            self._read(first + frame * stride, out[frame * stride : stop])
            if trace:
                weights[frame], starts[frame] = self.weights, self.starts
                ancestors[frame] = self._lineage[ANCESTOR]
            progress(stop / size)
        log_predictive, change, rate, effective_size, resampled = out.T.copy()
        recorded = None
        if trace:
            since_frame = np.diff(np.cumsum(resampled)[stops - 1], prepend=0) > 0
            recorded = Trace(first + stops - 1, weights, starts, ancestors, since_frame)
        known = self._history.words[first:] != UNKNOWN
        return FilterResult(
            log_predictive, change, rate, known, effective_size, resampled > 0, recorded
        )

    def next_words(self) -> Floats:
        """p(next word | the words so far), over the vocabulary."""
        swarm = self._swarm[:, : self._n_starts]
        mass, rates = swarm[COUNT] * swarm[WEIGHT], swarm[RATE]
        words = self._history.words
        return next_words(self._context, self._beam, mass * (1 - rates), mass @ rates, words)

    def _columns(self) -> Ints:
        """Each particle's column: in the order of the trace, if one is being kept."""
        if self._lineage.size:
            return self._lineage[COLUMN]
        counts = self._swarm[COUNT, : self._n_starts].astype(np.int64)
        return np.repeat(np.arange(self._n_starts), counts)

    def _read(self, first: int, out: Floats) -> None:
        self._n_starts, self._effective_size = _filter(
            (self._context, self._beam, self._history.links),
            (self._swarm, self._lineage, self._index),
            (self._n_particles, self._least_size),
            self._n_starts,
            self._effective_size,
            first,
            self._rng.random((len(out), 3)),
            out,
        )
        if not self._n_starts:
            raise InputError(OUT_OF_RANGE)


@vector_kernel
def _filter(
    text: tuple[Context, Beam, Ints],
    particles: tuple[Floats, Ints, Ints],
    sizes: tuple[int, float],
    n: int,
    effective_size: float,
    first: int,
    uniforms: Floats,
    out: Floats,
) -> tuple[int, float]:
    """Read one word per row of `out`. Returns the new number of starts and effective size,
    or zeros once a probability has left the range of floating point."""
    (context, beam, links), (swarm, lineage, index), (n_particles, least_size) = (
        text,
        particles,
        sizes,
    )
    latest = beam.latest
    for step in range(len(out)):
        t = first + step
        is_uneven = effective_size < least_size * (1 - 1e-9)
        is_tidy = t % TIDY_EVERY == TIDY_EVERY - 1
        if is_uneven or (is_tidy and least_size):
            n_reserved = choose_reserve(swarm, n, n_particles, beam.starts, t)
            if is_uneven:
                resample(swarm, n, n_particles, n_reserved, uniforms[step, 0])
                if lineage.size:
                    follow_resampling(lineage, swarm, n, index)
        if is_tidy:
            n = drop_unused_starts(swarm, n, beam, index)
            if lineage.size:
                follow_dropping(lineage, swarm)

        open_start(context, beam, n, t)
        known = links[t, WORD] != UNKNOWN
        if known:
            advance(context, beam, n + 1, links, t)
        word, change, rate = latest[PREDICTIVE, 0], 0.0, swarm[RATE, 0]
        if t > 0:
            word, change = weigh(swarm, n, latest, known)
            if not 0 < word < math.inf:
                return 0, 0.0
            if restart(swarm, n, uniforms[step, 1]):
                if lineage.size:
                    follow_restarts(lineage, swarm, n, uniforms[step, 2])
                n += 1
            effective_size, rate = normalise(swarm, n, word)
        out[step, 0], out[step, 1] = math.log(word) if known else 0.0, min(change / word, 1.0)
        out[step, 2], out[step, 3], out[step, 4] = rate, effective_size, is_uneven
    return n, effective_size
