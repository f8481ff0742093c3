"""From change probabilities to boundaries.

A text gets about as many cuts as it probably has changes. They go where they lower the expected
Pk most. Pk slides a window over the text and asks whether it holds a boundary, so that finds a
change that is certain to be nearby even when no one place is likely.
"""

import heapq
import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel

# The cuts fall short of the expected changes by this many standard deviations, before rounding.
_CAUTION = 0.5
# The worth of hitting a change exactly, against about 0.5 for being in all of its windows.
_EXACT_PLACE = 0.5
# A cut that is worth this much is made whatever the count.
_CLEAR = 0.25
_SLIGHT = 0.03
# A segment of less than this share of the usual length needs a likely change to make it.
_SLIVER = 0.15


def boundaries(probability: Floats, is_calibrated: bool = True) -> Ints:
    """The cuts that are worth making.

    Unless the chances are calibrated their sum is no guide, and each cut must lower the error.
    """
    probability = np.ascontiguousarray(probability, np.float64)
    expected, deviation = probability.sum(), math.sqrt(abs(float(probability @ (1 - probability))))
    count = max(round(expected - _CAUTION * deviation), 0)
    count, least = (count, _CLEAR) if is_calibrated else (0, _SLIGHT)
    if expected < _CLEAR:
        return np.zeros(0, np.int64)
    n = len(probability)
    window = max(round(n / (expected + 1) / 2), 1)
    # log p(no change at the places up to each), were they independent
    unchanged = np.cumsum(np.log(np.maximum(1 - probability, 1e-9)))
    gains = np.zeros(n + 1)  # Of putting a boundary in each window before i.
    gains[1 : n + 1 - window] = (0.5 - np.exp(unchanged[window:] - unchanged[:-window])) / window
    return _split(partial(_best_cut, probability, gains.cumsum(), window), n, [], count, least)


def refine(probability: Floats, cuts: Ints, count: int) -> Ints:
    """Add cuts until there are `count`: each at the likeliest place that has room around it."""

    def likeliest(start: int, stop: int) -> tuple[float, int]:
        before = np.arange(1, stop - start)
        room = np.sqrt(np.minimum(before, before[::-1]))
        values = (probability[start + 1 : stop] + 1e-9) * room
        return values.max(), start + 1 + int(values.argmax())

    return _split(likeliest, len(probability), cuts.tolist(), count)


def _split(
    best: Callable[[int, int], tuple[float, int]],
    n: int,
    cuts: list[int],
    count: int,
    clear: float = math.inf,
) -> Ints:
    """Make the best cut of any segment until there are `count`, and none is worth over `clear`.

    `best` gives the worth and the place of a segment's best cut.
    """
    queue: list[tuple[float, int, int, int]] = []

    def offer(start: int, stop: int) -> None:
        if stop - start > 1:
            worth, cut = best(start, stop)
            heapq.heappush(queue, (-worth, cut, start, stop))

    for start, stop in pairwise([0, *cuts, n]):
        offer(start, stop)
    while queue and (len(cuts) < count or -queue[0][0] > clear):
        _, cut, start, stop = heapq.heappop(queue)
        cuts.append(cut)
        offer(start, cut)
        offer(cut, stop)
    return np.array(sorted(cuts), np.int64)


@kernel
def _best_cut(
    probability: Floats, gains: Floats, window: int, start: int, stop: int
) -> tuple[float, int]:
    best, cut = -math.inf, 0
    for i in range(start + 1, stop):
        first, chance = max(i - window, start), probability[i]
        windows = gains[max(min(i, stop - window), first)] - gains[first]
        # Next to a cut, probability is more likely that cut's doubt than another change.
        # The text's end counts as a cut. Its start does not: introductions can be short.
        room = min(i - start if start else len(probability), stop - i) / (2 * window)
        value = windows + _EXACT_PLACE * chance * max(min(room, 1.0), 2 * chance - 1)
        # Pk hardly notices a sliver of a segment, but a reader does.
        value -= _CLEAR * max(1 - room / _SLIVER, 0.0) * max(1 - 2 * chance, 0.0)
        # Ties go to the middle, which keeps the work near n log n.
        value += 1e-6 * min(i - start, stop - i) / (stop - start)
        if value > best:
            best, cut = value, i
    return best, cut
