"""Special functions that numba lacks."""

import math

from rtm._core.kernel import vector_kernel


@vector_kernel
def digamma(x: float) -> float:
    """ψ(x) for x > 0, to about 1e-13: ψ(x) = ψ(x + 1) − 1/x, then the asymptotic series."""
    # The sum of the 1/x is kept as a fraction, as dividing is the slow step.
    above, below = 0.0, 1.0
    while x < 10.0:
        above, below = above * x + below, below * x
        x += 1.0
    s = 1.0 / (x * x)
    series = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return math.log(x) - 0.5 / x - series - above / below
