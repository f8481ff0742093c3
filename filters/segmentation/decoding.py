"""From change probabilities to the boundaries with the least expected error.

Pk slides a window over the text and asks whether it holds a boundary. A cut is worth making where
the windows that it would newly fall in probably hold a change. That finds a change
that is certain to be nearby even when no one place is likely, which the likeliest path misses.
"""

import math

import numpy as np

from rtm.arrays import Floats, Ints
from rtm.kernel import kernel

# A window wants a boundary if the chance that it holds no change is below this.
_DOUBT = 0.4
# The worth of hitting a change exactly, against about 0.4 for being in all of its windows.
_EXACT_PLACE = 0.5
_LEAST_WORTH = 0.04


def boundaries(probability: Floats, count: int | None = None) -> Ints:
    """The cuts that are worth making, or else the best `count`. More cuts include fewer."""
    worth = np.full(len(probability), -np.inf)
    floor = _LEAST_WORTH if count is None else -np.inf
    _rank(probability.astype(np.float64), floor, worth)
    if count is None:
        return np.flatnonzero(worth > floor)
    return np.sort(1 + np.argsort(-worth[1:], kind="stable")[:count])


@kernel
def _rank(probability: Floats, floor: float, worth: Floats) -> None:
    """Make the best cut, then treat each side alike. No cut is worth more than one made before."""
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

    pending = [(0, n, math.inf)]
    while pending:
        start, stop, ceiling = pending.pop()
        best, cut = floor, 0
        for i in range(start + 1, stop):
            first = max(i - k, start)
            windows = gains[max(min(i, stop - k), first)] - gains[first]
            # Next to a cut, probability is more likely that cut's doubt than another change.
            room = min(i - start if start else n, stop - i if stop < n else n) / (2 * k)
            value = windows + _EXACT_PLACE * probability[i] * max(min(room, 1.0), probability[i])
            # Ties go to the middle, which keeps the work near n log n.
            value += 1e-6 * min(i - start, stop - i) / (stop - start)
            if value > best:
                best, cut = value, i
        if cut:
            worth[cut] = min(best, ceiling - 1e-9)
            pending.append((start, cut, worth[cut]))
            pending.append((cut, stop, worth[cut]))
