"""Which grammar the page shows: the project's, or one made on the spot in other units or text."""

from typing import NamedTuple

import streamlit as st

import rtm
from rtm._core.memo import remembered
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

MOST_CHARACTERS = 200_000
"""A grammar made on the spot reads this much, so that it is there at once."""

_UNITS, _TEXT = "at_grammar_units", "at_grammar_text"


class ShownGrammar(NamedTuple):
    grammar: rtm.Grammar
    units: str
    note: str = ""


def current(analysis: Analysis) -> ShownGrammar:
    own_units = analysis.settings(steps.CORPUS).units
    units, text = st.session_state.get(_UNITS) or own_units, st.session_state.get(_TEXT, "")
    if text or units != own_units:
        return _on_the_spot(analysis.corpus, units, text)
    return ShownGrammar(analysis[steps.GRAMMAR], units)


def controls(analysis: Analysis, source: ShownGrammar) -> None:
    is_symbols = analysis.settings(steps.CORPUS).units == "symbols"
    st.session_state["grammar-units"] = source.units
    st.segmented_control(
        "Units",
        dict.fromkeys(["symbols" if is_symbols else "words", "characters", source.units]),
        format_func=str.capitalize,
        required=True,
        key="grammar-units",
        label_visibility="collapsed",
        on_change=lambda: _switch(_UNITS, st.session_state["grammar-units"]),
    )
    with st.popover("Try other text"), st.form("grammar-text", border=False):
        st.text_area(
            "Any text with repeats. Your project stays as it is.",
            st.session_state.get(_TEXT, ""),
            key="grammar-draft",
            width=480,
        )
        st.form_submit_button("Build its grammar", type="primary", on_click=_try_draft)
    if st.session_state.get(_TEXT):
        st.button("Back to the project", on_click=_switch, args=(_TEXT, ""))
    elif source.grammar is analysis[steps.GRAMMAR]:
        _settings(analysis)
    if source.note:
        literal.caption(source.note)


def _settings(analysis: Analysis) -> None:
    popover = st.popover("Settings", key="grammar-settings-open", on_change="rerun")
    if not popover.open:
        return
    with popover:
        stored = analysis.settings(steps.GRAMMAR)
        edited = forms.settings_form(stored, "grammar-settings")
        targets = [step for step in (steps.GRAMMAR, steps.RTM) if analysis.has(step)]
        st.button(
            "Rebuild, and retrain RTM" if steps.RTM in targets else "Rebuild",
            type="primary",
            disabled=edited in (None, stored),
            on_click=session.apply,
            args=(analysis, targets, {steps.GRAMMAR: edited}),
        )


def _try_draft() -> None:
    _switch(_TEXT, st.session_state["grammar-draft"].strip())


def _switch(key: str, value: str) -> None:
    """Places in one grammar mean nothing in another."""
    st.session_state.update({key: value, "at_step": 0, "at_rule": None})


@remembered
def _on_the_spot(corpus: rtm.Corpus, units: str, text: str) -> ShownGrammar:
    documents, room = [], MOST_CHARACTERS
    for document in [rtm.Document("Other text", text)] if text else corpus.documents:
        documents.append(rtm.Document(document.id, document.text[:room]))
        room -= len(document.text)
        if room < 0:
            break
    preparation = rtm.Preparation(numbers=True, min_word_count=1, passage_length=0).replace(
        units=units
    )
    note = f"From the first {MOST_CHARACTERS:,} characters." if room < 0 else ""
    return ShownGrammar(rtm.repair(rtm.prepare(documents, preparation)), units, note)
