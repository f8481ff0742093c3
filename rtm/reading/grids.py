"""Find the table in a grid of cells, which may have a title above it and empty rows within it."""

from itertools import compress
from operator import not_

from rtm.errors import InputError
from rtm.reading.columns import ID, plain
from rtm.reading.content import SourceFile, Table
from rtm.reading.headers import first_row, is_header, usual_width, with_further_rows
from rtm.reading.limits import check_table
from rtm.reading.report import places


def find_table(
    source: SourceFile, rows: list[list[str]], numbers: list[int], unit: str, delimiter: str = ""
) -> Table | None:
    """`numbers` gives each row's place in the file. None if every cell is empty."""
    is_filled = [bool("".join(row).strip()) for row in rows]
    if not any(is_filled):
        return None
    empty = list(compress(numbers, map(not_, is_filled)))
    rows, numbers = list(compress(rows, is_filled)), list(compress(numbers, is_filled))
    top, has_header = _find_header(source, rows, numbers, unit)
    source.leave_out("A title above the table.", unit, numbers[:top])
    source.leave_out("An empty row.", unit, empty)
    if has_header:
        header, aliases, n_more = with_further_rows(rows[top], rows[top + 1 : top + 50])
        first = top + 1 + n_more
        source.leave_out("Part of the header, not an answer.", unit, numbers[top + 1 : first])
    else:
        header, aliases, first = [""] * usual_width(rows[top:]), [], top
        source.note("The first row was read as data, not as column names.", unit, [numbers[top]])
    heading, place = rows[top:first], places(unit, numbers[top:first]) if has_header else ""
    rows, numbers = rows[first:], numbers[first:]
    if len(header) > 1 and any(row in rows for row in heading):
        is_data = [row not in heading for row in rows]
        source.leave_out("The column names again.", unit, compress(numbers, map(not_, is_data)))
        rows, numbers = list(compress(rows, is_data)), list(compress(numbers, is_data))
    if delimiter:
        header = _with_unnamed_columns(source, header[: _fit_delimited(header, rows)], rows)
    width = len(header) if delimiter else max(map(len, [header, *rows]))
    check_table(len(rows), width)
    for row in rows:
        if len(row) < width:
            row += [""] * (width - len(row))
    names = distinct_names((header + [""] * width)[:width])
    table = Table(names, rows, numbers, unit, delimiter=delimiter, header_place=place)
    return table._replace(aliases=tuple(aliases[:width]))


def _find_header(
    source: SourceFile, rows: list[list[str]], numbers: list[int], unit: str
) -> tuple[int, bool]:
    """The table's first row, and whether it names the columns."""
    settings = source.settings
    if settings.header_row:
        if settings.header_row not in numbers:
            raise InputError(
                f"The header cannot be {unit} {settings.header_row:,}: no row starts there."
            )
        return numbers.index(settings.header_row), settings.header is not False
    top = first_row(rows[:200])
    if settings.header is None:
        return top, is_header(rows[top], rows[top + 1 : top + 51])
    return top, settings.header


def _with_unnamed_columns(
    source: SourceFile, header: list[str], rows: list[list[str]]
) -> list[str]:
    """The header with the columns that it lacks, for which shorter rows get empty cells."""
    at = _place_of_surplus(header, rows[:200])
    surplus = 0 if at is None else max(map(len, rows), default=0) - len(header)
    if at is None or surplus <= 0:
        return header
    check_table(len(rows), len(header) + surplus)
    for row in rows:
        own = max(len(row) - len(header), 0)
        row[at + own : at + own] = [""] * (surplus - own)
    source.note(f"Rows have more cells than there are names. Column {at + 1} was given none.")
    return header[:at] + [""] * surplus + header[at:]


def _place_of_surplus(header: list[str], rows: list[list[str]]) -> int | None:
    """The same surplus in every row is a column with no name, not a text that was split."""
    # Scopus writes a cell for each paragraph on funding, and names too few of them.
    if funding := [at for at, name in enumerate(header) if name.startswith("Funding Text ")]:
        return funding[-1] + 1
    if len(rows) < 2 or len(header) < 2 or (width := usual_width(rows)) <= len(header):
        return None
    full = [row for row in rows if len(row) == width]
    # In prose a space follows each comma.
    n_split = sum(any(cell.startswith(" ") for cell in row[1:]) for row in full)
    if len(full) < 0.9 * len(rows) or 2 * n_split > len(full):
        return None
    # R numbers the rows, and gives the numbers no name.
    is_numbered = all(row[0] == str(number) for number, row in enumerate(rows, 1))
    return 0 if is_numbered and plain(header[0]) not in ID else len(header)


def _fit_delimited(header: list[str], rows: list[list[str]]) -> int:
    """The table's true width. Drops the empty cells with which programs pad or end their rows.

    A mostly empty last column with no name holds the overflow of a text that was split, if its
    cells start with the space that followed the comma.
    """
    width = len(header)
    check_table(len(rows), width)
    while width > 1 and not header[width - 1].strip():
        cells = [row[width - 1] for row in rows if len(row) >= width and row[width - 1].strip()]
        if 2 * len(cells) > len(rows) or (cells and not any(cell[0] == " " for cell in cells)):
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


def distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"Column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
