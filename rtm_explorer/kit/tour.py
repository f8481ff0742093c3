"""A guided tour that carries one text from merges to trees to changes."""

import streamlit as st

from rtm_explorer.kit import callbacks, literal, session
from sample_corpora import CATALOGUE

_SAMPLE = "bulletin"
_STOPS = {
    "grammar": "Press Play. The pair that repeats most becomes one symbol, again and again, "
    "until the text's stock phrases have turned into small trees.",
    "topics": "The model has sorted those phrases, and the other words, into topics. "
    "Click a card to read its passages. Can you name it?",
    "trees": "Here are the trees over the text, with a topic in every circle. "
    "Click one, and the table beside it says why it got that topic.",
    "particles": "Now the text is read a word at a time. Each particle guesses where the subject "
    "last changed: press Play and watch the bad guesses die out.",
    "changes": "With the whole text in view, the changes of subject stand out. "
    "Click a boundary's diamond to see the words behind it, or drag it.",
}
_PAGES = list(_STOPS)


def start_button() -> None:
    if st.session_state.get("_touring") or not st.button("Tour", help="Five stops, on one text."):
        return
    if session.project() is None and not session.active_jobs():
        session.start(CATALOGUE[_SAMPLE].title, _SAMPLE)
    st.session_state["_touring"] = True
    _go(0)


def guide(page: str) -> None:
    """`page` is the path of the open page's address."""
    if not st.session_state.get("_touring"):
        return
    if page not in _STOPS:
        _end()
        return
    stop = _PAGES.index(page)
    with st.container(horizontal=True, vertical_alignment="center", key="rtm-tour"):
        literal.notice(f"{stop + 1} of {len(_PAGES)}. {_STOPS[page]}")
        if st.button("Previous stop", disabled=stop == 0):
            _go(stop - 1)
        if stop + 1 < len(_PAGES) and st.button("Next stop", type="primary"):
            _go(stop + 1)
        st.button("End tour", on_click=callbacks.lasting(_end))


def _go(stop: int) -> None:
    st.switch_page(f"pages/{_PAGES[stop]}.py")


def _end() -> None:
    st.session_state["_touring"] = False
