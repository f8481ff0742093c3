"""Where the user is on the Topics page, and moving from one view to another."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from pydantic import NonNegativeInt

from rtm_explorer.features.topics import history
from rtm_explorer.kit import callbacks, document_picker, place
from rtm_explorer.kit.place import Option

VIEW, TOPIC, QUERY, GROUP = "at_topics_view", "at_topic", "at_search", "at_topics_group"
FOCUS, MARKS, WORD, PAGE = "at_reader_focus", "at_reader_marks", "at_map_word", "at_topics_page"
QUESTION, LIKE = "at_search_question", "at_search_like"
EFFECT_ON, COMPARISON = "at_topics_effect_on", "at_topics_comparison"
NO_EFFECT = {"effect_on": None, "comparison": None}
"""The move after which the Effects view shows its clearest effect."""

_KEYS = {
    "view": VIEW,
    "topic": TOPIC,
    "query": QUERY,
    "question": QUESTION,
    "like": LIKE,
    "group": GROUP,
    "document": document_picker.KEY,
    "focus": FOCUS,
    "marks": MARKS,
    "word": WORD,
    "page": PAGE,
    "effect_on": EFFECT_ON,
    "comparison": COMPARISON,
}


def go(move: dict[str, Any]) -> None:
    """Make a move, whose keys are those of `_KEYS`. Browser views send moves as their events."""
    if "view" in move:
        history.begin_step()
        move = {"group": None, **move}
    st.session_state[PAGE] = 0
    st.session_state.update({_KEYS[name]: value for name, value in move.items()})


def is_at(move: dict[str, Any]) -> bool:
    return all(st.session_state.get(_KEYS[name]) == value for name, value in move.items())


def button(label: str, move: dict[str, Any]) -> None:
    st.button(label, on_click=callbacks.lasting(lambda: go(move)))


def keeping(widget: str, key: str) -> Callable[[], None]:
    """The callback that saves a widget's value as the place under `key`."""
    return callbacks.lasting(lambda: st.session_state.update({key: st.session_state[widget]}))


def select(
    label: str,
    options: Sequence[Option],
    key: str,
    name: Callable[[Option], str] = str,
    width: int = 200,
    then: dict[str, Any] | None = None,
) -> Option:
    """A new choice returns long lists to their first page, and makes the move `then`."""
    return place.select(label, options, key, name, width, lambda: go(then or {}))


def page() -> int:
    """How far a long list has been paged."""
    return place.get(PAGE, NonNegativeInt, 0)
