"""Showing users' text as typed. Streamlit's alerts, captions and labels would parse Markdown."""

from html import escape
from typing import Literal

import streamlit as st

Kind = Literal["info", "success", "warning", "error", "fault"]


def notice(text: str, kind: Kind = "info") -> None:
    role = "status" if kind in ("info", "success") else "alert"
    st.html(f'<div class="rtm-notice rtm-{kind}" role="{role}" dir="auto">{escape(text)}</div>')


def caption(text: str) -> None:
    st.html(f'<div class="rtm-caption" dir="auto">{escape(text)}</div>')


def heading(text: str) -> None:
    st.html(f'<h3 class="rtm-heading" dir="auto">{escape(text)}</h3>')
