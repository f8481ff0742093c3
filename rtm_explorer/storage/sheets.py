"""Tables as CSV and XLSX files that Excel opens whole, with no cell read as a formula."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain
from operator import call
from typing import IO, TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rtm._core import threads
from rtm.errors import InputError

if TYPE_CHECKING:
    from xlsxwriter import Workbook

SHEET_ROWS = 1_048_575
"""Excel's limit, less the header."""
SHEET_COLUMNS = 16_384
CELL_UNITS = 32_766
"""Excel's limit in UTF-16 units, less one for the apostrophe that a CSV cell may need."""

_SHEET_NAME_LENGTH = 31
_WIDEST_COLUMN = 70
_ZIP_BYTES = 2**31
"""A larger part needs ZIP64, which some spreadsheet programs take for damage."""
_FORMULA_START = r"[\t\r]|[\s　]*[=+\-@＝＋－＠]"
_NUMBER = r"[+-]?[0-9]+(?:\.[0-9]+)?"

Columns = list[tuple[str, pd.Series]]


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte order mark by which Excel recognises it.

    CSV cannot mark a cell as text, so text that starts like a formula gets a leading apostrophe.
    """
    columns = list(_columns(frame))
    table = pa.table(
        [pa.array(_defused(column), from_pandas=True) for _, column in columns],
        names=list(_defused(pd.Series([name for name, _ in columns], dtype="str"))),
    )
    file = io.BytesIO()
    file.write("\ufeff".encode())
    pyarrow.csv.write_csv(table, file)
    return file.getvalue()


def to_xlsx(frames: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet per table, and further sheets for a table with more rows than a sheet holds."""
    from xlsxwriter import Workbook

    headed = io.BytesIO()
    taken: set[str] = set()
    sheets: list[Columns] = []
    with Workbook(headed, {"in_memory": True}) as book:
        for title, frame in frames.items():
            columns = list(_columns(frame))
            if len(columns) > SHEET_COLUMNS:
                raise InputError(
                    f"The table {title} has {len(columns):,} columns and Excel holds "
                    f"{SHEET_COLUMNS:,}. Export it as CSV."
                )
            for first in range(0, max(len(frame), 1), SHEET_ROWS):
                part = [(name, cells.iloc[first : first + SHEET_ROWS]) for name, cells in columns]
                _head_sheet(book, _sheet_name(title, taken), part)
                sheets.append(part)
    return _with_rows(headed, sheets)


def file_name(title: str, extension: str) -> str:
    """A name that every system accepts, from any text."""
    stem = re.sub(r'[\s\x00-\x1f<>:"/\\|?*.]+', "-", title).strip("-")[:60]
    return f"{stem or 'export'}.{extension}"


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each column as numbers or text. Text too long for a cell runs on in further columns."""
    for name, column in frame.infer_objects().items():
        if pd.api.types.is_numeric_dtype(column):
            yield str(name), column
            continue
        text = column.astype("str").reset_index(drop=True)
        # A character is at most two UTF-16 units.
        pieces = {
            row: _pieces(cell) for row, cell in text[text.str.len() > CELL_UNITS // 2].items()
        }
        for index in range(max(map(len, pieces.values()), default=1)):
            part = pd.Series(None, text.index, "str") if index else text.copy()
            cells = {row: cut[index] for row, cut in pieces.items() if index < len(cut)}
            if cells:
                part[list(cells)] = list(cells.values())
            yield f"{name} (part {index + 1})" if index else str(name), part


def _pieces(text: str) -> list[str]:
    size = CELL_UNITS if max(text) <= "\uffff" else CELL_UNITS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


def _defused(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    # Few cells start with anything but a letter or digit, and that test is the quicker by far.
    suspects = column[~column.str[:1].str.isalnum() & column.notna()]
    risky = suspects[suspects.str.match(_FORMULA_START) & ~suspects.str.fullmatch(_NUMBER)]
    return column.mask(column.index.isin(risky.index), "'" + risky) if len(risky) else column


def _sheet_name(title: str, taken: set[str]) -> str:
    base = re.sub(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]", " ", title).strip() or "Table"
    name, number = base[:_SHEET_NAME_LENGTH], 1
    # Excel keeps the name History for itself.
    while name.lower() in taken or name.lower() == "history":
        number += 1
        suffix = f" ({number})"
        name = base[: _SHEET_NAME_LENGTH - len(suffix)] + suffix
    taken.add(name.lower())
    return name


def _head_sheet(book: "Workbook", name: str, columns: Columns) -> None:
    sheet = book.add_worksheet(name)
    if not columns:
        return
    bold = book.add_format({"bold": True})
    for index, (title, column) in enumerate(columns):
        sample = [] if pd.api.types.is_numeric_dtype(column) else column.head(200).dropna()
        width = max(8, len(title), *map(len, sample))
        sheet.set_column(index, index, min(width, _WIDEST_COLUMN) + 3)
        sheet.write_string(0, index, title, bold)  # `write` would make formulas and links.
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(columns[0][1]), len(columns) - 1)


def _with_rows(headed: io.BytesIO, sheets: list[Columns]) -> bytes:
    """The workbook, with each sheet's rows beneath its header."""
    from rtm_explorer.storage.sheet_rows import rows_xml

    file = io.BytesIO()
    by_part = {f"xl/worksheets/sheet{n}.xml": columns for n, columns in enumerate(sheets, 1)}
    with ZipFile(headed) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in source.namelist():
            if not (columns := by_part.get(name)):
                book.writestr(name, source.read(name))
                continue
            head, end, tail = source.read(name).partition(b"</sheetData>")
            # Readers trust the stated extent, which so far is the header's.
            extent = re.sub(rb'(<dimension ref=")[^"]+', rb"\g<1>" + _filtered(tail), head, count=1)
            values = [pa.array(cells, from_pandas=True) for _, cells in columns]
            is_huge = sum(5 * cells.nbytes + 100 * len(cells) for cells in values) > _ZIP_BYTES
            with book.open(name, "w", force_zip64=is_huge) as part:
                _write_all(chain([extent], rows_xml(values, 2), [end, tail]), part)
    return file.getvalue()


def _write_all(pieces: Iterator[bytes], part: IO[bytes]) -> None:
    """Each piece is compressed while the next is made."""
    piece = next(pieces)
    while piece:
        both: list[Callable[[], Any]] = [partial(next, pieces, b""), partial(part.write, piece)]
        piece, _ = threads.run(call, both)


def _filtered(xml: bytes) -> bytes:
    """The range of a sheet's filter, which is the whole table."""
    return re.findall(rb'<autoFilter ref="([^"]+)', xml)[0]
