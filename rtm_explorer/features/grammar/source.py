"""Which grammar the page shows: the project's, or one made on the spot in other units or text."""

from functools import partial
from typing import Any

import streamlit as st

import rtm
from rtm._core.memo import remembered
from rtm_explorer.features.grammar.on_the_spot import ShownGrammar, grammar_of
from rtm_explorer.features.grammar.saved import saved_view
from rtm_explorer.kit import callbacks, downloads, forms, literal, place, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Step

_UNITS, _TEXT = "at_grammar_units", "at_grammar_text"


def current(analysis: Analysis) -> ShownGrammar:
    own_units = analysis.settings(steps.CORPUS).units
    units, text = place.current(_UNITS, _units(analysis), own_units), place.get(_TEXT, str, "")
    if text or units != own_units:
        return _on_the_spot(analysis.corpus, units, text)
    return ShownGrammar(analysis[steps.GRAMMAR], units)


def controls(analysis: Analysis, source: ShownGrammar) -> None:
    own_units, text = analysis.settings(steps.CORPUS).units, place.get(_TEXT, str, "")
    place.segmented("Units", _units(analysis), _UNITS, own_units, _forget_places)
    with st.popover("Try other text"), forms.Form("grammar-text") as form:
        label = "Any text with repeats. Your project stays as it is."
        form.text("text", label, text, parse=str.strip, lines=True, width=480)
        form.button("Build its grammar", _try_text)
    if text:
        st.button("Back to the project", on_click=callbacks.lasting(partial(_show_text, "")))
    elif source.units == own_units:
        _settings(analysis)
    downloads.view("re-pair", partial(saved_view, source))
    if source.note:
        literal.caption(source.note)


def _units(analysis: Analysis) -> dict[str, str]:
    is_symbols = analysis.settings(steps.CORPUS).units == "symbols"
    whole = {"symbols": "Symbols"} if is_symbols else {"words": "Words"}
    return {**whole, "characters": "Characters"}


def _settings(analysis: Analysis) -> None:
    # During a run RTM may be on its way, and would be left behind on the old grammar.
    retrains = analysis.has(steps.RTM) or session.is_busy(analysis)
    targets: list[Step[Any]] = [steps.GRAMMAR, steps.RTM] if retrains else [steps.GRAMMAR]
    stored = analysis.settings(steps.GRAMMAR)
    with st.popover("Settings"), forms.SettingsForm("grammar", stored) as form:
        form.fields()
        form.button(
            "Rebuild, and retrain RTM" if retrains else "Rebuild",
            lambda wanted: session.apply_if_new(analysis, targets, {steps.GRAMMAR: wanted}),
        )


def _try_text(values: dict[str, Any]) -> None:
    if not values["text"]:
        raise rtm.InputError("Type or paste some text first.")
    _show_text(values["text"])


def _show_text(text: str) -> None:
    st.session_state[_TEXT] = text
    _forget_places()


def _forget_places() -> None:
    """Places in one grammar mean nothing in another."""
    st.session_state.update(at_step=0, at_rule=None)


@remembered
def _on_the_spot(corpus: rtm.Corpus, units: str, text: str) -> ShownGrammar:
    return grammar_of([rtm.Document("Other text", text)] if text else corpus.documents, units)
