"""Changing how words are prepared, with the effect shown on one passage before it is applied."""

from functools import partial
from typing import get_args

import streamlit as st

import rtm
from rtm._core.wording import first_of
from rtm.text import LANGUAGES
from rtm.text.japanese import PartOfSpeech
from rtm_explorer.features.text import word_lists
from rtm_explorer.features.text.preview import preview
from rtm_explorer.features.text.tables import speakers
from rtm_explorer.features.text.word_lists import PreparationForm
from rtm_explorer.kit import literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_SPEAKERS = 1000
_FILLER = {"transcripts": "in transcripts", "everywhere": "in every text", "nowhere": "no"}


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
    form.fields("use_stop_words", "numbers", "stemming", "lemmas")
    if (language or found) == "ja":
        _japanese(form, current)
    form.fields("min_word_count", "max_word_share", "passage_length")
    has_turns = any(document.turns for document in corpus.documents)
    with st.container(horizontal=True):
        with st.popover("Edit the stop list"):
            word_lists.stop_words(form, current, language or found)
        with st.popover("Leave out words or phrases"):
            form.fields("excluded_words", "excluded_phrases")
            if not has_turns:
                form.field("filler", _FILLER)
    word_lists.own_words(form)
    if has_turns:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            form.field("filler", _FILLER)
            form.field("spoken_names")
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
    form.fields(skip=["excluded_speakers", "spoken_names", "japanese", "parts_of_speech"])


def _japanese(form: PreparationForm, current: rtm.Preparation) -> None:
    described = rtm.Preparation.model_fields["parts_of_speech"]
    with st.container(horizontal=True):
        form.field("japanese")
        form.several(
            "parts_of_speech",
            str(described.title),
            get_args(PartOfSpeech),
            current.parts_of_speech,
            help=described.description,
        )


def _found_language(corpus: rtm.Corpus) -> str:
    return str(corpus.preparation and corpus.preparation.language)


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
    for notice in shown.notices:
        literal.notice(notice, "warning")
    if wanted is None:
        literal.notice("A setting is not valid, so this shows the text as it is now.", "warning")
    if shown.problem:
        literal.notice(shown.problem, "error")
