"""A plotly figure, with the buttons that save it and its data."""

from __future__ import annotations

from collections.abc import Callable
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
    on_select: Callable[[list[dict[str, Any]]], None] | None = None,
    *,
    on_click: Callable[[list[Any]], None] | None = None,
    hint: str = "",
) -> None:
    """`name` is the chart's key and its files' name. `on_click` gets a point's `customdata`.

    Clicks come through `chart.js`, as Streamlit's own selections miss a heat map's cells, take a
    second click on a point for a deselection, and cannot be made with the keyboard.
    """
    if on_select:
        on_click = lambda pick: on_select([{"customdata": pick}])  # noqa: E731
    with st.container(gap=None, key=f"{name}-chart"):
        st.plotly_chart(figure, key=f"{name}-figure", config=_CONFIG)
        controls = {
            "name": name,
            "hint": hint,
            "hasData": bool(data),
            "isClickable": bool(on_click),
        }
        browser_view("kit/chart", controls, name, on_click, data)
