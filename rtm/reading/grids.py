"""Find the table in a grid of cells, which may have a title above it and empty rows within it."""

import re
from collections import Counter

from rtm.reading.columns import is_known_name, is_text_name
from rtm.reading.content import Source, Table
from rtm.reading.limits import check_table

_FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*")


def find_table(
    source: Source, rows: list[list[str]], numbers: list[int], unit: str, delimiter: str = ""
) -> Table | None:
    """`rows` leaves out those with no cells. None if every cell is empty."""
    filled = [index for index, row in enumerate(rows) if "".join(row).strip()]
    if not filled:
        return None
    top = first_row([rows[index] for index in filled[:200]])
    source.leave_out("A title above the table.", unit, [numbers[index] for index in filled[:top]])
    if len(filled) < len(rows):
        empty = set(range(len(rows))).difference(filled)
        source.leave_out("An empty row.", unit, [numbers[index] for index in empty])
    rows, numbers = ([items[index] for index in filled[top:]] for items in (rows, numbers))  # type: ignore[assignment]
    has_header = source.settings.header
    if has_header is None:
        has_header = _is_header(rows[0], rows[1:50])
    if has_header:
        header, rows, numbers = rows[0], rows[1:], numbers[1:]
        repeats = {index for index, row in enumerate(rows) if row == header and len(row) > 1}
        if repeats:
            source.leave_out("The column names again.", unit, [numbers[at] for at in repeats])
            rows = [row for index, row in enumerate(rows) if index not in repeats]
            numbers = [number for index, number in enumerate(numbers) if index not in repeats]
    else:
        header = [""] * min(len(rows[0]), _usual_width(rows))
        source.note("The first row was read as data, not as column names.", unit, numbers[:1])
    width = len(header)
    if not delimiter:
        width = max(width, max(map(len, rows), default=0))
    elif len(rows) > 1 and all(len(row) > width and not row[-1].strip() for row in rows):
        # Each row ends with a delimiter that the header lacks.
        width += 1
    check_table(len(rows), width)
    for row in rows:
        if len(row) < width:
            row += [""] * (width - len(row))
    names = _distinct_names(header + [""] * (width - len(header)))
    return Table(names, rows, numbers, unit, delimiter=delimiter)


def first_row(rows: list[list[str]]) -> int:
    """How many rows of title stand above the table."""
    cells = [[cell for cell in row if cell.strip()] for row in rows]
    usual = _usual_width(cells)
    for index, row in enumerate(cells[:20]):
        if len(row) > 1 and any(map(is_text_name, row)) and _looks_like_names(row):
            return index
    for index, row in enumerate(cells[:20]):
        if row and is_text_name(row[0]) and len(row) == 1:
            return index
        if len(row) >= usual or (len(row) > 1 and 2 * len(row) > usual):
            # With no names to head it, a short first row is data with gaps, not a title.
            return index if _is_header(rows[index], rows[index + 1 : 50]) else 0
    return 0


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
