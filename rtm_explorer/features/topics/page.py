"""The bar above the Topics page's views, and the view that it selects."""

import streamlit as st

from rtm_explorer.features.topics import (
    maps,
    naming,
    overview,
    place,
    reader,
    search,
    topic,
    trends,
)
from rtm_explorer.kit import frame
from rtm_explorer.kit.place import current
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel

_VIEWS = {
    "overview": overview.show,
    "topic": topic.show,
    "map": maps.show,
    "trends": trends.show,
    "document": reader.show,
    "search": search.show,
}


def show(analysis: Analysis) -> None:
    view = st.session_state["topics-view"] = current(place.VIEW, list(_VIEWS))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Back",
            icon=":material/arrow_back:",
            on_click=place.back,
            disabled=not place.can_go_back(),
        )
        st.segmented_control(
            "View",
            list(_VIEWS),
            format_func=str.capitalize,
            key="topics-view",
            required=True,
            label_visibility="collapsed",
            on_change=lambda: place.go({"view": st.session_state["topics-view"]}),
        )
        _search_box(view)
        model_name = place.select("Model", list(steps.TOPIC_MODELS), "at_model", str.upper, 100)
    if not frame.ready(analysis, [steps.TOPIC_MODELS[model_name]], f"Train {model_name.upper()}"):
        return
    named = NamedModel(analysis, model_name)
    with st.container(key="topics-offers"):
        naming.offer_names(named)
    with st.container(key=f"topics-{view}-view"):
        _VIEWS[view](named)


def _search_box(view: str) -> None:
    # Empty in other views, since entering what the box already holds would do nothing.
    query = st.session_state.get(place.QUERY) or "" if view == "search" else ""
    # Set only when it differs, or a job that ends would wipe what is being typed.
    if st.session_state.get("topics-search") != query:
        st.session_state["topics-search"] = query
    st.text_input(
        "Search",
        key="topics-search",
        placeholder="Search for a word or phrase",
        icon=":material/search:",
        label_visibility="collapsed",
        on_change=lambda: place.go({"view": "search", "query": st.session_state["topics-search"]}),
    )
