"""The one way to download a file or a table. It waits until all that was typed is stored."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtm_explorer.kit.component import File, browser_view, csv_file
from rtm_explorer.kit.view_file import SavedView, as_html
from rtm_explorer.server.handover import Make

if TYPE_CHECKING:
    import pandas as pd

_VIEW_HELP = "This view, and the text that it shows, as one HTML file that plays without the app."


def button(
    label: str, name: str, make: Make, key: str, help: str | None = None, disabled: bool = False
) -> None:
    """`make` runs on the click, and cannot see the session. `name` is the file's."""
    data = {"label": label, "help": help, "isDisabled": disabled, "isQuiet": False}
    browser_view("kit/download-button", data, key, file=File(name, make), width="content")


def table(name: str, data: Callable[[], pd.DataFrame], label: str = "Data") -> None:
    """Download a table as `<name>.csv`."""
    _quiet_button(label, None, csv_file(name, data), f"{name}-data")


def view(name: str, saved: Callable[[], SavedView]) -> None:
    """Download a view as `<name>.html`, which plays offline. `saved` cannot see the session."""
    file = File(f"{name}.html", lambda: as_html(saved()))
    _quiet_button("Offline copy", _VIEW_HELP, file, f"{name}-offline")


def _quiet_button(label: str, help: str | None, file: File, key: str) -> None:
    shown = {"label": label, "help": help, "isDisabled": False, "isQuiet": True}
    browser_view("kit/download-button", shown, key, file=file, width="content")
