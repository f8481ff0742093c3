"""The Text page's own style."""

from functools import cache

import streamlit as st

from rtm_explorer.ui.hosting import BROWSER_FOLDER


def add() -> None:
    st.html(_style())


@cache
def _style() -> str:
    return f"<style>{(BROWSER_FOLDER / 'text.css').read_text('utf-8')}</style>"
