"""Read columns one after the other.

Most programs draw text in the order in which it is read, and that order is kept. Some draw a page
row by row across its columns, or the right column first.
"""

import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from rtm.reading.formats.prose.pdf.lines import Line

_FEWEST_LINES = 3
_NARROWEST = 10
"""In sizes of type. Anything narrower is a table's column, or a column of speakers."""
_MOST_COLUMNS = 6


def in_reading_order(lines: list[Line], n_columns: int = _MOST_COLUMNS) -> list[Line]:
    gutter = _gutter(lines) if n_columns > 1 else None
    if gutter is None:
        return lines

    def spans_gutter(line: Line) -> bool:
        return any(cell.left < gutter < cell.right for cell in line.cells)

    ordered: list[Line] = []
    for is_wide, run in groupby(lines, spans_gutter):
        band = list(run)
        ordered += band if is_wide else _by_column(band, gutter, n_columns)
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """Just left of the first place, well into the page, at which many stretches of text start."""
    margin = min((line.left for line in lines), default=0)
    starts = Counter(
        round(cell.left / 4)
        for line in lines
        for cell in line.cells
        if min(cell.left - margin, cell.right - cell.left) > _NARROWEST * line.size * 0.8
    )
    counts = {start: count + starts[start + 1] for start, count in starts.items()}
    many = max(_FEWEST_LINES, max(counts.values(), default=0) / 2)
    return min((4 * start - 3 for start, count in counts.items() if count >= many), default=None)


def _by_column(band: list[Line], gutter: float, n_columns: int) -> list[Line]:
    halves = [
        (is_right, line.of_cells(cells))
        for line in band
        for is_right, cells in groupby(line.cells, lambda cell: cell.left >= gutter)
    ]
    left = [line for is_right, line in halves if not is_right]
    right = [line for is_right, line in halves if is_right]
    if min(len(left), len(right)) < _FEWEST_LINES:
        return band
    n_switches = sum(first != second for (first, _), (second, _) in pairwise(halves))
    is_row_by_row = n_switches >= min(len(left), len(right))
    is_beside = n_switches == 1 and right[0].y < left[-1].y and left[0].y < right[-1].y
    if not (is_row_by_row or is_beside) or not _are_columns(left, right):
        return band
    right = in_reading_order(right, n_columns - 1)
    directions = Counter(map(unicodedata.bidirectional, "".join(line.text for line in left[:5])))
    return right + left if directions["R"] + directions["AL"] > directions["L"] else left + right


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Both hold lines of text, of much the same width."""
    widths = [
        median(line.cells[0].right - line.cells[0].left for line in side) for side in (left, right)
    ]
    return min(widths) >= max(0.8 * _NARROWEST * left[0].size, 0.6 * max(widths))
