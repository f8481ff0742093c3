"""The one way to download a file or a table."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    import pandas as pd


def button(
    label: str,
    name: str,
    make: Callable[[], bytes | str],
    key: str,
    help: str | None = None,
    disabled: bool = False,
) -> None:
    """`make` runs on the click, and cannot see the session. `name` is the file's."""
    st.download_button(label, make, name, key=key, help=help, disabled=disabled, on_click="ignore")


def table(name: str, data: Callable[[], pd.DataFrame], label: str = "Data") -> None:
    """Download a table as `<name>.csv`."""
    from rtm_explorer.storage import sheets

    button(label, sheets.file_name(name, "csv"), lambda: sheets.to_csv(data()), f"{name}-data")
