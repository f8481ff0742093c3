"""Showing users' text as typed. Streamlit's alerts, captions and labels would parse Markdown."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

from rtm._core.wording import plural

Kind = Literal["info", "success", "warning", "error", "fault"]

_LONGEST_CELL = 240


def notice(text: str, kind: Kind = "info") -> None:
    role = "status" if kind in ("info", "success") else "alert"
    st.html(f'<div class="rtm-notice rtm-{kind}" role="{role}" dir="auto">{escape(text)}</div>')


def caption(text: str) -> None:
    st.html(f'<div class="rtm-caption" dir="auto">{escape(text)}</div>')


def heading(text: str) -> None:
    st.html(f'<h2 class="rtm-heading" dir="auto">{escape(text)}</h2>')


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A few rows, with text shown as typed and wrapped, which `st.dataframe` does not do."""
    head = "".join(f'<th scope="col" dir="auto">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    whole = f"<table><thead><tr>{head}</tr></thead>{body}</table>"
    st.html(f'<div class="rtm-table" tabindex="0">{whole}</div>')  # So that keys can scroll it.


def _cell(value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else str(value)
    kind = "rtm-short" if len(text) <= 12 else ""
    if (missing := len(text) - _LONGEST_CELL) > _LONGEST_CELL // 4:
        text = f"{text[:_LONGEST_CELL]}… ({plural(missing, 'more character')})"
    return f'<td class="{kind}" dir="auto">{escape(text)}</td>'
