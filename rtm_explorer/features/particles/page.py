"""The Particles page's controls, and its player."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from pydantic import NonNegativeInt

import filters
from filters.segmentation.places import has_words
from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm_explorer.features.particles.payload import for_coding, replay_view, sentence_view
from rtm_explorer.features.particles.replay import (
    CONTEXTS,
    MEANING,
    MODELS,
    PARTICLES,
    default_context,
    replay,
    stretch_of,
    stretch_starts,
)
from rtm_explorer.features.particles.saved import saved_view
from rtm_explorer.features.particles.sentences import sentence_parts, sentence_replay
from rtm_explorer.features.particles.tables import per_sentence, per_word
from rtm_explorer.kit import downloads, forms, frame, guessing, literal, meaning, place
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.kit.place import Option
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_KEY = "particles-player"
_SETTINGS, _PART, _CONTEXT = "at_filter", "at_filter_part", "at_filter_context"
_COUNTS = (5, 20, 200, 1000)
_CONTEXT_HELP = (
    "How a particle predicts from the words since its last change. **MSM-DM** counts them, and "
    "knows which words go together. **MSM-LDA** follows their topics. **Plain** only counts them. "
    "**Meaning** reads whole sentences, and expects the next to mean much what they did."
)


class Shown(NamedTuple):
    view: dict[str, Any]
    table: Callable[[], pd.DataFrame]
    starts: Ints
    ends: Ints
    """The offsets of each word or sentence in its document."""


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
        offered = {k: name for k, name in CONTEXTS.items() if k != MEANING or has_words(corpus)}
        kind = place.current(_CONTEXT, offered, default_context(corpus))
        part = _pick_part(_count_parts(corpus, document, kind), document)
        kind = _pick("Context", offered, _CONTEXT, kind, _CONTEXT_HELP)
        can_remember = kind != MEANING and not MODELS[kind].has_topics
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
    # The choice of meaning model goes under the player, which needs the whole screen.
    stage = st.container() if choice.kind == MEANING else nullcontext()
    found = (_by_meaning if choice.kind == MEANING else _by_words)(analysis, choice)
    if found is None:
        return
    view: dict[str, Any] = found.view | {"isGuessing": guessing.is_on()}
    where = f"{analysis.key(steps.CORPUS)}/{choice.document}/{choice.part}"
    where += f"/{MEANING}" * (choice.kind == MEANING)
    # The player is not told of its own moves, which would redraw it.
    if _KEY not in state or state.get("_particles-opened", [None])[0] != where:
        saved_where, word = place.get("at_word", tuple[str, NonNegativeInt], (None, None))
        state["_particles-opened"] = (where, word if saved_where == where else None)
    word, last = state["_particles-opened"][1], len(view["words"]) - 1
    data = {**view, "where": where, "position": word and min(word, last)}
    data["coding"] = for_coding(analysis, choice.document, found.starts, found.ends)
    with stage:
        browser_view(
            "particles/player",
            data,
            _KEY,
            lambda word: state.update(at_word=[where, int(word)]),
            edits=Editable(analysis.project, "codes"),
        )
    with toolbar:
        downloads.table("particles", found.table)
    n_parts = _count_parts(corpus, choice.document, choice.kind)
    downloads.view("particles", lambda: saved_view(view, choice.kind, choice.part, n_parts))


def _by_words(analysis: Analysis, choice: Choice) -> Shown | None:
    step = steps.TRAINING[MODELS[choice.kind].id]
    if not frame.ready(analysis, [step], "Train this model"):
        return None
    stretch = stretch_of(analysis.corpus, analysis[step], choice.kind, choice.document, choice.part)
    shown = replay(stretch, choice.settings, choice.memory)
    view = replay_view(shown, analysis.sample.truth if analysis.sample else None)
    starts, ends = analysis.corpus.token_start, analysis.corpus.token_end
    return Shown(view, partial(per_word, shown), starts[stretch.tokens], ends[stretch.tokens])


def _by_meaning(analysis: Analysis, choice: Choice) -> Shown | None:
    run = partial(sentence_replay, analysis.corpus, choice.document, choice.part, choice.settings)
    shown = meaning.computed(analysis, "particles", "Read this with meaning", run)
    if shown is None:
        return None
    return Shown(sentence_view(shown), partial(per_sentence, shown), shown.starts, shown.ends)


def _count_parts(corpus: Corpus, document: int, kind: str) -> int:
    return len((sentence_parts if kind == MEANING else stretch_starts)(corpus, document)) - 1


def _pick(
    label: str, names: dict[Option, str], key: str, default: Option, help: str | None = None
) -> Option:
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", width="content"):
        # The row has no room for both.
        st.markdown("" if help else label, help=help, width="content")
        return place.segmented(label, names, key, default)


def _pick_part(n_parts: int, document: int) -> int:
    """A part is saved with its document, so that another document opens at its first."""
    if n_parts == 1:
        return 0
    parts = [[document, part] for part in range(n_parts)]
    return place.select("Part", parts, _PART, lambda at: f"Part {at[1] + 1} of {n_parts}", 130)[1]
