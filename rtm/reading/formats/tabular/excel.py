"""Excel workbooks. Cells are read as they are shown, so that the id 007 keeps its zeros."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape

from rtm.errors import InputError
from rtm.reading import columns
from rtm.reading.archives import open_office, read_member
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular import workbooks
from rtm.reading.formats.tabular.sheets import Sheet, sheet_tables
from rtm.reading.limits import check_cells, check_rows, check_table
from rtm.reading.text_columns import guess_text, suggests_text

# openpyxl warns of styles and extensions that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")

_STRICT = b"http://purl.oclc.org/ooxml/"
# openpyxl tells of neither when it streams a sheet.
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')
_NO_RESULT = re.compile(
    rb'<c r="([A-Z]+\d+)"(?: s="\d+")?(?: t="n")?><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_BESIDE_THE_CELLS = {"comments": "xl/comments", "text boxes": "xl/drawings/drawing"}
_RUN_OF_TEXT = re.compile(rb"<(?:a:)?t(?: [^<>]*)?>([^<]*)")
_UNSAVED = "formulas whose results were never saved. Open the workbook, save it, and try again."


def read(source: SourceFile) -> list[Table]:
    archive = open_office(source.data, source.allowance)
    # openpyxl unpacks some parts at one go, so first find any that understates its size.
    if archive.testzip():
        raise InputError("The workbook is damaged.")
    _report_asides(source, archive)
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml")[:500]:
        return workbooks.read_sheets(source)
    book = openpyxl.load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False
    )
    tables = []
    for sheet in book.worksheets:
        xml = archive.read(sheet._worksheet_path)
        found = sheet_tables(source, _sheet(sheet, xml), alone=len(book.worksheets) == 1)
        if sheet.sheet_state == "visible" and b"<f" in xml:
            _check_formulas(source, found, xml)
        tables += found
    return tables


def _report_asides(source: SourceFile, archive: zipfile.ZipFile) -> None:
    for place, prefix in _BESIDE_THE_CELLS.items():
        parts = (each for each in archive.infolist() if each.filename.startswith(prefix))
        runs = (run for part in parts for run in _RUN_OF_TEXT.findall(read_member(archive, part)))
        source.leave_out_text(
            "Not in a cell.", place, (run.decode(errors="replace") for run in runs)
        )


def _check_formulas(source: SourceFile, tables: list[Table], xml: bytes) -> None:
    """A program that writes formulas leaves them for a spreadsheet to work out."""
    cells = [coordinate_to_tuple(found.decode()) for found in _NO_RESULT.findall(xml)]
    if not cells:
        return
    for table in tables:
        names = [table.names[at - 1] for at in {at for _, at in cells} if at <= len(table.names)]
        if guess_text(table, columns.sample(table)).chosen and not any(map(suggests_text, names)):
            source.leave_out(f"It has {_UNSAVED}", "row", (row for row, _ in cells))
            return
    raise InputError(f"The text is in {_UNSAVED}")


def _sheet(sheet: Any, xml: bytes) -> Sheet:
    # Some programs state a size that is too small, which would cut the sheet short.
    sheet.reset_dimensions()
    rows, numbers, errors, width, n_cells = [], [], [], 0, 0
    has_errors = b't="e"' in xml
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = ["" if cell.value is None else _shown(cell) for cell in cells]
        if has_errors:
            errors += [number for cell in cells if cell.data_type == "e"]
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
    ranges = _MERGE.findall(xml, max(xml.rfind(b"sheetData>"), 0))
    corners = (map(coordinate_to_tuple, map(bytes.decode, each)) for each in ranges)
    merges = [(column - 1, first, last) for (first, column), (last, _) in corners]
    return Sheet(sheet.title, sheet.sheet_state == "visible", rows, numbers, merges, errors)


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
