"""How many topics? Three criteria against the number of topics, and a suggestion."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm._core.wording import plural
from rtm_explorer import models
from rtm_explorer.features.train import tables
from rtm_explorer.features.train.controls import result_of
from rtm_explorer.features.train.figures import sweep_figure
from rtm_explorer.kit import callbacks, charts, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import SWEEP
from rtm_explorer.pipeline.stages import with_preset
from rtm_explorer.pipeline.step import Step

if TYPE_CHECKING:
    from rtm.evaluation import Sweep


def sweep_section(analysis: Analysis) -> None:
    st.markdown(
        "Too few topics blur themes together, and too many split them. "
        "This trains RTM with a range of numbers, and suggests one."
    )
    if (model := analysis.get(steps.RTM)) and model.passage_prior_ is not None:
        literal.caption(
            f"Your RTM also learns from similar passages{' and meaning' * bool(model.meanings_)}. "
            "These trials cannot, so its automatic number is likely to suit it better."
        )
    result = result_of(analysis, SWEEP, "Try these numbers")
    if result is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            literal.notice(advice(result))
        _adopt_button(analysis, result.suggested)
    _splits_and_merges(analysis, result.suggested)
    table = tables.sweep(result)
    charts.chart(sweep_figure(table), "topic-counts", lambda: table)
    literal.caption(
        "Free energy, the paper's criterion, weighs a better fit against a larger model. Held-out "
        f"nats are given the trees; their shapes would add {result.shape_nats:.3f} to every point. "
        "Where the curves are flat, choose the number whose topics read best."
    )


def advice(result: Sweep) -> str:
    counts, suggested = result.topic_counts, result.suggested
    start = f"Suggested: {plural(suggested, 'topic')}"
    filled = result.topics_used[counts == suggested].item()
    unfilled = f" The part of the text that was trained on fills only {filled}."
    unfilled *= filled < suggested
    if len(counts) == 1:
        return f"{start}, the only number tried.{unfilled}"
    if suggested == counts[0] > 2:
        return f"{start}, the fewest that were tried.{unfilled} Fewer may do better still."
    if suggested == counts[-1]:
        more = unfilled or " Try more: the free energy is still rising."
        return f"{start}, the most that were tried.{more}"
    if suggested != result.peak:
        return f"{start}, where the free energy levels off.{unfilled}"
    close = result.close
    flat = f" It is nearly as high from {close[0]} to {close[-1]}." if len(close) > 2 else ""
    return f"{start}, where the free energy peaks.{unfilled or flat}"


def _splits_and_merges(analysis: Analysis, n_topics: int) -> None:
    """What taking the advice did to each model, if that was the last thing done to it."""
    for name, title in models.TOPIC_MODEL_TITLES.items():
        history = analysis.history(steps.TRAINING[name])
        stage = history.latest
        if stage and len(stage.names) == n_topics and (done := history.visits[-1].done):
            literal.caption(f"{title}: {done}")


def _adopt_button(analysis: Analysis, n_topics: int) -> None:
    """The advice holds for the preset that was tried, and for the LDA that it starts from."""
    preset = analysis.settings(SWEEP).preset
    changes: dict[Step[Any], dict[str, Any]] = {steps.RTM: {"n_topics": n_topics}}
    if preset != analysis.settings(steps.RTM).preset:
        changes[steps.RTM] |= with_preset(analysis.history(steps.RTM), preset)
    names, have = "RTM as in the paper", "has"
    if preset == "themes":
        changes[steps.LDA] = {"n_topics": n_topics}
        names, have = "RTM and LDA", "have"
    is_adopted = analysis.settings(steps.RTM).preset == preset and all(
        (model := analysis.get(step)) and model.n_topics_ == n_topics for step in changes
    )
    st.button(
        f"{names} {have} {n_topics} now" if is_adopted else f"Retrain {names} with {n_topics}",
        key="adopt-sweep",
        type="primary",
        disabled=is_adopted,
        on_click=callbacks.lasting(partial(session.apply, analysis, list(changes), changes)),
    )
