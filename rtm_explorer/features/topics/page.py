"""The bar above the Topics page's views, and the view that it selects."""

import streamlit as st

from rtm_explorer import models
from rtm_explorer.features.topics import (
    by_meaning,
    effects,
    history,
    maps,
    naming,
    overview,
    place,
    reader,
    search,
    steering,
    topic,
    trends,
)
from rtm_explorer.kit import callbacks, frame, topic_history, topic_meaning
from rtm_explorer.kit.place import get, segmented
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel

_VIEWS = {
    "overview": ("Overview", overview.show),
    "topic": ("Topic", topic.show),
    "map": ("Map", maps.show),
    "trends": ("Trends", trends.show),
    "effects": ("Effects", effects.show),
    "document": ("Document", reader.show),
    "search": ("Search", search.show),
    "meaning": ("By meaning", by_meaning.show),
}
_BOX = "topics-search"


def show(analysis: Analysis) -> None:
    titles = models.TOPIC_MODEL_TITLES
    with st.container(horizontal=True, vertical_alignment="center"):
        back = st.container(width=90)
        view = segmented(
            "View",
            {view: title for view, (title, _) in _VIEWS.items()},
            place.VIEW,
            on_change=lambda: place.go({"view": st.session_state[place.VIEW]}),
        )
        _search_box(view)
        model_name = place.select("Model", list(titles), "at_model", titles.__getitem__, 100)
    if frame.ready(analysis, [steps.TRAINING[model_name]], f"Train {titles[model_name]}"):
        named = NamedModel(analysis, model_name)
        with st.container(key="topics-offers"):
            if view in ("overview", "topic"):
                topic_history.show(named)
            if view == "overview":
                topic_meaning.suggest(analysis)
            naming.offer_names(named)
            steering.set_aside_note(named)
        with st.container(key=f"topics-{view}-view"):
            _VIEWS[view][1](named)
    with back:
        history.back_button(analysis.project)


def _search_box(view: str) -> None:
    # Empty in other views, since entering what the box already holds would do nothing.
    query = get(place.QUERY, str, "") if view == "search" else ""
    # Set only when it differs, or a rerun would wipe what is being typed.
    if st.session_state.get(_BOX) != query:
        st.session_state[_BOX] = query

    def search_if_changed() -> None:
        """The browser also sends the box's value again while the page changes."""
        if st.session_state[_BOX] != query:
            place.go({"view": "search", "query": st.session_state[_BOX]})

    st.text_input(
        "Search",
        key=_BOX,
        placeholder="Search for a word or phrase",
        icon=":material/search:",
        label_visibility="collapsed",
        live="700ms",
        on_change=callbacks.lasting(search_if_changed),
    )
