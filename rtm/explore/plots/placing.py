"""Finding room for words in a figure. Sizes are in pixels, for a figure of the usual width."""

from unicodedata import east_asian_width

import numpy as np

from rtm._core.arrays import Floats
from rtm._core.wording import shortened

_SIDES = {
    "bottom center": (0, -1),
    "top center": (0, 1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}
_TURNS = np.arange(2000)
_SPIRAL = 5 * np.sqrt(_TURNS)[:, None] * np.c_[2 * np.cos(2.4 * _TURNS), np.sin(2.4 * _TURNS)]


def text_width(text: str, size: float) -> float:
    """A rough width, in a sans-serif font of this size."""
    ems = (1 if east_asian_width(c) in "WF" else 0.66 if c.isupper() else 0.52 for c in text)
    return size * sum(ems)


def fitted(text: str, size: float, room: float) -> str:
    """`text`, shortened until it is no wider than `room`."""
    tried = (shortened(text, most) for most in range(min(len(text), round(2 * room / size)), 1, -1))
    return next((short for short in tried if text_width(short, size) <= room), text[:1])


def spread_out(centres: Floats, boxes: Floats, area: tuple[int, int]) -> Floats:
    """Move each box in turn along a spiral, to the first place where it covers no earlier one.

    A box that finds none gets NaN.
    """
    placed = np.full_like(centres, np.nan)
    for index, box in enumerate(boxes):
        earlier = np.isfinite(placed[:, 0])
        for steps in np.split(_SPIRAL, [20, 150, 600]):
            tried = centres[index] + steps
            is_free = _is_apart(tried, box + 2, placed[earlier], boxes[earlier])
            is_free &= _is_inside(tried, box, area)
            if is_free.any():
                placed[index] = tried[is_free.argmax()]
                break
    return placed


def label_sides(
    centres: Floats, radii: Floats, labels: list[str], area: tuple[int, int]
) -> list[str | None]:
    """For each circle in turn, a side where its label covers no other label and no number, and if
    possible no circle. None if there is no such side, but the first circle always has one."""
    taken, boxes = centres, np.full_like(centres, 16)
    sides: list[str | None] = []
    for centre, radius, label in zip(centres, radii, labels, strict=True):
        box = np.array([text_width(label, 12), 13])
        tried = centre + np.array(list(_SIDES.values())) * (max(radius, 8) + 3 + box / 2)
        is_inside = _is_inside(tried, box, area)
        is_free = is_inside & _is_apart(tried, box, taken, boxes)
        if not sides and not is_free.any():
            is_free = is_inside
        gaps = (np.abs(tried[:, None] - centres) - box / 2).clip(0)
        is_clear = (np.linalg.norm(gaps, axis=2) >= radii).all(axis=1)
        best = int((is_free * (1 + is_clear)).argmax())
        sides.append(list(_SIDES)[best] if is_free[best] else None)
        if is_free[best]:
            taken, boxes = np.vstack([taken, tried[best]]), np.vstack([boxes, box])
    return sides


def _is_inside(centres: Floats, box: Floats, area: tuple[int, int]) -> np.ndarray:
    return (np.abs(2 * centres - area) <= area - box).all(axis=1)


def _is_apart(centres: Floats, box: Floats, others: Floats, boxes: Floats) -> np.ndarray:
    across, up = (
        2 * np.abs(centres[:, None, axis] - others[:, axis]) >= box[axis] + boxes[:, axis]
        for axis in (0, 1)
    )
    return (across | up).all(axis=1)
