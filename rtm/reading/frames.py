"""A DataFrame as documents, row for row, so that results line up with it."""

import warnings
from typing import Any

from rtm._core.frames import as_strings, with_index_as_columns
from rtm.document import Document
from rtm.errors import InputError
from rtm.reading import columns
from rtm.reading.content import SourceFile, Table
from rtm.reading.limits import Allowance
from rtm.reading.report import Report
from rtm.reading.roles import cast_columns
from rtm.reading.settings import ReadSettings
from rtm.reading.tables import row_documents


def frame_documents(frame: Any) -> list[Document]:
    """The other columns give ids, dates, speakers and metadata, as those of a file do."""
    frame = with_index_as_columns(frame)
    names = [str(name) for name in frame.columns]
    text = _text_column(frame, names)
    if (missing := frame.iloc[:, text].isna().to_numpy()).any():
        raise InputError(
            f"The text at index {missing.argmax():,} of the column “{names[text]}” is missing. "
            'Leave such rows out with dropna, or fill them with fillna("").'
        )
    cells = as_strings(frame).to_numpy().tolist()
    table = Table(names, cells, list(range(len(cells))), "row")
    source = SourceFile("the DataFrame", b"", ReadSettings(), Report(), Allowance.full())
    cast = cast_columns(source, table, [text], alone=True)
    documents = row_documents(source, table, cast, [row[text].strip() for row in cells], alone=True)
    for question in source.report.questions:
        warnings.warn(f"{question} rtm.read(frame, ...) takes this setting.", stacklevel=4)
    return documents


def _text_column(frame: Any, names: list[str]) -> int:
    """Nothing reports on a DataFrame, so the text column must be beyond doubt."""
    named = [at for at, name in enumerate(names) if columns.is_text_name(name)]
    worded = [
        at for at in range(len(names)) if any(isinstance(cell, str) for cell in frame.iloc[:, at])
    ]
    if len(candidates := named or worded) == 1:
        return candidates[0]
    if not candidates:
        raise InputError("No column of the DataFrame holds text.")
    shown = columns.listing([f"“{names[at]}”" for at in candidates])
    raise InputError(
        f"The DataFrame's text could be in any of the columns {shown}. Pass one column, "
        "rename it “text”, or use rtm.read(frame, text_column=...)."
    )
