"""The Particles page's controls, and its player."""

from typing import Any, NamedTuple

import streamlit as st

import filters
from rtm_explorer.features.particles.payload import replay_view
from rtm_explorer.features.particles.replay import ContextKind, replay, stretch_of, stretch_starts
from rtm_explorer.features.particles.tables import per_word
from rtm_explorer.kit import downloads, forms, frame, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Step

_KEY = "particles-player"
_FEW_SYMBOLS = 5
"""So few have no company to keep, and the page opens on the plain context."""
_COUNTS = (5, 20, 200, 1000)
_CONTEXTS: dict[ContextKind, str] = {"mixture": "MSM-DM", "lda": "MSM-LDA", "plain": "Plain"}
_CONTEXT_HELP = (
    "How a particle predicts from the words since its last change. **MSM-DM** counts them, and "
    "knows which words keep company. **MSM-LDA** follows their topics. **Plain** only counts them."
)


class Choice(NamedTuple):
    document: int
    part: int
    kind: ContextKind
    settings: filters.FilterSettings
    memory: bool


def controls(analysis: Analysis) -> Choice | None:
    """None while a setting is not valid. Put it in a horizontal container."""
    corpus = analysis.corpus
    document = pick_document(corpus)
    part = _pick_part(len(stretch_starts(corpus, document)) - 1, document)
    is_small = (~corpus.is_stop).sum() <= _FEW_SYMBOLS
    kind = _pick("Context", _CONTEXTS, "plain" if is_small else "mixture", _CONTEXT_HELP)
    count = _pick("Particles", {n: f"{n:,}" for n in _COUNTS}, 200)
    with st.popover("Settings"):
        saved = filters.FilterSettings(**st.session_state.get("at_filter", {}))
        settings = forms.settings_form(saved, "filter", skip=["n_particles"])
        memory = st.checkbox(
            "Remember the whole text",
            key="at_filter_memory",
            persist_state="session",
            disabled=kind == "lda",
            help="After a change, keep a faint memory of the earlier words. It predicts real text "
            "better, and marks changes less sharply.",
        )
    if settings is None:
        return None
    st.session_state["at_filter"] = settings.model_dump()
    return Choice(
        document, part, kind, settings.replace(n_particles=count), memory and kind != "lda"
    )


def show(analysis: Analysis, choice: Choice, toolbar: Any) -> None:
    corpus, state = analysis.corpus, st.session_state
    if not len(corpus.word_ids(choice.document)):
        literal.notice("This document has no modelled words. Choose another.")
        return
    step: Step[Any] = steps.LDA if choice.kind == "lda" else steps.MIXTURE
    if not frame.ready(analysis, [step], "Train this model"):
        return
    stretch = stretch_of(corpus, analysis[step], choice.kind, choice.document, choice.part)
    shown = replay(stretch, choice.settings, choice.memory)
    where = f"{analysis.key(steps.CORPUS)}/{choice.document}/{choice.part}"
    # The player is not told of its own moves, which would redraw it.
    if _KEY not in state or state.get("_particles-opened", [None])[0] != where:
        saved_where, word = state.get("at_word", (None, None))
        state["_particles-opened"] = (where, word if saved_where == where else None)
    view = replay_view(shown, analysis.sample.truth if analysis.sample else None)
    data = {**view, "where": where, "position": state["_particles-opened"][1]}
    browser_view(
        "particles/player", data, _KEY, lambda word: state.update(at_word=[where, int(word)])
    )
    with toolbar:
        downloads.table("particles", lambda: per_word(shown))


def _pick(label: str, names: dict[Any, str], default: Any, help: str | None = None) -> Any:
    key = f"at_filter_{label.lower()}"
    if st.session_state.get(key) not in names:
        st.session_state[key] = default
    st.markdown(label, help=help, width="content")
    return st.segmented_control(
        label,
        names,
        format_func=names.__getitem__,
        key=key,
        required=True,
        persist_state="session",
        label_visibility="collapsed",
    )


def _pick_part(n_parts: int, document: int) -> int:
    state = st.session_state
    saved_document, part = state.get("at_filter_part", (document, 0))
    part = min(part, n_parts - 1) if saved_document == document else 0
    if n_parts > 1:
        state["particles-part"] = part
        st.selectbox(
            "Part",
            range(n_parts),
            format_func=lambda index: f"Part {index + 1} of {n_parts}",
            key="particles-part",
            label_visibility="collapsed",
            width=140,
            on_change=lambda: state.update(at_filter_part=[document, state["particles-part"]]),
        )
    return int(part)
