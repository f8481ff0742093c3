"""The Particles page's controls, and its player."""

from typing import Any, NamedTuple

import streamlit as st
from pydantic import NonNegativeInt

import filters
from rtm_explorer.features.particles.payload import replay_view
from rtm_explorer.features.particles.replay import (
    CONTEXTS,
    MODELS,
    PARTICLES,
    default_context,
    replay,
    stretch_of,
    stretch_starts,
)
from rtm_explorer.features.particles.saved import saved_view
from rtm_explorer.features.particles.tables import per_word
from rtm_explorer.kit import downloads, forms, frame, literal, place
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.kit.place import Option
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_KEY = "particles-player"
_SETTINGS, _PART = "at_filter", "at_filter_part"
_COUNTS = (5, 20, 200, 1000)
_CONTEXT_HELP = (
    "How a particle predicts from the words since its last change. **MSM-DM** counts them, and "
    "knows which words go together. **MSM-LDA** follows their topics. **Plain** only counts them."
)


class Choice(NamedTuple):
    document: int
    part: int
    kind: str
    settings: filters.FilterSettings
    memory: bool


def controls(analysis: Analysis, toolbar: Any) -> Choice | None:
    """None while a setting is not valid, with the cause shown below the toolbar."""
    corpus = analysis.corpus
    saved = place.get(_SETTINGS, filters.FilterSettings, filters.FilterSettings())
    with forms.SettingsForm("filter", saved) as form, toolbar:
        document = pick_document(corpus)
        part = _pick_part(len(stretch_starts(corpus, document)) - 1, document)
        default = default_context(corpus)
        kind = _pick("Context", CONTEXTS, "at_filter_context", default, _CONTEXT_HELP)
        can_remember = not MODELS[kind].has_topics
        count = _pick("Particles", {n: f"{n:,}" for n in _COUNTS}, "at_filter_particles", PARTICLES)
        with st.popover("Settings"):
            form.fields(skip=["n_particles"])
            memory = place.checkbox(
                "Remember the whole text",
                "at_filter_memory",
                disabled=not can_remember,
                help="After a change, keep a faint memory of the earlier words. It predicts real "
                "text better, and marks changes less sharply.",
            )
        settings = form.take()
    if settings is None:
        return None
    st.session_state[_SETTINGS] = settings.model_dump()
    return Choice(
        document, part, kind, settings.replace(n_particles=count), memory and can_remember
    )


def show(analysis: Analysis, choice: Choice, toolbar: Any) -> None:
    corpus, state = analysis.corpus, st.session_state
    if not len(corpus.word_ids(choice.document)):
        literal.notice("This document has no modelled words. Choose another.")
        return
    step = steps.TRAINING[MODELS[choice.kind].id]
    if not frame.ready(analysis, [step], "Train this model"):
        return
    stretch = stretch_of(corpus, analysis[step], choice.kind, choice.document, choice.part)
    shown = replay(stretch, choice.settings, choice.memory)
    where = f"{analysis.key(steps.CORPUS)}/{choice.document}/{choice.part}"
    # The player is not told of its own moves, which would redraw it.
    if _KEY not in state or state.get("_particles-opened", [None])[0] != where:
        saved_where, word = place.get("at_word", tuple[str, NonNegativeInt], (None, None))
        state["_particles-opened"] = (where, word if saved_where == where else None)
    view = replay_view(shown, analysis.sample.truth if analysis.sample else None)
    word = state["_particles-opened"][1]
    data = {**view, "where": where, "position": word and min(word, len(stretch.words) - 1)}
    browser_view(
        "particles/player", data, _KEY, lambda word: state.update(at_word=[where, int(word)])
    )
    with toolbar:
        downloads.table("particles", lambda: per_word(shown))
    n_parts = len(stretch_starts(corpus, choice.document)) - 1
    downloads.view("particles", lambda: saved_view(view, choice.kind, choice.part, n_parts))


def _pick(
    label: str, names: dict[Option, str], key: str, default: Option, help: str | None = None
) -> Option:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.markdown(label, help=help, width="content")
        return place.segmented(label, names, key, default)


def _pick_part(n_parts: int, document: int) -> int:
    """A part is saved with its document, so that another document opens at its first."""
    if n_parts == 1:
        return 0
    parts = [[document, part] for part in range(n_parts)]
    return place.select("Part", parts, _PART, lambda at: f"Part {at[1] + 1} of {n_parts}", 140)[1]
