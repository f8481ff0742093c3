"""Find the table in a grid of cells, which may have a title above it and empty rows within it."""

import re
from collections import Counter
from itertools import compress
from operator import not_

from rtm.reading.columns import is_known_name, is_text_name
from rtm.reading.content import SourceFile, Table
from rtm.reading.limits import check_table

_FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*")


def find_table(
    source: SourceFile, rows: list[list[str]], numbers: list[int], unit: str, delimiter: str = ""
) -> Table | None:
    """`numbers` gives each row's place in the file. None if every cell is empty."""
    is_filled = [bool("".join(row).strip()) for row in rows]
    filled = list(compress(range(len(rows)), is_filled))
    if not filled:
        return None
    top = first_row([rows[index] for index in filled[:200]])
    source.leave_out("A title above the table.", unit, (numbers[index] for index in filled[:top]))
    source.leave_out("An empty row.", unit, compress(numbers, map(not_, is_filled)))
    header, body = rows[filled[top]], filled[top + 1 :]
    has_header = source.settings.header
    if has_header is None:
        has_header = _is_header(header, [rows[index] for index in body[:50]])
    if not has_header:
        body = filled[top:]
        header = [""] * _usual_width([rows[index] for index in body])
        source.note(
            "The first row was read as data, not as column names.", unit, [numbers[body[0]]]
        )
    elif len(header) > 1:
        repeats = (numbers[index] for index in body if rows[index] == header)
        source.leave_out("The column names again.", unit, repeats)
        body = [index for index in body if rows[index] != header]
    rows, numbers = [rows[index] for index in body], [numbers[index] for index in body]
    width = _fit_delimited(header, rows) if delimiter else max(map(len, [header, *rows]))
    check_table(len(rows), width)
    for row in rows:
        if len(row) < width:
            row += [""] * (width - len(row))
    names = _distinct_names((header + [""] * width)[:width])
    return Table(names, rows, numbers, unit, delimiter=delimiter)


def first_row(rows: list[list[str]]) -> int:
    """How many rows of title stand above the table."""
    cells = [[cell for cell in row if cell.strip()] for row in rows]
    usual = _usual_width(cells)
    headers = [
        index
        for index, row in enumerate(cells[:20])
        if any(map(is_text_name, row)) and _looks_like_names(row) and (row[1:] or usual == 1)
    ]
    if headers:
        # Rows of running text above it are data, and the word "text" is just one of their values.
        above = [cell for row in cells[: headers[0]] if len(row) >= usual > 1 for cell in row]
        if _looks_like_names(above) and not any(map(is_known_name, cells[0][1:])):
            return headers[0]
    for index, row in enumerate(cells[:20]):
        if len(row) >= usual or 2 * len(row) > max(usual, 2) or is_text_name(row[0]):
            # With no names to head it, a short first row is data with gaps, not a title.
            return index if _is_header(rows[index], rows[index + 1 : 50]) else 0
    return 0


def _fit_delimited(header: list[str], rows: list[list[str]]) -> int:
    """The table's true width. Drops the empty cells with which programs pad or end their rows.

    A mostly empty last column with no name holds the overflow of a text that was split.
    """
    width = len(header)
    check_table(len(rows), width)
    while width > 1 and not header[width - 1].strip():
        if 2 * sum(len(row) >= width and bool(row[width - 1].strip()) for row in rows) > len(rows):
            break
        width -= 1
    padding = len(header) - width
    padding += len(rows) > 1 and all(len(row) > len(header) and not row[-1].strip() for row in rows)
    if padding:
        for row in rows:
            for _ in range(padding):
                if len(row) > width and not row[-1].strip():
                    row.pop()
    return width


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _looks_like_names(cells: list[str]) -> bool:
    """Names are short and are not sentences. A survey's questions are names too."""
    return all(
        cell.endswith(("?", "？", ":")) or (len(cell) <= 60 and not cell.endswith((".", "。", "!")))
        for cell in map(str.strip, cells)
        if len(cell) > 12
    )


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    if any(map(is_known_name, row)):
        return any(map(is_text_name, row)) or _looks_like_names(row) or _heads_figures(row, below)
    if any(_FIGURE.fullmatch(cell.strip()) for cell in row[:2]):
        return False
    if _heads_figures(row, below):
        return True
    if not below or not _looks_like_names(row):
        return False
    # Short answers look like names, unless the rows below are much longer.
    usual = sum(len("".join(other)) for other in below) / len(below)
    return 2 * len("".join(row)) < usual or all(
        len(cell.split()) <= 1 or cell.endswith(("?", "？", ":")) for cell in row
    )


def _heads_figures(row: list[str], below: list[list[str]]) -> bool:
    """Whether a word stands over a column of figures or dates."""
    for index, name in enumerate(row):
        column = [other[index].strip() for other in below if index < len(other) and other[index]]
        figures = column and all(map(_FIGURE.fullmatch, column))
        if figures and name.strip() and not _FIGURE.fullmatch(name.strip()):
            return True
    return False


def _distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"Column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
