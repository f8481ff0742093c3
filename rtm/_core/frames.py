"""Recognising a pandas DataFrame, without paying for pandas where there is none."""

import sys
from typing import Any


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def with_index_as_columns(frame: Any) -> Any:
    """A named index, such as an id or a date, is data too. An unnamed one only counts rows."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def as_strings(frame: Any) -> Any:
    """Every cell as a file would hold it, with "" for a missing one."""
    # A gap turns a column of whole numbers into floats, and 1948 into "1948.0".
    return with_index_as_columns(frame).convert_dtypes().astype("string").fillna("")
