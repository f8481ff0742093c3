"""Topic colours. A topic's number is always shown with its colour, which is never the only cue."""

from functools import cache

# Okabe and Ito's six that show on white and on near black, and four that keep as far from those
# and from each other under each kind of colour blindness. tests/rtm/explore/test_palette.py
# measures that.
_BASE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"),
    *("#D55E00", "#8888FF", "#994444", "#BBAA55", "#996633"),
)
_SHADES = (0.0, 0.3, -0.28, 0.15, -0.14)
"""How much each later round of ten is lightened."""

NEUTRAL = "#8A8F98"
"""For what has no topic, on either theme."""


@cache
def topic_colour(index: int) -> str:
    return lightened(_BASE[index % len(_BASE)], _SHADES[index // len(_BASE) % len(_SHADES)])


def lightened(colour: str, amount: float) -> str:
    """Moved this far towards white, or black if negative."""
    limit = 255 if amount > 0 else 0
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(c + (limit - c) * abs(amount)) for c in channels).hex().upper()


def ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast on `colour` by WCAG 2."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#FFFFFF"
