"""Changing how words are prepared, with the effect shown on one passage before it is applied."""

from functools import partial

import streamlit as st

import rtm
from rtm._core.wording import first_of
from rtm.reading import read_word_list
from rtm.text import LANGUAGES, stop_list
from rtm.text.languages import can_stem
from rtm_explorer.features.text.preview import preview
from rtm_explorer.features.text.tables import speakers
from rtm_explorer.kit import callbacks, forms, literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_SPEAKERS = 1000

PreparationForm = forms.SettingsForm[rtm.Preparation]


def show(analysis: Analysis) -> None:
    current, corpus = analysis.settings(steps.CORPUS), analysis.corpus
    settings, result = st.columns([11, 9], gap="medium")
    with settings, PreparationForm("prepare", current) as form:
        _fields(form, current, corpus)
        form.button("Apply and analyse again", partial(_apply, analysis))
    with result:
        _preview(form, current, corpus, f"preview-{analysis.key(steps.CORPUS)}")


def _apply(analysis: Analysis, wanted: rtm.Preparation) -> str | None:
    return session.apply_if_new(analysis, steps.EVERY_MODEL, {steps.CORPUS: wanted})


def _fields(form: PreparationForm, current: rtm.Preparation, corpus: rtm.Corpus) -> None:
    found = _found_language(corpus)
    automatic = f"automatic ({LANGUAGES[found]})" if current.language is None else "automatic"
    with st.container(horizontal=True):
        form.field("units")
        language = form.choice(
            "language",
            "Language",
            {None: automatic, **LANGUAGES},
            current.language,
            help="Chooses the stop list, how word forms are merged and where sentences end.",
            width=230,
        )
    form.fields("use_stop_words", "numbers", "stemming")
    form.fields("min_word_count", "max_word_share", "passage_length")
    with st.container(horizontal=True):
        with st.popover("Edit the stop list"):
            _stop_list(form, current, language or found)
        with st.popover("Leave out words or phrases"):
            form.fields("excluded_words", "excluded_phrases")
    if (heard := speakers(corpus)) or current.excluded_speakers:
        described = rtm.Preparation.model_fields["excluded_speakers"]
        cut = first_of(_MOST_SPEAKERS, len(heard), "speaker")
        form.several(
            "excluded_speakers",
            str(described.title),
            heard[:_MOST_SPEAKERS],
            current.excluded_speakers,
            help=described.description,
            placeholder=f"{cut} Type any other's name." if cut else "nobody",
            accept_new_options=bool(cut),
        )
    form.fields(skip=["excluded_speakers"])


def _found_language(corpus: rtm.Corpus) -> str:
    return str(corpus.preparation and corpus.preparation.language)


def _stop_list(form: PreparationForm, current: rtm.Preparation, language: str) -> None:
    """The setting is None while the box holds the language's own list."""
    standard, file_key = ", ".join(sorted(stop_list(language))), "stop-list-file"

    def parse(text: str) -> tuple[str, ...] | None:
        words = read_word_list(text)
        return None if set(words) == set(read_word_list(standard)) else words

    def show(words: tuple[str, ...] | None) -> str:
        return standard if words is None else ", ".join(words)

    def take_file() -> None:
        if upload := st.session_state.get(file_key):
            try:
                form.fill("stop_words", show(read_word_list(upload.getvalue())))
            except rtm.InputError as error:
                st.session_state["_stop-list-problem"] = f"{upload.name}: {error}"

    label = "Stop words, between commas or one a line"
    form.text("stop_words", label, current.stop_words, show, parse, True, height=170, width=520)
    take = callbacks.lasting(take_file)
    st.file_uploader("Or replace them from a file", key=file_key, on_change=take)
    if problem := st.session_state.pop("_stop-list-problem", None):
        literal.notice(problem, "error")
    restore = callbacks.lasting(partial(form.fill, "stop_words", standard))
    st.button("Restore the standard list", on_click=restore)


def _preview(form: PreparationForm, current: rtm.Preparation, corpus: rtm.Corpus, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading("Preview")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.caption("Passage", width="content")
            passage = st.number_input(
                "Passage", 1, corpus.n_passages, key=key, label_visibility="collapsed", width=140
            )
    wanted = form.draft()
    shown = preview(corpus, None if wanted == current else wanted, passage - 1)
    browser_view("text/marked", {"passages": shown.passages, "height": "17rem"}, "text-preview")
    literal.caption(shown.totals)
    if wanted is None:
        literal.notice("A setting is not valid, so this shows the text as it is now.", "warning")
    elif wanted.stemming and not can_stem(wanted.language or _found_language(corpus)):
        literal.notice("Word forms cannot be merged in this language, so they stay apart.")
    if shown.problem:
        literal.notice(shown.problem, "error")
