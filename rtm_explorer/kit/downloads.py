"""The one way to download a file or a table. It waits until all that was typed is stored."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtm_explorer.kit.component import File, browser_view, csv_file
from rtm_explorer.server.handover import Make

if TYPE_CHECKING:
    import pandas as pd


def button(
    label: str, name: str, make: Make, key: str, help: str | None = None, disabled: bool = False
) -> None:
    """`make` runs on the click, and cannot see the session. `name` is the file's."""
    data = {"label": label, "help": help, "isDisabled": disabled, "isQuiet": False}
    browser_view("kit/download-button", data, key, file=File(name, make), width="content")


def table(name: str, data: Callable[[], pd.DataFrame], label: str = "Data") -> None:
    """Download a table as `<name>.csv`."""
    shown = {"label": label, "help": None, "isDisabled": False, "isQuiet": True}
    file = csv_file(name, data)
    browser_view("kit/download-button", shown, f"{name}-data", file=file, width="content")
