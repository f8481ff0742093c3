"""A guided tour that carries one text from merges to trees to changes.

A stop takes the place of its page's introduction, so the page keeps its height. Every stop has the
same three buttons at the end of that row, so they keep their places.
"""

from typing import NamedTuple

import streamlit as st

from rtm_explorer.kit import callbacks, guessing, session
from sample_corpora import CATALOGUE


class _Stop(NamedTuple):
    text: str
    """At most two lines on a projector."""
    places: dict[str, str]
    """The tab or view that the text is about."""


_SAMPLE = "bulletin"
_STOPS = {
    "Grammar": _Stop(
        "Press Play. The pair that repeats most becomes one symbol, again and again, until the "
        "text's stock phrases have turned into small trees.",
        {},
    ),
    "Train": _Stop(
        "Press Play. The topics start out nearly alike, and each round of training pulls "
        "together the words that share passages.",
        {"at_train_tab": "watch", "at_watch": "rtm"},
    ),
    "Topics": _Stop(
        "The model has sorted the phrases, and the other words, into topics. Click a card to read "
        "its passages. Can you name it?",
        {"at_topics_view": "overview"},
    ),
    "Trees": _Stop(
        "Here are the trees over the text, with a topic in every circle. Click one, and the table "
        "beside it says why it got that topic.",
        {},
    ),
    "Particles": _Stop(
        "Now the text is read a word at a time. Each particle guesses where the subject last "
        "changed: press Play and watch the bad guesses die out.",
        {},
    ),
    "Changes": _Stop(
        "With the whole text in view, the changes of subject stand out. Click a boundary's diamond "
        "to see the words behind it, or drag it.",
        {"at_changes_view": "one"},
    ),
}
_PAGES = list(_STOPS)


def start_button() -> None:
    if not st.button("Tour", help=f"{len(_PAGES)} stops, on one text."):
        return
    if session.project() is None and not session.active_jobs():
        session.start(CATALOGUE[_SAMPLE].title, _SAMPLE)
    guessing.turn_off()
    st.session_state["_touring"] = True
    _go(0)


def is_at(title: str) -> bool:
    """Whether the tour stops at the open page, which has this title. Any other page ends it."""
    if title not in _STOPS:
        _end()
    return bool(st.session_state.get("_touring"))


def guide(title: str) -> None:
    """Put it in the header's row."""
    stop = _PAGES.index(title)
    st.markdown(
        f":primary-background[**Tour, {stop + 1} of {len(_PAGES)}.**] {_STOPS[title].text}",
        width="stretch",
    )
    with st.container(horizontal=True, gap="xsmall", width="content", key="rtm-tour"):
        if st.button("Previous stop", disabled=stop == 0):
            _go(stop - 1)
        if st.button("Next stop", type="primary", disabled=stop + 1 == len(_PAGES)):
            _go(stop + 1)
        st.button("End tour", on_click=callbacks.lasting(_end))


def _go(stop: int) -> None:
    st.session_state.update(_STOPS[_PAGES[stop]].places)
    st.switch_page(f"pages/{_PAGES[stop].lower()}.py")


def _end() -> None:
    st.session_state["_touring"] = False
