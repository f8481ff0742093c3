"""Mounting a view that the browser draws, from its files under `browser/`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from rtm_explorer.ui.hosting import BROWSER_FOLDER

# Streamlit runs this from a blob address, so it needs the page's to find the modules.
_LOADER = """
const load = (path) => import(new URL(`browser/${path}.js`, document.baseURI));
const [kit, view] = await Promise.all([load("kit/mount"), load("%s")]);
export default kit.mounting(view.default);
"""


def browser_view(
    name: str, data: Any, key: str, on_event: Callable[[Any], None] | None = None
) -> None:
    """Draw `browser/<name>.js`, styled by `browser/<name>.css`, from JSON `data`.

    What the view passes to `send` reaches `on_event` before the next rerun.
    """

    def forward() -> None:
        event = st.session_state[key].get("event")
        if on_event and event is not None:
            on_event(event)

    mount = st.components.v2.component(name.replace("/", "."), js=_LOADER % name, css=_css(name))
    mount(key=key, data=data, on_event_change=forward)


@cache
def _css(name: str) -> str:
    paths = (BROWSER_FOLDER / "kit" / "kit.css", BROWSER_FOLDER / f"{name}.css")
    return "\n".join(path.read_text("utf-8") for path in paths if path.exists())
