"""Changing how words are prepared, with the effect shown on one passage before it is applied."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

import rtm
from rtm.reading import read_word_list
from rtm.text import LANGUAGES, prepare_again, require_enough_words, stop_list
from rtm.text.languages import can_stem
from rtm_explorer.memo import remembered
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.tables.text import speakers
from rtm_explorer.ui import forms, literal, session
from rtm_explorer.ui.text.marked import marked_text

_SWITCHES = ("use_stop_words", "numbers", "stemming")
_SIZES = ("min_word_count", "max_word_share", "passage_length")
_LEFT_OUT = ("excluded_words", "excluded_phrases")
_EXPERT = ("barriers", "already_spaced")
_LONGEST_PREVIEW = 400
# Characters that can be split into words afresh within one click.
_QUICK_TO_PREPARE = 500_000


class Preview(NamedTuple):
    html: str
    totals: str
    problem: str = ""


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
        preview = _preview(corpus, None if wanted == current else wanted, passage - 1)
        st.html(preview.html)
        literal.caption(preview.totals)
        if preview.problem:
            literal.notice(preview.problem, "error")
    settings.button(
        "Apply and analyse again",
        type="primary",
        disabled=wanted in (None, current) or bool(preview.problem) or session.is_busy(analysis),
        on_click=session.apply,
        args=(analysis, steps.EVERY_MODEL, {steps.CORPUS: wanted}),
    )


def _form(current: rtm.Preparation, corpus: rtm.Corpus, key: str) -> rtm.Preparation | None:
    found = str(corpus.preparation and corpus.preparation.language)
    with st.container(horizontal=True):
        with st.container(width=190):
            parts = {("units",): forms.settings_form(current, key, ("units",))}
        language = _language(current, found, key)
    for names in (_SWITCHES, _SIZES):
        parts[names] = forms.settings_form(current, key, names)  # type: ignore[index]
    values: dict[str, object] = {"language": language}
    with st.container(horizontal=True):
        with st.popover("Edit the stop list"):
            values["stop_words"] = _stop_list(current, language or found, key)
        with st.popover("Leave out words or phrases"):
            parts[_LEFT_OUT] = forms.settings_form(current, key, _LEFT_OUT)  # type: ignore[index]
    if names_heard := list(dict.fromkeys([*current.excluded_speakers, *speakers(corpus)])):
        described = rtm.Preparation.model_fields["excluded_speakers"]
        values["excluded_speakers"] = st.multiselect(
            str(described.title),
            names_heard,
            current.excluded_speakers,
            key=f"{key}-speakers",
            help=described.description,
            persist_state="session",
        )
    parts[_EXPERT] = forms.settings_form(current, key, _EXPERT)  # type: ignore[index]
    if None in parts.values():
        return None
    values |= {name: getattr(part, name) for names, part in parts.items() for name in names}
    if values["stemming"] and not can_stem(language or found):
        literal.notice("Word forms cannot be merged in this language, so they stay apart.")
    return current.replace(**values)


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
        st.session_state[box] = ", ".join(words)

    def take_file() -> None:
        if upload := st.session_state[f"{box}-file"]:
            try:
                fill(read_word_list(upload.getvalue()))
            except rtm.InputError as error:
                st.session_state["_stop-list-problem"] = f"{upload.name}: {error}"

    if box not in st.session_state:
        fill(standard if current.stop_words is None else current.stop_words)
    typed = st.text_area(
        "Stop words, between commas or one a line",
        key=box,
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


@remembered
def _preview(corpus: rtm.Corpus, wanted: rtm.Preparation | None, passage: int) -> Preview:
    """The passage of the new preparation that starts nearest to this one of the present."""
    document = int(corpus.passage_document[passage])
    first = int(corpus.passage_starts[passage])
    offset = int(corpus.token_start[first]) if first < corpus.tokens_of(document).stop else 0
    draft = corpus if wanted is None else prepare_again(corpus, wanted)
    if draft is None and sum(len(each.text) for each in corpus.documents) > _QUICK_TO_PREPARE:
        assert wanted is not None
        text = corpus.documents[document].text[offset : offset + 5000]
        excerpt = replace(corpus.documents[document], text=text, turns=())
        draft = rtm.prepare([excerpt], wanted.replace(min_word_count=1, max_word_share=1))
        caveat = "Rare and common words are found only once this is applied to the whole text."
        return Preview(_passage_html(draft, 0, 0), caveat)
    draft = draft or rtm.prepare(corpus.documents, wanted)
    assert draft.preparation is not None
    totals = (
        f"Whole text: {len(draft.content.words):,} of {draft.n_tokens:,} {draft.preparation.units} "
        f"modelled, {(~draft.is_stop).sum():,} of them different, in {draft.n_passages:,} "
        f"passage{'s' * (draft.n_passages != 1)}. "
        f"Fewest uses: {draft.preparation.min_word_count}."
    )
    try:
        require_enough_words(draft)
    except rtm.InputError as error:
        return Preview(_passage_html(draft, document, offset), totals, str(error))
    return Preview(_passage_html(draft, document, offset), totals)


def _passage_html(corpus: rtm.Corpus, document: int, offset: int) -> str:
    tokens = corpus.tokens_of(document)
    token = tokens.start + int(corpus.token_start[tokens].searchsorted(offset))
    after = int(corpus.passage_starts.searchsorted(min(token, tokens.stop - 1), side="right"))
    first = max(int(corpus.passage_starts[after - 1]), tokens.start) if after else tokens.start
    stop = min(int(corpus.passage_starts[after]), tokens.stop, first + _LONGEST_PREVIEW)
    return marked_text(corpus, document, first, stop, height="17rem", show_stems=True)
