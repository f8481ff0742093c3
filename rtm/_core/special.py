"""Special functions that numba lacks."""

import math

from rtm._core.kernel import vector_kernel


@vector_kernel
def digamma(x: float) -> float:
    """ψ(x) for x > 0, to about 1e-13: shift up by ten, then the asymptotic series."""
    shift = 0.0
    if x < 10.0:
        # 1/(x+i) + 1/(x+9-i) share a numerator, which halves the divisions.
        u = x * (x + 9.0)
        shift = (2.0 * x + 9.0) * (
            1.0 / u + 1.0 / (u + 8.0) + 1.0 / (u + 14.0) + 1.0 / (u + 18.0) + 1.0 / (u + 20.0)
        )
        x += 10.0
    s = 1.0 / (x * x)
    series = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return math.log(x) - 0.5 / x - series - shift
