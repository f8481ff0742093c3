"""A plotly figure, with the buttons that save it and its data."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm_explorer.kit.component import browser_view

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_CONFIG = {"displayModeBar": False, "doubleClick": False, "showAxisDragHandles": False}


def chart(
    figure: Figure,
    name: str,
    data: Callable[[], pd.DataFrame] | None = None,
    *,
    on_click: Callable[[list[Any]], None] | None = None,
    hint: str = "",
    is_wide: bool = False,
) -> None:
    """`name` is the chart's key and its files' name. `on_click` gets a point's `customdata`.

    The figure's title is for saved copies, as the page has its own heading.
    On a phone, a chart that `is_wide` scrolls sideways instead of shrinking.

    Clicks come through `chart.js`, as Streamlit's own selections miss a heat map's cells, take a
    second click on a point for a deselection, and cannot be made with the keyboard.
    """
    figure.layout.title.automargin = False  # app.css hides it.
    with st.container(gap=None, key=f"{name}-chart"):
        with st.container(key=f"rtm-wide-{name}") if is_wide else nullcontext():
            st.plotly_chart(figure, key=f"{name}-figure", config=_CONFIG)
        controls = {
            "name": name,
            "title": figure.layout.title.text or name,
            "hint": hint,
            "hasData": bool(data),
            "isClickable": bool(on_click),
        }
        browser_view("kit/chart", controls, name, on_click, data)


def load_plotly() -> None:
    """Have the browser fetch plotly's script, once, which would add a second to the first chart."""
    if not st.session_state.get("_has-plotly"):
        st.session_state["_has-plotly"] = True
        with st.container(key="rtm-unseen"):
            st.plotly_chart({"data": [{"type": "scatter"}], "layout": {"template": {}}})
