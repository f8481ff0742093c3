"""A table's first rows, with each column's role above it, to be changed in place."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

import rtm
from rtm._core.wording import plural, shortened
from rtm.reading.report import Columns
from rtm_explorer.kit import callbacks, forms, literal

ROLES = {
    "text": "Text",
    "id": "Name",
    "date": "Date",
    "speaker": "Speaker",
    "metadata": "Metadata",
    "ignored": "Leave out",
}
SETTINGS: dict[str, Any] = {
    **dict.fromkeys(("text_column", "id_column", "date_column", "speaker_column")),
    **dict.fromkeys(("text_columns", "ignored_columns"), ()),
}
"""The settings that the roles stand for, as they are when all is automatic."""

_STYLE = Path(__file__).parent / "browser" / "roles.css"
_SINGLE = ("id", "date", "speaker")
_MOST_COLUMNS = 20
_WIDTHS = {"text": 340}
_WIDTH = 160


def kinds(tables: list[Columns]) -> list[Columns]:
    """The first of each set of tables that have the same columns."""
    firsts: dict[tuple[str, ...], Columns] = {}
    for table in tables:
        firsts.setdefault(tuple(table.names), table)
    return list(firsts.values())


def current_roles(table: Columns, settings: rtm.ReadSettings) -> dict[str, str]:
    roles = dict.fromkeys(table.names, "metadata")
    roles |= {name: "ignored" for name in settings.ignored_columns if name in roles}
    roles |= {name: role for role in reversed(_SINGLE) if (name := getattr(table, role))}
    return roles | dict.fromkeys(table.texts, "text")


def changed_settings(
    tables: list[Columns], table: Columns, settings: rtm.ReadSettings, chosen: dict[str, str]
) -> dict[str, Any]:
    """Only the roles that were changed are fixed. The others stay automatic."""
    before = current_roles(table, settings)
    after = before | chosen
    changes: dict[str, Any] = {}

    def having(role: str, roles: dict[str, str]) -> list[str]:
        return [name for name, own in roles.items() if own == role]

    for role in _SINGLE:
        if (names := having(role, after)) != having(role, before):
            new = [name for name in names if before[name] != role]
            changes[f"{role}_column"] = (new or names or [""])[0]
    if (ignored := having("ignored", after)) != having("ignored", before):
        elsewhere = [name for name in settings.ignored_columns if name not in after]
        changes["ignored_columns"] = (*elsewhere, *ignored)
    if (texts := having("text", after)) != having("text", before):
        if not texts:
            raise rtm.InputError("No column is the text. Choose “Text” above one of them.")
        elsewhere = [name for other in tables for name in other.texts if name not in after]
        changes |= {"text_column": None, "text_columns": tuple(dict.fromkeys(texts + elsewhere))}
    return changes


def show(form: forms.Form, table: Columns, settings: rtm.ReadSettings) -> list[str]:
    """The form's fields are the columns' roles. Returns the columns now chosen as text."""
    roles = current_roles(table, settings)
    shown = _columns_to_show(table, roles)
    chosen: dict[str, str] = {}
    st.html(_STYLE)
    with st.container(horizontal=True, wrap=False, gap="small", key="text-roles"):
        for name in shown:
            at = table.names.index(name)
            with st.container(width=_WIDTHS.get(roles[name], _WIDTH), gap="xsmall"):
                chosen[name] = form.choice(
                    name,
                    f"Role of column {at + 1}",
                    ROLES,
                    roles[name],
                    label_visibility="collapsed",
                    on_change=callbacks.lasting(partial(_take_over, form, name)),
                )
                _cells(name, [row[at] for row in table.first_rows], chosen[name])
    literal.caption(_extent(table, len(shown)))
    return [name for name, role in chosen.items() if role == "text"]


def _columns_to_show(table: Columns, roles: dict[str, str]) -> list[str]:
    """Those with a part to play come first, since a survey has dozens of others."""
    order = list(ROLES)
    names = sorted(table.names, key=lambda name: min(order.index(roles[name]), 4))
    n_first = max(_MOST_COLUMNS, sum(order.index(role) < 4 for role in roles.values()))
    if not (rest := names[n_first:]):
        return names
    added = st.multiselect(
        "Show other columns", rest, placeholder="Choose or type their names", width=500
    )
    return [*added, *names[:n_first]]


def _take_over(form: forms.Form, name: str) -> None:
    """Only one column can be the name, the date or the speaker."""
    roles = form.values()
    for other, role in roles.items():
        if other != name and role == roles[name] and role in _SINGLE:
            form.fill(other, repr("metadata"))


def _cells(name: str, cells: list[str], role: str) -> None:
    """Each cell has the same height, so that the rows line up. Pointing at one shows the rest."""
    lines = "".join(
        f'<div dir="auto" title="{escape(cell)}"><span>{escape(cell)}</span></div>'
        for cell in [name, *cells]
    )
    st.html(f'<div class="rtm-column rtm-role-{role}">{lines}</div>')


def _extent(table: Columns, n_shown: int) -> str:
    header = f" The column names are from {table.header_place}." if table.header_place else ""
    rows = plural(table.n_rows, "row")
    if len(table.first_rows) < table.n_rows:
        rows = f"the first {len(table.first_rows)} of {rows}"
    columns = plural(len(table.names), "column")
    if n_shown < len(table.names):
        columns = f"{n_shown} of {columns}"
    more = " Scroll sideways for the other columns." * (n_shown > 6)
    extent = f"{rows} and {columns}" if table.first_rows else columns
    return f"Showing {extent} of {shortened(table.source, 80)}.{header}{more}"
