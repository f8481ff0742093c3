"""What all workbooks share: sheets that may be hidden, and cells that may be merged."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from rtm.reading.content import Merged, SourceFile, Table
from rtm.reading.grids import find_table
from rtm.reading.limits import check_cells


class Sheet(NamedTuple):
    title: str
    is_visible: bool
    rows: list[list[str]]
    numbers: list[int]
    merges: Iterable[Sequence[int]]
    """Each merged cell's column from 0, and the numbers of its first and last rows."""
    errors: list[int]
    """The number of the row of each cell that shows an error."""


def sheet_tables(source: SourceFile, sheet: Sheet, alone: bool) -> list[Table]:
    if not sheet.is_visible:
        source.leave_out_text("A hidden sheet.", f"sheet {sheet.title}", chain(*sheet.rows))
        return []
    part = source if alone else replace(source, name=f"{source.name}, {sheet.title}")
    part.leave_out(
        "A cell that shows an error, such as #N/A, was read as empty.", "row", sheet.errors
    )
    _fill_merged(sheet)
    table = find_table(part, sheet.rows, sheet.numbers, "row")
    return [table._replace(sheet=sheet.title)] if table else []


def _fill_merged(sheet: Sheet) -> None:
    """A cell that spans several rows speaks for each of them."""
    n_filled = 0
    for column, first, last in sheet.merges:
        start, end = bisect_left(sheet.numbers, first), bisect_right(sheet.numbers, last)
        if end - start < 2 or sheet.numbers[start] != first or column >= len(sheet.rows[start]):
            continue
        n_filled += end - start
        check_cells(n_filled)
        value = Merged(sheet.rows[start][column])
        for row in sheet.rows[start + 1 : end]:
            row += [""] * (column + 1 - len(row))
            row[column] = value
