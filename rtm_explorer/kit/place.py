"""Where the user is in each view.

Session state whose key starts with `at_` is saved with the project, so it survives a reload and
travels with a shared link. It is cleared when the tab moves to another project.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.storage.project import Project

PREFIX = "at_"

Option = TypeVar("Option")


def enter(project: Project) -> None:
    for key in _keys():
        del st.session_state[key]
    saved = {PREFIX + name: value for name, value in project.items("place/").items()}
    st.session_state.update(saved)
    st.session_state["_saved_place"] = {key: json.dumps(value) for key, value in saved.items()}


def save(project: Project) -> None:
    saved = st.session_state["_saved_place"]
    now = {key: json.dumps(st.session_state[key]) for key in _keys()}
    moved = {key: value for key, value in now.items() if saved.get(key) != value}
    if moved:
        with suppress(InputError):  # A full disk must not stop anyone from looking around.
            project.update(
                {f"place/{k.removeprefix(PREFIX)}": json.loads(v) for k, v in moved.items()}
            )
            saved.update(moved)


def current(key: str, options: Sequence[Option]) -> Option:
    """The saved choice if it is still on offer, or else the first."""
    saved = st.session_state.get(key)
    return next((option for option in options if option == saved), options[0])


def select(
    label: str,
    options: Sequence[Option],
    key: str,
    name: Callable[[Option], str] = str,
    width: int = 200,
    on_change: Callable[[], None] = lambda: None,
) -> Option:
    """A select box whose choice is saved under `key`, which any callback may also set."""
    widget = f"choice-{key}"
    chosen = current(key, options)
    st.session_state[widget] = options.index(chosen)

    def keep() -> None:
        st.session_state[key] = options[st.session_state[widget]]
        on_change()

    st.selectbox(
        label,
        range(len(options)),
        format_func=lambda index: name(options[index]),
        key=widget,
        on_change=keep,
        label_visibility="collapsed",
        width=width,
    )
    return chosen


def _keys() -> list[str]:
    return [key for key in map(str, st.session_state) if key.startswith(PREFIX)]
