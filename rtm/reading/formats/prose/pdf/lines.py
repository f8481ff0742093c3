"""Printed lines and their places, in points: x runs along the writing, and y down the page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

LOST = "\ufffd"


class Cell(NamedTuple):
    """A stretch of a line between wide gaps."""

    text: str
    left: float
    right: float


class Font(NamedTuple):
    name: bytes
    is_mapped: bool
    """Whether the file says which letters it draws. If not, its codes are taken for letters."""


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    cells: tuple[Cell, ...]
    quarter_turns: int

    def of_cells(self, cells: Iterable[Cell]) -> "Line":
        cells = tuple(cells)
        return self._replace(
            text=" ".join(cell.text for cell in cells),
            left=min(cell.left for cell in cells),
            right=max(cell.right for cell in cells),
            cells=cells,
        )


@dataclass
class Page:
    number: int
    lines: list[Line]
    """In the order in which they are drawn."""
    annotations: list[str]
    is_mostly_picture: bool


def body_size(lines: Iterable[Line]) -> float:
    """The size of type that most of the text has."""
    lengths: Counter[float] = Counter()
    for line in lines:
        lengths[line.size] += len(line.text)
    return max(lengths, key=lengths.__getitem__, default=0)


def main_turns(lines: list[Line]) -> int:
    """The direction in which most lines of a page run."""
    counts = Counter(line.quarter_turns for line in lines)
    return max(counts, key=counts.__getitem__, default=0)
