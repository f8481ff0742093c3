"""Mounting a view that the browser draws, from its files under `browser/`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import streamlit as st
from pydantic_core import to_json

from rtm_explorer.server import handover
from rtm_explorer.server.scripts import KIT_FOLDER, PACKAGE, view_path

if TYPE_CHECKING:
    import pandas as pd

_WANTED = "_wanted_table_"

# Streamlit runs this from a blob address, so it needs the page's to find the modules.
_LOADER = """
const load = (path) => import(new URL(`browser/${path}.js`, document.baseURI));
const [kit, view] = await Promise.all([load("kit/browser/mount"), load("%s")]);
export default kit.mounting(view.default);
"""


def browser_view(
    name: str,
    data: Any,
    key: str,
    on_event: Callable[[Any], None] | None = None,
    table: Callable[[], pd.DataFrame] | None = None,
) -> None:
    """Draw `browser/<name>.js`, styled by `browser/<name>.css`, from JSON `data`.

    What the view passes to `send` reaches `on_event` before the next rerun. Its `dataButton` saves
    `table` as `<key>.csv`.
    """

    def forward() -> None:
        event = st.session_state[key].get("event")
        if on_event and event is not None:
            on_event(event)

    def note_wish() -> None:
        st.session_state[_WANTED + key] = True

    file = None
    if table and _is_wanted(key):
        from rtm_explorer.storage import sheets

        secret = handover.offer(sheets.to_csv(table()))
        file = {"path": f"tables/{secret}", "name": sheets.file_name(key, "csv")}
    mount = st.components.v2.component(
        name.replace("/", "."), js=_LOADER % view_path(name), css=_css(name)
    )
    mount(
        key=key,
        # As bytes, since Streamlit would encode anything else twice, and more slowly.
        data=to_json(file) + b"\n" + to_json(data),
        on_event_change=forward,
        on_table_change=note_wish,
    )


def _is_wanted(key: str) -> bool:
    """True once after a press of the view's data button."""
    return st.session_state.pop(_WANTED + key, False)


@cache
def _css(name: str) -> str:
    paths = (KIT_FOLDER / "kit.css", PACKAGE / f"{view_path(name)}.css")
    return "\n".join(path.read_text("utf-8") for path in paths if path.exists())
