"""From change probabilities to the boundaries with the least expected error.

Pk slides a window over the text and asks whether it holds a boundary. A cut is worth making where
the windows that it would newly fall in probably hold a change. That finds a change
that is certain to be nearby even when no one place is likely, which the likeliest path misses.
"""

import heapq
import math
from itertools import pairwise

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import kernel

# A window wants a boundary if the chance that it holds no change is below this.
_DOUBT = 0.5
# The worth of hitting a change exactly, against about 0.5 for being in all of its windows.
_EXACT_PLACE = 0.5
_LEAST_WORTH = 0.03


def boundaries(probability: Floats) -> Ints:
    """The cuts that are worth making."""
    is_cut = np.zeros(len(probability), np.bool_)
    _cut(np.ascontiguousarray(probability), is_cut)
    return np.flatnonzero(is_cut)


def refine(probability: Floats, cuts: Ints, count: int) -> Ints:
    """Add cuts until there are `count`: each at the likeliest place that has room around it."""
    n = len(probability)
    queue: list[tuple[float, int, int, int]] = []

    def offer(start: int, stop: int) -> None:
        if stop - start > 1:
            before = np.arange(1, stop - start)
            room = np.sqrt(np.minimum(before, before[::-1]))
            values = (probability[start + 1 : stop] + 1e-9) * room
            best = int(values.argmax())
            heapq.heappush(queue, (-values[best], start + 1 + best, start, stop))

    chosen = cuts.tolist()
    for start, stop in pairwise([0, *chosen, n]):
        offer(start, stop)
    while queue and len(chosen) < count:
        _, cut, start, stop = heapq.heappop(queue)
        chosen.append(cut)
        offer(start, cut)
        offer(cut, stop)
    return np.array(sorted(chosen), np.int64)


@kernel
def _cut(probability: Floats, is_cut: Bools) -> None:
    """Make the best cut, then treat each side alike."""
    n = len(probability)
    expected = 1.0
    unchanged = np.zeros(n + 1)  # log p(no change at places before i), were they independent
    for i in range(n):
        expected += probability[i]
        unchanged[i + 1] = unchanged[i] + math.log(max(1.0 - probability[i], 1e-9))
    k = max(int(n / expected / 2 + 0.5), 1)
    gains = np.zeros(n + 1)  # of putting a boundary in each window before i
    for i in range(n):
        same = math.exp(unchanged[i + k + 1] - unchanged[i + 1]) if i + k < n else _DOUBT
        gains[i + 1] = gains[i] + (_DOUBT - same) / k

    pending = [(0, n)]
    while pending:
        start, stop = pending.pop()
        best, cut = _LEAST_WORTH, 0
        for i in range(start + 1, stop):
            first = max(i - k, start)
            windows = gains[max(min(i, stop - k), first)] - gains[first]
            # Next to a cut, probability is more likely that cut's doubt than another change.
            # The text's end counts as a cut. Its start does not: introductions can be short.
            room = min(i - start if start else n, stop - i) / (2 * k)
            value = windows + _EXACT_PLACE * probability[i] * max(
                min(room, 1.0), 2 * probability[i] - 1
            )
            # Ties go to the middle, which keeps the work near n log n.
            value += 1e-6 * min(i - start, stop - i) / (stop - start)
            if value > best:
                best, cut = value, i
        if cut:
            is_cut[cut] = True
            pending.append((start, cut))
            pending.append((cut, stop))
