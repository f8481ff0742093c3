"""The Text page's style, and its plain tables."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape

import streamlit as st

from rtm_explorer.ui.hosting import BROWSER_FOLDER

_LONGEST_CELL = 240


def add() -> None:
    st.html(_style())


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A few rows, with text shown as typed and wrapped, which `st.dataframe` does not do."""
    head = "".join(f'<th scope="col" dir="auto">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    st.html(f'<div class="rtm-table"><table><thead><tr>{head}</tr></thead>{body}</table></div>')


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f'<td class="rtm-figure">{value:,}</td>'
    text = str(value)
    shown = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
    return f'<td dir="auto">{escape(shown)}</td>'


@cache
def _style() -> str:
    return f"<style>{(BROWSER_FOLDER / 'text.css').read_text('utf-8')}</style>"
