"""A worksheet's rows as XML (ECMA-376, part 1, section 18.3.1), made a column at a time.

Libraries write a cell at a time, which takes most of a minute for a large corpus's tables.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

_CELLS_AT_ONCE = 200_000
_TEXT = pa.large_string()
# Characters that XML cannot hold are written _xHHHH_, and so is the start of text that looks so.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_LOOKS_ESCAPED = "x[0-9A-Fa-f]{4}_"


def rows_xml(columns: Sequence[pa.Array], first_row: int) -> Iterator[bytes]:
    """Columns hold text, numbers or truth values. Text is always marked as such."""
    step = max(_CELLS_AT_ONCE // len(columns), 1)
    for start in range(0, len(columns[0]), step):
        parts = [column.slice(start, step) for column in columns]
        rows = pa.array(np.arange(len(parts[0])) + first_row + start).cast(_TEXT)
        cells = (
            _joined(f'<c r="{xl_col_to_name(index)}', rows, '"', _content(part)).fill_null("")
            for index, part in enumerate(parts)
        )
        yield "".join(_joined('<row r="', rows, '">', *cells, "</row>").to_pylist()).encode()


def _content(values: pa.Array) -> pa.Array:
    """All of each cell after its address, or null for an empty one."""
    if pa.types.is_boolean(values.type):
        return _joined(' t="b"><v>', values.cast(pa.int8()).cast(_TEXT), "</v></c>")
    text = values.cast(_TEXT)
    if not (pa.types.is_integer(values.type) or pa.types.is_floating(values.type)):
        return _as_text(text)
    numbers = _joined("><v>", text, "</v></c>")
    is_infinite = pc.is_inf(values)
    return (
        pc.if_else(is_infinite, _as_text(text), numbers) if pc.any(is_infinite).as_py() else numbers
    )


def _as_text(text: pa.Array) -> pa.Array:
    for sign, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        text = pc.replace_substring(text, sign, entity)
    if pc.any(pc.match_substring_regex(text, f"{_UNWRITABLE}|_{_LOOKS_ESCAPED}")).as_py():
        text = pa.array([cell and _escaped(cell) for cell in text.to_pylist()], _TEXT)
    return _joined(' t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>")


def _escaped(cell: str) -> str:
    pattern = f"{_UNWRITABLE}|_(?={_LOOKS_ESCAPED})"
    return re.sub(pattern, lambda found: f"_x{ord(found[0]):04X}_", cell)


def _joined(*parts: str | pa.Array) -> pa.Array:
    typed = (pa.scalar(part, _TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*typed)
