"""Going back to an earlier place on the Topics page. The browser's history keeps the places."""

from typing import Any
from uuid import uuid4

import streamlit as st

from rtm_explorer.kit import document_picker
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.sources import EDITION
from rtm_explorer.storage.project import Project

# Every saved choice whose key starts so is part of a place.
_PREFIXES = (
    *("at_topic", "at_map", "at_reader", "at_search", "at_relevance", "at_model"),
    document_picker.KEY,
)
_STEP, _VISIT = "_topics_step", "_topics_visit"


def begin_step() -> None:
    """What is shown next is a new step, from which Back returns to what is shown now."""
    st.session_state[_STEP] = uuid4().hex


def back_button(project: Project) -> None:
    """Call it after the view, which settles the place."""
    data = {
        "project": f"{project.id}/{project.get(EDITION)}",  # A place counts these very documents.
        "place": {key: st.session_state[key] for key in _keys()},
        "step": st.session_state.get(_STEP),
        "visit": st.session_state.get(_VISIT),
    }
    browser_view("topics/back", data, "topics-back", _return_to, width="content")


def _return_to(entry: dict[str, Any]) -> None:
    place = {key: value for key, value in entry["place"].items() if key.startswith(_PREFIXES)}
    st.session_state.update(dict.fromkeys(_keys()) | place | {_VISIT: entry["visit"]})


def _keys() -> list[str]:
    keys = (key for key in map(str, st.session_state) if key.startswith(_PREFIXES))
    return sorted(key for key in keys if st.session_state[key] is not None)
