"""Widgets made from a settings object."""

from collections.abc import Collection
from typing import Any, TypeVar

import streamlit as st

from rtm.errors import InputError
from rtm.settings import Settings
from rtm_explorer.kit import literal
from rtm_explorer.pipeline.setting_fields import SettingField, fields_of

Own = TypeVar("Own", bound=Settings)

AUTOMATIC = "automatic"


def settings_form(
    current: Own, key: str, only: Collection[str] | None = None, skip: Collection[str] = ()
) -> Own | None:
    """`current` as the user has edited it, or None, with the cause shown, if that is not valid."""
    fields = [
        field
        for field in fields_of(type(current))
        if field.name not in skip and (only is None or field.name in only)
    ]
    values = _widgets([field for field in fields if not field.is_expert], current, key)
    if expert := [field for field in fields if field.is_expert]:
        # Drawn only while open. What was entered there still counts once it is closed again.
        details = st.expander("Expert settings", key=f"{key}-expert", on_change="rerun")
        stored, entered = st.session_state.get(f"_expert-{key}", (None, {}))
        if details.open:
            with details:
                stored, entered = current, _widgets(expert, current, key)
            st.session_state[f"_expert-{key}"] = (stored, entered)
        values |= entered if stored == current else {}
    try:
        return current.replace(**values)
    except InputError as error:
        literal.notice(str(error), "error")
        return None


def _widgets(fields: list[SettingField], current: Settings, key: str) -> dict[str, Any]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        return {f.name: _widget(f, getattr(current, f.name), f"{key}-{f.name}") for f in fields}


def _widget(field: SettingField, value: Any, key: str) -> Any:
    # The widget follows the stored value whenever that changes, here or in another tab.
    if key not in st.session_state or st.session_state.get(f"_stored-{key}") != (value,):
        st.session_state[f"_stored-{key}"] = (value,)
        st.session_state[key] = "\n".join(value or ()) if field.kind == "array" else value
    shared: dict[str, Any] = {"key": key, "help": field.description, "persist_state": "session"}
    if field.kind == "boolean" and not field.is_optional:
        return st.checkbox(field.title, **shared)
    shared["width"] = 190
    if field.choices or field.kind == "boolean":
        choices = [None] * field.is_optional + list(field.choices or (True, False))
        return st.selectbox(
            field.title, choices, format_func=_choice, placeholder=AUTOMATIC, **shared
        )
    if field.kind == "array":
        lines = st.text_area(field.title, placeholder="one a line", **shared).splitlines()
        entries = tuple(line.strip() for line in lines if line.strip())
        return None if not entries and value is None else entries
    shared["placeholder"] = AUTOMATIC if field.is_optional else None
    if field.kind == "string":
        return st.text_input(field.title, **shared) or (None if field.is_optional else "")
    number = int if field.kind == "integer" else float
    low, high = (
        None if limit is None else number(limit) for limit in (field.minimum, field.maximum)
    )
    step, digits = (1, "%d") if number is int else (0.01, "%g")
    # Streamlit lets a box be emptied only if its first value is None.
    first: Any = None if field.is_optional else "min"
    return st.number_input(field.title, low, high, first, step, digits, **shared)


def _choice(value: Any) -> str:
    if value is None:
        return AUTOMATIC
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
