"""ψ, log Γ and exp on `Lanes`, as series that the tests compare with SciPy's functions.

Variational Bayes needs all three for every count in every iteration. With SciPy's, or with one
number at a time, RTM takes 1.5 to 2 times as long to train.
"""

import math

from rtm._core.kernel import inline_kernel
from rtm._core.lanes import Lanes, exponent, power_of_two, reciprocal, rounded

_LOG_2 = math.log(2)
_ROOT_2 = math.sqrt(2)
_STIRLING = math.log(2 * math.pi) / 2


@inline_kernel
def digamma_and_log_gamma(x: Lanes) -> tuple[Lanes, Lanes]:
    """ψ(x) and log Γ(x), by Stirling's series at y = x + 10 and the recurrence of Γ.

    With P(x) = x (x + 1) … (x + 9), log Γ(x) = log Γ(y) − log P(x) and ψ(x) = ψ(y) − P′(x) / P(x).
    """
    # (x + i) (x + 9 − i) = u + i (9 − i), so P is u (u + 8) (u + 14) (u + 18) (u + 20).
    u = x * (x + 9.0)
    product = u * (u * (u * (u * (u + 60.0) + 1308.0) + 12176.0) + 40320.0)
    slope = (u * (u * (u * (u * 5.0 + 240.0) + 3924.0) + 24352.0) + 40320.0) * (x * 2.0 + 9.0)
    y = x + 10.0
    # One division gives both 1/y and 1/P.
    both = reciprocal(y * product)
    r = both * product
    s = r * r
    log_y = _log(y)
    psi_tail = s * (s * (s * (s * (s * (1 / 132) - 1 / 240) + 1 / 252) - 1 / 120) + 1 / 12)
    gamma_tail = r * (s * (s * (s * (s * (1 / 1188) - 1 / 1680) + 1 / 1260) - 1 / 360) + 1 / 12)
    psi = log_y - r * 0.5 - psi_tail - slope * (both * y)
    return psi, (y - 0.5) * log_y - y + _STIRLING + gamma_tail - _log(product)


@inline_kernel
def _log(x: Lanes) -> Lanes:
    """x = 2ⁿ m with m near 1, and log m = 2 artanh((m − 1) / (m + 1))."""
    n = exponent(x * _ROOT_2)
    m = x * power_of_two(n * -1.0)
    z = (m - 1.0) * reciprocal(m + 1.0)
    s = z * z
    series = s * (s * (s * (s * (2 / 17) + 2 / 15) + 2 / 13) + 2 / 11) + 2 / 9
    return n * _LOG_2 + z * (s * (s * (s * (s * series + 2 / 7) + 2 / 5) + 2 / 3) + 2.0)


@inline_kernel
def exp(x: Lanes) -> Lanes:
    """x = n log 2 + r with r near 0, and Taylor's series for exp r."""
    n = rounded(x * (1 / _LOG_2))
    r = x - n * _LOG_2
    series = r * (r * (r * (r * (1 / 39916800) + 1 / 3628800) + 1 / 362880) + 1 / 40320) + 1 / 5040
    series = r * (r * (r * (r * series + 1 / 720) + 1 / 120) + 1 / 24) + 1 / 6
    return (r * (r * (r * series + 0.5) + 1.0) + 1.0) * power_of_two(n)
