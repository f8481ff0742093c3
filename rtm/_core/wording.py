"""Small pieces of English."""

import math
from collections.abc import Sequence
from typing import SupportsFloat, SupportsInt

_LEAST_PERCENT = 0.001


def plural(count: SupportsInt, noun: str, several: str = "") -> str:
    """The count with its noun. `several` is the plural of a noun that takes more than an s."""
    return f"{int(count):,} {noun if int(count) == 1 else several or f'{noun}s'}"


def percent(share: SupportsFloat, exact: bool = False) -> str:
    """A share to two significant digits, never rounded to nothing or to certainty.

    `exact` keeps every digit, for a setting. `wording.js` words a share in the same way.
    """
    value = 100 * float(share)
    if exact or value == 0:
        return f"{value:g}%"
    if math.isnan(value):
        return "unknown"
    if value < 0:
        return f"−{percent(-float(share))}"
    if value < _LEAST_PERCENT:
        return f"<{_LEAST_PERCENT}%"
    if 99.5 <= value < 100:
        return ">99%"
    decimals = sum(value < limit for limit in (9.95, 0.995, 0.0995, 0.00995))
    return f"{math.floor(value * 10**decimals + 0.5) / 10**decimals:.{decimals}f}%"


def first_of(shown: SupportsInt, total: SupportsInt, noun: str, which: str = "first") -> str:
    """What a list that is cut short says of itself, or nothing if it is whole."""
    if int(shown) >= int(total):
        return ""
    return f"Showing the {which} {int(shown):,} of {plural(total, noun)}."


def listed(items: Sequence[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
