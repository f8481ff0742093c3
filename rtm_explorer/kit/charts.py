"""A chart or table with the buttons that save it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm_explorer.kit import downloads
from rtm_explorer.kit.component import browser_view

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


def chart(
    figure: Figure,
    name: str,
    data: Callable[[], pd.DataFrame],
    on_select: Callable[[list[dict[str, Any]]], None] | None = None,
) -> None:
    """`name` is the chart's key and its files' name. `on_select` gets the clicked points."""

    def forward() -> None:
        if on_select:
            on_select(st.session_state[name].selection.points)

    with st.container(gap=None):
        st.plotly_chart(
            figure,
            key=name,
            config={"displayModeBar": False},
            on_select=forward if on_select else "ignore",
            selection_mode="points",
        )
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center", wrap=False
        ):
            with st.container(width=130):
                browser_view("kit/save-chart", {"name": name}, f"{name}-save")
            downloads.table(name, data)
