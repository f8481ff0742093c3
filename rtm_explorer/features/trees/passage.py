"""Choosing a passage, and showing its trees."""

from functools import partial
from typing import Any

import streamlit as st
from pydantic import NonNegativeInt

import rtm
from rtm.explore import search_notes
from rtm.explore.matches import NO_MATCHES, Matches
from rtm.explore.searching import find
from rtm_explorer.features.trees import payload
from rtm_explorer.features.trees.forest import view_starts
from rtm_explorer.features.trees.saved import saved_view
from rtm_explorer.kit import (
    callbacks,
    coding,
    document_picker,
    downloads,
    guessing,
    literal,
    place,
    session,
)
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.items import stretch_of

# The token in view, and how many tokens from there were asked for by name, if any.
_TOKEN, _LENGTH = "at_tree_token", "at_tree_length"
_TEXT, _QUERY = "at_tree_text", "at_tree_query"
_USE = "at_tree_use"
"""Which use of the search was last gone to. Several can share a token."""
_DOCUMENT_SHOWN = "_trees_document"


def show(analysis: Analysis) -> None:
    corpus = analysis[steps.RTM].corpus_
    with st.container(gap=None, key="trees-top"):
        bar = st.container(horizontal=True, vertical_alignment="center")
        with bar:
            document = _pick_document(corpus)
            said = _search_box(corpus, document)
            text = _own_text_box()
        literal.caption(said)
    token, length = place.get(_TOKEN, int, 0), place.get(_LENGTH, NonNegativeInt, 0)
    try:
        if text:
            data = payload.of_text(analysis, text)
        else:
            data = payload.in_document(analysis, document, token, length)
    except rtm.InputError as error:
        literal.notice(str(error), "warning")
        return
    data["isGuessing"] = guessing.is_on()
    with bar:
        downloads.view("trees", partial(saved_view, data))
    browser_view(
        "trees/passage",
        data | {"coding": None if text else _for_coding(analysis, document, data["place"]["view"])},
        "trees-passage",
        partial(_turn, corpus),
        edits=Editable(analysis.project, "codes"),
    )


def go_to(corpus: rtm.Corpus, token: int, length: int = 0) -> None:
    """Show the passage that holds a token, and pick the node over `length` tokens from there."""
    moved = {document_picker.KEY: corpus.document_of(token), _TOKEN: token, _LENGTH: length}
    st.session_state.update({**moved, _TEXT: ""})


def _for_coding(analysis: Analysis, document: int, view: int) -> dict[str, Any]:
    corpus = analysis.corpus
    passage = stretch_of(corpus, *view_starts(corpus, document)[view : view + 2].tolist())
    return coding.of_stretch(analysis, passage)


def _turn(corpus: rtm.Corpus, event: dict[str, Any]) -> None:
    starts = view_starts(corpus, int(event["document"]))
    go_to(corpus, int(starts[:-1][int(event["view"])]))


def _pick_document(corpus: rtm.Corpus) -> int:
    """Choosing another document leaves a sentence of one's own."""
    document = document_picker.pick_document(corpus)
    shown = st.session_state.get(_DOCUMENT_SHOWN)
    if shown and shown[0] == session.project_id() and shown[1] != document:
        st.session_state[_TEXT] = ""
    st.session_state[_DOCUMENT_SHOWN] = session.project_id(), document
    return document


def _search_box(corpus: rtm.Corpus, document: int) -> str:
    """It acts as one types. Returns what must be said about the search."""
    first_use = partial(_go_to_use, corpus, 0)
    query = place.search_box("Find a word or phrase", _QUERY, first_use, width=220, live=True)
    uses, said = _search(corpus, query)
    own, token = corpus.tokens_of(document), place.get(_TOKEN, int, 0)
    token = token if own.start <= token < own.stop else own.start
    at = place.get(_USE, NonNegativeInt, 0)
    is_on_one = token in uses.firsts[at : at + 1] and not place.get(_TEXT, str)
    following = at + 1 if is_on_one else int(uses.firsts.searchsorted(token))

    def go_on() -> None:
        # A click that comes with a new search stays on its first use.
        if query == place.get(_QUERY, str, ""):
            _go_to_use(corpus, following)

    # Always drawn, so that the box after them keeps its place, and so the cursor.
    st.button("Next", key="trees-next", on_click=callbacks.lasting(go_on))
    count = f"{at + 1:,} of {len(uses):,}" if is_on_one else f"{len(uses):,} found"
    st.caption(count if len(uses) else "", width="content")
    return said


def _search(corpus: rtm.Corpus, query: str) -> tuple[Matches, str]:
    try:
        search = find(corpus, query)
    except rtm.InputError as error:
        return NO_MATCHES, str(error)
    return search.matches.anchored(corpus), " ".join(search_notes.notes(corpus, search))


def _go_to_use(corpus: rtm.Corpus, index: int) -> None:
    uses, _ = _search(corpus, place.get(_QUERY, str, ""))
    if len(uses):
        at = st.session_state[_USE] = index % len(uses)
        go_to(corpus, int(uses.firsts[at]), int(uses.stops[at] - uses.firsts[at]))


def _own_text_box() -> str:
    text = place.search_box("Or type your own sentence", _TEXT, live="600ms").strip()
    if text:
        leave = callbacks.lasting(lambda: st.session_state.update({_TEXT: ""}))
        st.button("Back to the text", on_click=leave)
    return text
