"""Choosing a passage, and showing its trees."""

from dataclasses import asdict
from typing import Any

import numpy as np
import streamlit as st

import rtm
from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm_explorer.features.trees.forest import new_text_forest, passage_forest, view_starts
from rtm_explorer.kit import document_picker, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

# The token in view, and how many tokens from there were asked for by name, if any.
_TOKEN, _LENGTH = "at_tree_token", "at_tree_length"
_TEXT, _QUERY = "at_tree_text", "at_tree_query"


def show(analysis: Analysis) -> None:
    model, lda, state = analysis[steps.RTM], analysis.get(steps.LDA), st.session_state
    corpus = model.corpus_
    with st.container(horizontal=True, vertical_alignment="center", key="trees-top"):
        if not state.get(_TEXT):
            document = document_picker.pick_document(corpus)
            _search_box(corpus)
        _own_text_box()
    try:
        if state.get(_TEXT):
            data = new_text_forest(model, lda, state[_TEXT])
        else:
            data = _in_document(model, lda, document)
    except rtm.InputError as error:
        literal.notice(str(error), "warning")
        return
    inputs = {task.key for task in analysis.task(steps.RTM).inputs}
    legend = {
        "styles": styles(analysis, "rtm"),
        "ldaStyles": styles(analysis, "lda") if lda else [],
        "sharesNumbers": analysis.key(steps.LDA) in inputs,
        "joiner": corpus.joiner,
    }
    browser_view("trees/passage", data | legend, "trees-passage", lambda e: _turn(corpus, e))


def styles(analysis: Analysis, model_name: str) -> list[dict[str, Any]]:
    return [asdict(style) for style in analysis.topic_styles(model_name)]


def go_to(corpus: rtm.Corpus, token: int, length: int = 0) -> None:
    """Show the passage that holds a token, and pick the node over `length` tokens from there."""
    place = {document_picker.KEY: corpus.document_of(token), _TOKEN: token, _LENGTH: length}
    st.session_state.update({**place, _TEXT: ""})


def _in_document(model: rtm.RTM, lda: rtm.LDA | None, document: int) -> dict[str, Any]:
    starts = view_starts(model.corpus_, document)
    if len(starts) == 1:
        raise rtm.InputError("This document has no words.")
    token, length = st.session_state.get(_TOKEN, 0), st.session_state.get(_LENGTH, 0)
    if not starts[0] <= token < starts[-1]:
        token, length = int(starts[0]), 0
    view = int(np.searchsorted(starts, token, "right")) - 1
    first, stop = starts[view : view + 2].tolist()
    return {
        **passage_forest(model, lda, first, stop),
        "place": {"document": document, "view": view, "views": len(starts) - 1},
        "wanted": {"first": token - first, "length": length} if length else None,
    }


def _turn(corpus: rtm.Corpus, event: dict[str, Any]) -> None:
    starts = view_starts(corpus, int(event["document"]))
    go_to(corpus, int(starts[:-1][int(event["view"])]))


def _search_box(corpus: rtm.Corpus) -> None:
    query = st.text_input(
        "Find a word or phrase",
        key=_QUERY,
        placeholder="Find a word or phrase",
        label_visibility="collapsed",
        persist_state="session",
        width=220,
        on_change=_next_match,
        args=(corpus, -1),
    )
    if not query.strip():
        return
    firsts, _ = _found(corpus, query)
    token = st.session_state.get(_TOKEN, 0)
    at = int(np.searchsorted(firsts, token))
    st.button("Next", disabled=not len(firsts), on_click=_next_match, args=(corpus, token))
    is_on_one = at < len(firsts) and firsts[at] == token
    st.caption(
        f"{at + 1:,} of {len(firsts):,}" if is_on_one else f"{len(firsts):,} found", width="content"
    )


@remembered
def _found(corpus: rtm.Corpus, query: str) -> tuple[Ints, Ints]:
    return corpus.find(query)


def _next_match(corpus: rtm.Corpus, after: int) -> None:
    firsts, lasts = _found(corpus, st.session_state[_QUERY])
    if len(firsts):
        at = np.searchsorted(firsts, after, "right") % len(firsts)
        go_to(corpus, int(firsts[at]), int(lasts[at] - firsts[at]) + 1)


def _own_text_box() -> None:
    state = st.session_state
    st.text_input(
        "Or type your own sentence",
        key=_TEXT,
        placeholder="Or type your own sentence",
        label_visibility="collapsed",
        persist_state="session",
    )
    if state.get(_TEXT):
        st.button("Back to the text", on_click=lambda: state.update({_TEXT: ""}))
