"""Excel workbooks. Cells are read as they are shown, so that the id 007 keeps its zeros."""

import io
import re
import warnings
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from rtm.errors import InputError
from rtm.reading.archives import open_office
from rtm.reading.content import SourceFile, Table
from rtm.reading.grids import find_table
from rtm.reading.limits import check_cells, check_rows, check_table

# openpyxl warns of styles and extensions that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")


def read(source: SourceFile) -> list[Table]:
    # openpyxl unpacks some parts at one go, so first find any that understates its size.
    if open_office(source.data, source.allowance).testzip():
        raise InputError("The workbook is damaged.")
    book = openpyxl.load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False
    )
    tables = []
    for sheet in book.worksheets:
        name = f"{source.name}, {sheet.title}" if len(book.worksheets) > 1 else source.name
        part = replace(source, name=name)
        if sheet.sheet_state != "visible":
            source.leave_out("A hidden sheet.", f"sheet {sheet.title}")
        elif table := find_table(part, *_cells(sheet), "row"):
            tables.append(table._replace(sheet=sheet.title))
    return tables


def _cells(sheet: Any) -> tuple[list[list[str]], list[int]]:
    # Some programs state a size that is too small, which would cut the sheet short.
    sheet.reset_dimensions()
    rows, numbers, width, n_cells = [], [], 0, 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = ["" if cell.value is None else _shown(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        width = max(width, len(row))
        n_cells += len(cells)
        check_rows(number - 1)
        check_cells(n_cells)
        if row:
            rows.append(row)
            numbers.append(number)
            check_table(len(rows) - 1, width)
    return rows, numbers


def _shown(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        shown = re.sub(r'\[.*?\]|".*?"', "", cell.number_format.lower())
        if "y" in shown and "d" not in shown:
            return value.isoformat()[: 7 if "m" in shown else 4]
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return f"{value:.15g}" if isinstance(value, float) else str(value)
