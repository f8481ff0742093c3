"""Where the user is in each view.

Session state whose key starts with `at_` is saved with the project, so it survives a reload and
travels with a shared link. It is cleared when the tab moves to another project.
"""

import json
from contextlib import suppress

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.storage.project import Project

PREFIX = "at_"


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


def _keys() -> list[str]:
    return [key for key in map(str, st.session_state) if key.startswith(PREFIX)]
