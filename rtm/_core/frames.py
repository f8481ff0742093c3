"""pandas DataFrames as input, without importing pandas where there is none."""

import sys
from typing import Any

from rtm.errors import InputError


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def with_index_as_columns(frame: Any) -> Any:
    """A named index, such as an id or a date, is data too. An unnamed one only counts rows."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def as_strings(frame: Any) -> Any:
    """Every cell as a file would hold it, with "" for a missing one."""
    frame = with_index_as_columns(frame)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"The DataFrame has more than one column named “{repeated}”.")
    # A gap turns a column of whole numbers into floats, and 1948 into "1948.0".
    floats = frame.select_dtypes("floating")
    numbers = {name: column.convert_dtypes().dtype for name, column in floats.items()}
    return frame.astype(numbers).astype("string[python]").fillna("")
