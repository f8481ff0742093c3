"""Where the user is in each view.

Session state whose key starts with `at_` is saved with the project, so it survives a reload and
travels with a shared link. It is read again when the tab moves to another project, or when the
project's files change.

A place holds ids, never display text. It may come from another version or a damaged file, so read
it through `get` or `current`, which fall back to a default.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeVar

import streamlit as st
from pydantic import TypeAdapter

from rtm.errors import InputError
from rtm_explorer.kit import callbacks
from rtm_explorer.pipeline.sources import EDITION
from rtm_explorer.storage.project import Project

PREFIX = "at_"

Option = TypeVar("Option")


def enter(project: Project) -> None:
    edition = project.get(EDITION)
    for key in _keys():
        del st.session_state[key]
    saved = {PREFIX + name: value for name, value in project.items("place/").items()}
    st.session_state.update(saved)
    st.session_state["_saved_place"] = {key: json.dumps(value) for key, value in saved.items()}
    st.session_state["_place_edition"] = edition


def save(project: Project) -> None:
    if st.session_state.get("_place_edition") != project.get(EDITION):
        enter(project)
    saved = st.session_state["_saved_place"]
    now = {key: json.dumps(st.session_state[key]) for key in _keys()}
    moved = {key: value for key, value in now.items() if saved.get(key) != value}
    if moved:
        with suppress(InputError):  # A full disk must not stop anyone from looking around.
            project.update(
                {f"place/{k.removeprefix(PREFIX)}": json.loads(v) for k, v in moved.items()}
            )
            saved.update(moved)


def get(key: str, kind: Any, default: Any = None) -> Any:
    """The saved value if it is a `kind`, such as `NonNegativeInt` or `tuple[str, int]`."""
    try:
        return _adapter(kind).validate_json(json.dumps(st.session_state[key]), strict=True)
    except (KeyError, TypeError, ValueError):
        return default


def current(key: str, options: Iterable[Option], default: Option | None = None) -> Option:
    """The saved choice if it is still on offer, or else `default`, or else the first."""
    offered, saved = list(options), st.session_state.get(key)
    return next((each for want in (saved, default) for each in offered if each == want), offered[0])


def select(
    label: str,
    options: Sequence[Option],
    key: str,
    name: Callable[[Option], str] = str,
    width: int | Literal["stretch"] = 200,
    on_change: Callable[[], None] = lambda: None,
) -> Option:
    """A select box whose choice is saved under `key`, which any callback may also set."""
    index, labels = options.index(current(key, options)), [name(option) for option in options]
    if st.session_state.get(f"_labels-{key}") != labels:  # The browser knows a choice by its label.
        st.session_state.update({f"_labels-{key}": labels, _widget(key): index})
    st.selectbox(
        label,
        range(len(options)),
        index,  # On another page the same key is a new widget, which starts from its default.
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=width,
        **_bind(key, index, dict(enumerate(options)), on_change),
    )
    return options[index]


def segmented(
    label: str,
    names: Mapping[Option, str],
    key: str,
    default: Option | None = None,
    on_change: Callable[[], None] = lambda: None,
) -> Option:
    """A row of buttons, from ids to their labels, which are Markdown. The id is saved."""
    chosen = current(key, names, default)
    shown = st.segmented_control(
        label,
        list(names),
        default=chosen,
        format_func=names.__getitem__,
        required=True,
        label_visibility="collapsed",
        **_bind(key, chosen, {each: each for each in names}, on_change),
    )
    return _adopt(key, chosen, shown)


def tabs(names: Mapping[Option, str], key: str) -> tuple[Option, Any]:
    """Tabs, from ids to their labels. Returns the open one's id, which is saved, and container."""
    chosen, ids = current(key, names), {label: each for each, label in names.items()}
    drawn = st.tabs(list(ids), **_bind(key, names[chosen], ids))
    containers = dict(zip(names, drawn, strict=True))
    chosen = _adopt(key, chosen, next((each for each in names if containers[each].open), None))
    return chosen, containers[chosen]


def checkbox(label: str, key: str, **options: Any) -> bool:
    """Unticked at first. `options` are `st.checkbox`'s."""
    saved: bool = get(key, bool, False)
    return _adopt(key, saved, st.checkbox(label, saved, **options, **_bind(key, saved)))


def search_box(
    label: str, key: str, on_change: Callable[[], None] = lambda: None, **options: Any
) -> str:
    """A line of text that acts on Enter or when it is left. `options` are `st.text_input`'s."""
    saved: str = get(key, str, "")
    options = {"placeholder": label, "label_visibility": "collapsed", **options}
    shown = st.text_input(label, saved, **options, **_bind(key, saved, on_change=on_change))
    return _adopt(key, saved, shown)


def _bind(
    key: str,
    shown: object,
    saved_as: Mapping[Any, object] | None = None,
    on_change: Callable[[], None] = lambda: None,
) -> dict[str, Any]:
    """The arguments of a widget that shows the place under `key` and changes it.

    `saved_as` maps the widget's values to the place's, where they are a choice among a few.
    """
    state, widget = st.session_state, _widget(key)
    # Set only when it differs, or a slow answer would undo the choice made after it.
    if state[widget] != shown if widget in state else key in state:
        state[widget] = shown

    def keep() -> None:
        value = state[widget]
        # A browser that is behind may send a label that has since changed, which is no new choice.
        if saved_as is None or value in saved_as:
            state[key] = value if saved_as is None else saved_as[value]
            on_change()

    return {"key": widget, "on_change": callbacks.lasting(keep)}


def _adopt(key: str, expected: Option, shown: Option | None) -> Option:
    """After the server restarts, the browser still shows a choice that was never saved."""
    if shown is None or shown == expected:
        return expected
    st.session_state[key] = shown
    return shown


def _widget(key: str) -> str:
    return f"choice-{key}"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _keys() -> list[str]:
    return [key for key in map(str, st.session_state) if key.startswith(PREFIX)]
