"""A card for each model: whether it is done, what it found, and its settings."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

import rtm
from rtm._core.memo import remembered
from rtm.explore.palette import NEUTRAL, ink_on
from rtm_explorer.features.train.free_energy import free_energy_figure
from rtm_explorer.kit import charts, literal, session
from rtm_explorer.kit.forms import settings_form
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Step

_WORDS = 5
_PHRASES = 2
_PRESET_SWITCHES = {
    "themes": (
        "paper",
        "Train as in the paper",
        "That starts at random, on all words, so it finds word classes, not themes.",
    ),
    "paper": (
        "themes",
        "Back to themes",
        "The paper starts at random, on all words, so these are word classes, not themes.",
    ),
}


def model_cards(analysis: Analysis) -> None:
    left, middle, right = st.columns([5, 4, 4], border=True)
    with left:
        _card(analysis, steps.RTM, "RTM", "Topics of words and Re-Pair's phrases.")
        _preset_switch(analysis)
        _topics(analysis, "rtm")
        _free_energy(analysis.get(steps.RTM))
    with middle:
        _card(analysis, steps.LDA, "LDA", "Topics of words. MSM-LDA uses it.")
        _topics(analysis, "lda")
    with right:
        _card(analysis, steps.MIXTURE, "MSM-DM", "Kinds of passage.")
        if mixture := analysis.get(steps.MIXTURE):
            literal.caption(f"{len(mixture.weights_)} kinds. {_ending(mixture)}")
            kinds = typical_words(mixture, analysis.corpus)
            _list(_line(n, NEUTRAL, words, ()) for n, words in enumerate(kinds, 1))


def _card(analysis: Analysis, step: Step[Any], title: str, purpose: str) -> None:
    st.markdown(f"**{title}** · {purpose}")
    edited = settings_form(analysis.settings(step), step.name, skip=["preset"])
    is_busy, is_trained = session.is_busy(analysis), analysis.has(step)
    is_changed = edited != analysis.settings(step)
    # Not disabled for lack of a change: a number being typed arrives only with the click.
    if st.button(
        f"{'Retrain' if is_trained else 'Train'} {title}",
        type="primary" if is_changed or not (is_trained or is_busy) else "secondary",
        disabled=edited is None,
    ):
        if edited is not None and (is_changed or not is_trained):
            session.apply(analysis, [step], {step: edited})
            st.rerun()
        st.toast("These settings always give this same model. Change one, such as the seed.")


def _preset_switch(analysis: Analysis) -> None:
    settings = analysis.settings(steps.RTM)
    other, label, why = _PRESET_SWITCHES[settings.preset]
    changes = {steps.RTM: settings.replace(preset=other)}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(label, on_click=session.apply, args=(analysis, [steps.RTM], changes))
        literal.caption(why)


def _topics(analysis: Analysis, name: str) -> None:
    model = analysis.get(steps.TOPIC_MODELS[name])
    if model is None:
        return
    unused = f", {model.unused_.sum()} of them unused" if model.unused_.any() else ""
    literal.caption(f"{model.n_topics_} topics{unused}. {_ending(model)}")
    _list(
        _line(style.number, style.colour, words, phrases)
        for style, (words, phrases) in zip(analysis.topic_styles(name), summary(model), strict=True)
        if not style.hidden
    )


def _free_energy(model: rtm.RTM | None) -> None:
    if model is None:
        return
    details = st.expander("Free energy by iteration", key="free-energy-open", on_change="rerun")
    if details.open:
        table = pd.DataFrame({"iteration": range(1, len(model.free_energy_) + 1)})
        table["free energy"] = model.free_energy_
        with details:
            charts.chart(free_energy_figure(table), "free-energy", lambda: table)


def _ending(model: rtm.LDA | rtm.RTM | rtm.DirichletMixture) -> str:
    if model.n_iter_ < model.settings.max_iter:
        return f"Done: it settled after {model.n_iter_} iterations."
    return f"It stopped at its limit of {model.n_iter_} iterations."


@remembered
def summary(model: rtm.LDA | rtm.RTM) -> list[tuple[list[str], list[str]]]:
    words = model.top_words(_WORDS)
    phrases = model.top_phrases(_PHRASES) if isinstance(model, rtm.RTM) else [[]] * len(words)
    return list(zip(words, phrases, strict=True))


@remembered
def typical_words(mixture: rtm.DirichletMixture, corpus: rtm.Corpus) -> list[list[str]]:
    return [[corpus.vocabulary[word] for word in ids] for ids in mixture.top_word_ids(_WORDS)]


def _line(number: int, colour: str, words: Sequence[str], phrases: Sequence[str]) -> str:
    badge = f'<b style="background:{colour};color:{ink_on(colour)}">{number}</b>'
    quoted = "".join(f" <q>{escape(phrase)}</q>" for phrase in phrases)
    return f'<li>{badge}<span dir="auto">{escape(", ".join(words) or "unused")}{quoted}</span></li>'


def _list(lines: Iterable[str]) -> None:
    st.html(f'<ol class="rtm-topic-list" tabindex="0">{"".join(lines)}</ol>')
