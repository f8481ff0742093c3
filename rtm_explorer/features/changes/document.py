"""One document's text, curve and segments."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from rtm.corpus import Corpus
from rtm_explorer.annotations.boundaries import Edits
from rtm_explorer.features.changes import events, methods, payload
from rtm_explorer.features.changes.collection import Curve, Segments
from rtm_explorer.features.changes.long_document import LONG_DOCUMENT
from rtm_explorer.features.changes.methods import METHODS, TEXT_TILING
from rtm_explorer.kit import downloads, frame, literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator


def show(analysis: Analysis, corpus: Corpus, document: int, controls: "DeltaGenerator") -> None:
    """Its own controls go at the end of the row `controls`."""
    if st.session_state.get(events.METHOD) not in METHODS:
        st.session_state[events.METHOD] = methods.project_method(analysis)
    name = controls.selectbox(
        "Method",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        key=events.METHOD,
        label_visibility="collapsed",
        width=220,
        persist_state="session",
    )
    edits = Edits.of(analysis.project, corpus, document)
    if edits.tokens.start == edits.tokens.stop:
        literal.notice("This document holds no words.")
        return
    found = methods.find(analysis, corpus, document, name, edits.count)
    if found is None:
        _offer_job(analysis, document, name)
        return
    segments = Segments(corpus, edits.laid_over(found.edges), Curve.of(found), {document: edits})
    with controls:
        _downloads(analysis, segments)
    data = payload.of_document(analysis, segments, name)
    data |= {
        "suggested": len(found.edges) - 1,
        "canUndo": bool(events.undo_stack(analysis, edits)),
        "done": st.session_state.get(events.DONE, 0),
        "problem": st.session_state.pop(events.PROBLEM, None),
    }
    receive = partial(events.receive, analysis, edits, segments.edges)
    browser_view("changes/view", data, "changes-view", receive)
    if corpus is analysis.corpus and name != methods.project_method(analysis):
        _offer_adoption(analysis, name)


def _downloads(analysis: Analysis, segments: Segments) -> None:
    from rtm_explorer.features.changes.tables import segment_rows, word_rows

    model_name = payload.model_name()
    downloads.table("segments", lambda: segment_rows(segments, analysis, model_name), "Segments")
    downloads.table("word-probabilities", lambda: word_rows(segments), "Words")


def _offer_job(analysis: Analysis, document: int, name: str) -> None:
    if not frame.ready(
        analysis, [steps.CONTEXTS[METHODS[name].context]], "Train this method's model"
    ):
        return
    if session.is_busy(analysis):
        literal.notice("Work is under way. You can use the other methods meanwhile.")
        return
    literal.notice("This text is long, so this method takes a few seconds, once.")
    arguments = (analysis, [LONG_DOCUMENT], methods.long_job(name, document))
    st.button("Run this method", type="primary", on_click=session.apply, args=arguments)


def _offer_adoption(analysis: Analysis, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = METHODS[methods.project_method(analysis)].title
        st.caption(f"“All documents” and the project's exports use “{title}”.", width="content")
        if name != TEXT_TILING:
            _, context, any_word = METHODS[name]
            settings = analysis.settings(steps.SEGMENTS).replace(context=context, any_word=any_word)
            arguments = (analysis, [steps.SEGMENTS], {steps.SEGMENTS: settings})
            st.button("Use this method there too", on_click=session.apply, args=arguments)
