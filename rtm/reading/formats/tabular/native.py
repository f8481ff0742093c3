"""The script that `isolation.py` runs: a file's bytes in, and its cells as JSON out.

It imports nothing of this package, so that it starts quickly.
"""

import io
import json
import sys
from collections.abc import Callable
from datetime import datetime, time
from typing import Any

Check = Callable[[int, int], None]

_MOST_MEMORY = 4_000_000_000


class TooLarge(Exception):
    """Holds the numbers of rows and columns."""


def workbook(data: bytes, check: Check) -> list[Any]:
    """The fields of a `Sheet` for each sheet."""
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    if sys.platform == "linux":
        import resource

        # calamine fills the whole rectangle around a sheet's cells before its size can be asked.
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    has_merges = b"content.xml" not in data  # It refuses to look for them in an .ods file.
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
        last_row, last_column = sheet.end or (0, 0)
        check(last_row, last_column + 1)
        rows, numbers, errors = [], [], []
        grid: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for number, cells in enumerate(grid, 1):
            errors += [number for cell in cells if isinstance(cell, CellError)]
            row = ["" if isinstance(cell, CellError) else _shown(cell) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                rows.append(row)
                numbers.append(number)
        ranges = sheet.merged_cell_ranges if has_merges else []
        merges = [(column, first + 1, last + 1) for (first, column), (last, _) in ranges]
        is_visible = about.visible == SheetVisibleEnum.Visible
        sheets.append([about.name, is_visible, rows, numbers, merges, errors])
    return sheets


def labelled(data: bytes, check: Check, kind: str, encoding: str) -> list[Any]:
    """The variables' names, their labels, and the cases. "Refused" and the like are kept."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if kind == "spss" else pyreadstat.read_dta
    options = {"output_format": "dict", "user_missing": True, "encoding": encoding or None}
    _, about = read(io.BytesIO(data), metadataonly=True, **options)
    check(about.number_rows or 0, about.number_columns)
    variables, about = read(io.BytesIO(data), **options)
    check(about.number_rows, about.number_columns)
    columns = []
    for name, values in variables.items():
        labels = about.variable_value_labels.get(name, {})
        columns.append([_shown(labels.get(value, value)) for value in values])
    titles = [" ".join((label or "").split()) for label in about.column_labels]
    return [list(variables), titles, list(zip(*columns, strict=True))]


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value)


def main(kind: str, encoding: str, *limits: str) -> None:
    most_rows, most_columns, most_cells = map(int, limits)

    def check(n_rows: int, n_columns: int) -> None:
        if n_rows > most_rows or n_columns > most_columns or n_rows * n_columns > most_cells:
            raise TooLarge(n_rows, n_columns)

    data = sys.stdin.buffer.read()
    try:
        content = (
            workbook(data, check) if kind == "workbook" else labelled(data, check, kind, encoding)
        )
        result: dict[str, Any] = {"content": content}
    except TooLarge as size:
        result = {"too large": size.args}
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode(errors="replace"))


if __name__ == "__main__":
    main(*sys.argv[1:])
