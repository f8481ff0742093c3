"""Changing how words are prepared, with the effect shown on one passage before it is applied."""

from secrets import token_hex
from typing import Any

import streamlit as st

import rtm
from rtm.reading import read_word_list
from rtm.text import LANGUAGES, stop_list
from rtm.text.languages import can_stem
from rtm_explorer.features.text.preview import preview
from rtm_explorer.features.text.tables import speakers
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis


def show(analysis: Analysis) -> None:
    current, corpus = analysis.settings(steps.CORPUS), analysis.corpus
    settings, result = st.columns([11, 9], gap="medium")
    with settings:
        wanted = _form(current, corpus, f"prepare-{analysis.key(steps.CORPUS)}")
    with result:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.heading("Preview")
            st.caption("Passage", width="content")
            passage = st.number_input(
                "Passage",
                1,
                corpus.n_passages,
                key=f"preview-{analysis.key(steps.CORPUS)}",
                label_visibility="collapsed",
                width=140,
            )
        shown = preview(corpus, None if wanted == current else wanted, passage - 1)
        browser_view("text/marked", {"passages": shown.passages, "height": "17rem"}, "text-preview")
        literal.caption(shown.totals)
        if shown.problem:
            literal.notice(shown.problem, "error")
    settings.button(
        "Apply and analyse again",
        type="primary",
        disabled=wanted in (None, current) or bool(shown.problem) or session.is_busy(analysis),
        on_click=session.apply,
        args=(analysis, steps.EVERY_MODEL, {steps.CORPUS: wanted}),
    )


def _form(current: rtm.Preparation, corpus: rtm.Corpus, key: str) -> rtm.Preparation | None:
    found = str(corpus.preparation and corpus.preparation.language)
    values: dict[str, Any] = {}
    valid = []

    def fields(*names: str) -> None:
        edited = forms.settings_form(current, key, names)
        valid.append(edited is not None)
        values.update({name: getattr(edited or current, name) for name in names})

    with st.container(horizontal=True):
        with st.container(width=190):
            fields("units")
        values["language"] = language = _language(current, found, key)
    fields("use_stop_words", "numbers", "stemming")
    fields("min_word_count", "max_word_share", "passage_length")
    with st.container(horizontal=True):
        with st.popover("Edit the stop list"):
            values["stop_words"] = _stop_list(current, language or found, key)
        with st.popover("Leave out words or phrases"):
            fields("excluded_words", "excluded_phrases")
    if heard := list(dict.fromkeys([*current.excluded_speakers, *speakers(corpus)])):
        described = rtm.Preparation.model_fields["excluded_speakers"]
        values["excluded_speakers"] = st.multiselect(
            str(described.title),
            heard,
            current.excluded_speakers,
            key=f"{key}-speakers",
            help=described.description,
            placeholder="nobody",
            persist_state="session",
        )
    fields("barriers", "already_spaced", "markup")
    if values["stemming"] and not can_stem(language or found):
        literal.notice("Word forms cannot be merged in this language, so they stay apart.")
    return current.replace(**values) if all(valid) else None


def _language(current: rtm.Preparation, found: str, key: str) -> str | None:
    automatic = f"automatic ({LANGUAGES[found]})" if current.language is None else "automatic"
    labels = {"": automatic} | LANGUAGES
    chosen = st.selectbox(
        "Language",
        list(labels),
        list(labels).index(current.language or ""),
        labels.__getitem__,
        key=f"{key}-language",
        help="Chooses the stop list, how word forms are merged and where sentences end.",
        width=230,
        persist_state="session",
    )
    return chosen or None


def _stop_list(current: rtm.Preparation, language: str, key: str) -> tuple[str, ...] | None:
    """None while the list is the language's own."""
    standard, box = sorted(stop_list(language)), f"{key}-stops-{language}"

    def fill(words: list[str] | tuple[str, ...]) -> None:
        # A new box each time. One in a closed popover would miss the update, and send its old text.
        st.session_state[f"_{box}"] = (token_hex(4), ", ".join(words))

    def take_file() -> None:
        if upload := st.session_state[f"{box}-file"]:
            try:
                fill(read_word_list(upload.getvalue()))
            except rtm.InputError as error:
                st.session_state["_stop-list-problem"] = f"{upload.name}: {error}"

    if f"_{box}" not in st.session_state:
        fill(standard if current.stop_words is None else current.stop_words)
    revision, filled = st.session_state[f"_{box}"]
    typed = st.text_area(
        "Stop words, between commas or one a line",
        filled,
        key=f"{box}-{revision}",
        height=170,
        width=520,
        persist_state="session",
    )
    st.file_uploader("Or replace them from a file", key=f"{box}-file", on_change=take_file)
    if problem := st.session_state.pop("_stop-list-problem", None):
        literal.notice(problem, "error")
    st.button("Restore the standard list", on_click=fill, args=(standard,))
    words = read_word_list(typed)
    return None if set(words) == set(read_word_list(", ".join(standard))) else words
