"""Mounting a view that the browser draws, from its files in a `browser/` folder."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import streamlit as st
from pydantic_core import to_json

from rtm_explorer.kit.callbacks import lasting
from rtm_explorer.server import handover
from rtm_explorer.server.edits import Receiver
from rtm_explorer.server.scripts import view_css, view_path
from rtm_explorer.storage.project import Project

if TYPE_CHECKING:
    import pandas as pd

Width = int | Literal["stretch", "content"]

_REVISION, _HANDLED, _OFFER = "_revision", "_handled", "_offer"

# Streamlit runs this from a blob address, so it needs the page's to find the modules.
_LOADER = """
const load = (path) => import(new URL(`browser/${path}.js`, document.baseURI));
const [kit, view] = await Promise.all([load("kit/browser/mount"), load("%s")]);
export default kit.mounting(view.default);
"""


class File(NamedTuple):
    name: str
    make: handover.Make
    """Runs once the browser asks, and cannot see the session."""


class Editable(NamedTuple):
    """Where a view's edits go: to `features/<feature>/edits.py`, in this project."""

    project: Project
    feature: str


def csv_file(name: str, table: Callable[[], pd.DataFrame]) -> File:
    from rtm_explorer.storage import sheets

    return File(sheets.file_name(name, "csv"), lambda: sheets.to_csv(table()))


def browser_view(
    name: str,
    data: Any,
    key: str,
    on_event: Callable[[Any], None] | None = None,
    table: Callable[[], pd.DataFrame] | None = None,
    *,
    file: File | None = None,
    edits: Editable | None = None,
    width: Width = "stretch",
) -> None:
    """Draw the view "FEATURE/VIEW" from JSON `data`, with `VIEW.js` and any `VIEW.css`.

    What the view passes to `send` reaches `on_event` before the next rerun. Its download button
    saves `file`, or `table` as `<key>.csv`.
    """

    def forward() -> None:
        # The browser may send a view's last state again, as it does while the page changes.
        event = _told(key, "event")
        if on_event and event and event != st.session_state.get(f"{_HANDLED}-{key}"):
            on_event(event["value"])
            st.session_state[f"{_HANDLED}-{key}"] = event

    header = {
        "offer": _offer(key, csv_file(key, table) if table else file),
        "target": edits
        and {
            "project": edits.project.id,
            "feature": edits.feature,
            "revision": st.session_state.get(_REVISION, Receiver.revision),
        },
    }
    script = _LOADER % view_path(name)
    st.components.v2.component(name.replace("/", "."), js=script, css=view_css(name))(
        key=key,
        # As bytes, since Streamlit would encode anything else twice, and more slowly.
        data=to_json(header) + b"\n" + to_json(data),
        width=width,
        on_event_change=lasting(forward),
        on_wish_change=lambda: None,
    )


def outbox_status() -> None:
    """Show the edits that are not stored yet. Call it before a page reads anything."""
    st.session_state[_REVISION] = Receiver.revision
    browser_view("kit/outbox-status", st.session_state[_REVISION], "rtm-outbox")


def _told(key: str, name: str) -> dict[str, Any]:
    """What the view last sent under this name, as "value" with a "nonce"."""
    return st.session_state.get(key, {}).get(name) or {}


def _offer(key: str, file: File | None) -> dict[str, str] | None:
    """The answer to the view's last wish. It is repeated, as any one rerun may be cut short."""
    wish, offer = _told(key, "wish").get("value"), st.session_state.get(f"{_OFFER}-{key}")
    if file and wish and not (offer and offer["wish"] == wish):
        offer = {"wish": wish, "path": handover.offer(file.make), "name": file.name}
        st.session_state[f"{_OFFER}-{key}"] = offer
    return offer
