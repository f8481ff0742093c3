"""Topics with meaning: the suggestion for short texts, and the switch on the Train page."""

from typing import Any

import streamlit as st

from rtm.topics.neighbours import are_short
from rtm_explorer import models
from rtm_explorer.kit import callbacks, literal, meaning, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.meaning import Choice, described
from rtm_explorer.pipeline.step import Step

_DECLINED = "meaning-declined"
_SHORT = (
    "Your texts are short, and often say the same thing in different words. A meaning model knows "
    "that “GP” and “doctor” are alike, and usually gives much clearer topics."
)
_ANY = (
    "A meaning model knows that “GP” and “doctor” are alike. It helps most with short texts, and "
    "changes little in long ones."
)
_AFRESH = "The topics are found afresh, and you can go back."


def suggest(analysis: Analysis) -> None:
    """Where texts are short, until the person takes it up or declines."""
    project = analysis.project
    if (
        project.get(_DECLINED)
        or not (trained := list(filter(analysis.has, _steps(analysis))))
        or any(analysis.settings(step).meaning for step in trained)
        or session.is_busy(analysis)
        or not _are_short(analysis)
        or not meaning.is_offered(analysis)
    ):
        return
    with st.container(border=True, key="meaning-suggestion"):
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.caption(f"{_SHORT} {_AFRESH}")
            decline = callbacks.lasting(lambda: project.set(_DECLINED, True))
            st.button(
                "No, thanks", "decline-meaning", help="Train offers it too.", on_click=decline
            )
        _offer(analysis)


def switch(analysis: Analysis) -> None:
    """Whether the topic models use meaning, and the button that changes it."""
    if not (every := _steps(analysis)) or not _is_language(analysis):
        return
    using = [step for step in every if analysis.settings(step).meaning]
    is_prominent = using or (_are_short(analysis) and not analysis.project.get(_DECLINED))
    with st.container(border=True) if is_prominent else st.expander("Topics with meaning"):
        if using:
            _in_use(analysis, using)
        if using != every:
            literal.caption(f"{_SHORT if _are_short(analysis) else _ANY} {_AFRESH}")
            _offer(analysis)


def _in_use(analysis: Analysis, using: list[Step[Any]]) -> None:
    def stop() -> None:
        analysis.project.set(_DECLINED, True)
        session.apply(analysis, using, {step: {"meaning": False} for step in using})

    titles = [
        each.title for each in models.TOPIC_MODELS.values() if steps.TRAINING[each.id] in using
    ]
    known = next((fitted.meanings_ for fitted in map(analysis.get, using) if fitted), None)
    source = f", from {described(known.encoder)}" if known else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.caption(f"{' and '.join(titles)} use{'s' * (len(titles) == 1)} meaning{source}.")
        st.button(
            "Use words alone",
            "without-meaning",
            on_click=callbacks.lasting(stop),
            disabled=session.is_busy(analysis),
        )


def _offer(analysis: Analysis) -> None:
    every = _steps(analysis)
    # A project of an earlier release has "Short texts" off, which would waste the meaning.
    automatic = {"short_texts": None} if _are_short(analysis) else {}

    def changes(choice: Choice) -> dict[Step[Any], dict[str, Any]]:
        return {step: {"meaning": choice, **automatic} for step in every}

    meaning.apply(analysis, "topics", "Find topics with meaning", every, changes)


def _steps(analysis: Analysis) -> list[Step[Any]]:
    """Those of the topic models that can use meaning, which the paper's method cannot."""
    every = (steps.TRAINING[name] for name in models.TOPIC_MODELS)
    return [step for step in every if not analysis.settings(step).as_in_paper]


def _are_short(analysis: Analysis) -> bool:
    return _is_language(analysis) and are_short(analysis.corpus, has_meaning=True)


def _is_language(analysis: Analysis) -> bool:
    return bool(analysis.settings(steps.CORPUS).units != "symbols")
