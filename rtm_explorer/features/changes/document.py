"""One document's text, curve and segments."""

from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from rtm.corpus import Corpus
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.changes import events, methods, payload
from rtm_explorer.features.changes.collection import Segments, of_document, subjects_of
from rtm_explorer.features.changes.guessing import guessed
from rtm_explorer.features.changes.long_document import LONG_DOCUMENT
from rtm_explorer.features.changes.methods import METHODS, TEXT_TILING
from rtm_explorer.features.changes.saved import by_project_method, saved_view
from rtm_explorer.features.changes.tables import segment_rows, word_rows
from rtm_explorer.kit import callbacks, downloads, frame, literal, meaning, place, session
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.guessing import is_on as is_guess_first
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import MEANING_METHOD, corrections_of, project_method

_BUSY = "Work is under way. You can use the other methods meanwhile."


def show(
    analysis: Analysis, corpus: Corpus, document: int, controls: AbstractContextManager[object]
) -> None:
    """Its own controls go at the end of the row `controls`."""
    if (tokens := corpus.tokens_of(document)).start == tokens.stop:
        literal.notice("This document holds no words.")
        return
    joined, model_name = None if corpus is analysis.corpus else corpus, events.model_name()
    id = corrections_of(analysis, joined).document_id(document)
    is_guessing = joined is not None or is_guess_first()
    events.arrive(id, is_guessing)
    at = payload.Place(
        events.focus(corpus, document),
        model_name,
        place.get(events.TRUTH, str, ""),
        guessed(Annotations(analysis.project), id, corpus, document) if is_guessing else None,
    )
    offered = methods.offered(analysis, corpus)
    name = place.current(events.METHOD, offered, project_method(analysis))
    st.session_state[events.METHOD] = name
    if is_guessing and not events.is_revealed():
        with controls:
            downloads.view("changes", lambda: by_project_method(analysis, corpus, document, at))
        _mount(analysis, corpus, document, "guess", payload.for_guessing(corpus, document, id, at))
        return
    with controls:
        name = place.select("Method", offered, events.METHOD, methods.title_of, 220)
    found = methods.find(analysis, corpus, document, name)
    if found is None:
        _offer_job(analysis, document, name)
        return

    def segments() -> Segments:
        """With the edits stored by now, which for a download is later than this run."""
        named = subjects_of(analysis, name) if joined is None else None
        return of_document(corpus, document, found, corrections_of(analysis, joined), named)

    with controls:
        downloads.table(
            "segments", lambda: segment_rows(segments(), analysis, model_name), "Segments"
        )
        downloads.table("word-probabilities", lambda: word_rows(segments()), "Words")
        downloads.view("changes", lambda: saved_view(analysis, segments(), name, at))
    with st.container():  # Always there, so that the view keeps its place and its memory.
        if joined is None and name != project_method(analysis):
            _offer_adoption(analysis, name)
    _mount(analysis, corpus, document, "view", payload.of_document(analysis, segments(), name, at))


def _mount(
    analysis: Analysis, corpus: Corpus, document: int, view: str, data: payload.Json
) -> None:
    browser_view(
        f"changes/{view}",
        data,
        f"changes-{view}",
        partial(events.receive, corpus, document),
        edits=Editable(analysis.project, "changes"),
    )


def _offer_job(analysis: Analysis, document: int, name: str) -> None:
    if name == MEANING_METHOD:
        _offer_meaning(analysis)
        return
    if not frame.ready(
        analysis, list(steps.context_needed(METHODS[name])), "Train this method's model"
    ):
        return
    if session.is_busy(analysis):
        literal.notice(_BUSY)
        return
    literal.notice("This text is long, so this method takes a few seconds, once.")
    run = partial(session.apply, analysis, [LONG_DOCUMENT], methods.long_job(name, document))
    st.button("Run this method", type="primary", on_click=callbacks.lasting(run))


def _offer_meaning(analysis: Analysis) -> None:
    if session.is_busy(analysis):
        literal.notice(_BUSY)
        return
    literal.notice(
        "This also reads what each sentence means, and so sees one subject under different words. "
        "It reads all the documents once. “All documents” and the exports then use it too."
    )
    settings = analysis.settings(steps.SEGMENTS).replace(context="none", any_word=False)
    meaning.apply(
        analysis,
        "changes",
        "Find changes with meaning",
        [steps.SEGMENTS],
        lambda choice: {steps.SEGMENTS: settings.replace(meaning=choice)},
    )


def _offer_adoption(analysis: Analysis, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = methods.title_of(project_method(analysis))
        st.caption(f"“All documents” and the project's exports use “{title}”.", width="content")
        if name != TEXT_TILING:
            _, context, any_word = METHODS[name]
            settings = analysis.settings(steps.SEGMENTS).replace(
                context=context, any_word=any_word, meaning=False
            )
            adopt = partial(session.apply, analysis, [steps.SEGMENTS], {steps.SEGMENTS: settings})
            st.button("Use this method there too", on_click=callbacks.lasting(adopt))
