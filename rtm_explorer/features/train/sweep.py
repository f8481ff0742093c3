"""How many topics? Three criteria against the number of topics, and a suggestion."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from rtm._core.wording import plural
from rtm_explorer.features.train import tables
from rtm_explorer.features.train.controls import result_of
from rtm_explorer.features.train.figures import sweep_figure
from rtm_explorer.kit import charts, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import SWEEP

if TYPE_CHECKING:
    from rtm.evaluation import Sweep


def sweep_section(analysis: Analysis) -> None:
    st.markdown(
        "Too few topics blur themes together, and too many split them. "
        "This trains RTM with a range of numbers, and suggests one."
    )
    result = result_of(analysis, SWEEP, "Try these numbers")
    if result is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            literal.notice(_advice(result))
        _adopt_button(analysis, result.suggested)
    table = tables.sweep(result)
    charts.chart(sweep_figure(table), "topic-counts", lambda: table)
    literal.caption(
        "Free energy, the paper's criterion, weighs a better fit against a larger model. Held-out "
        f"nats are given the trees; their shapes would add {result.shape_nats:.3f} to every point. "
        "Where the curves are flat, choose the number whose topics read best."
    )


def _advice(result: Sweep) -> str:
    counts, suggested = result.topic_counts, result.suggested
    start = f"Suggested: {plural(suggested, 'topic')}"
    if len(counts) == 1:
        return f"{start}, the only number tried."
    if suggested == counts[-1]:
        return f"{start}, the most that were tried. Try more: the free energy is still rising."
    if suggested == counts[0] > 2:
        return f"{start}, the fewest that were tried. Fewer may do better still."
    if suggested != counts[result.free_energy.argmax()]:
        return f"{start}, where the free energy levels off."
    close = result.close
    flat = f" It is nearly as high from {close[0]} to {close[-1]}." if len(close) > 2 else ""
    return f"{start}, where the free energy peaks.{flat}"


def _adopt_button(analysis: Analysis, n_topics: int) -> None:
    models = list(steps.TOPIC_MODELS.values())
    changes = {step: analysis.settings(step).replace(n_topics=n_topics) for step in models}
    fitted = [analysis.get(step) for step in models]
    is_adopted = all(model is not None and model.n_topics_ == n_topics for model in fitted)
    st.button(
        f"RTM and LDA have {n_topics} now"
        if is_adopted
        else f"Retrain RTM and LDA with {n_topics}",
        type="primary",
        disabled=is_adopted,
        on_click=session.apply,
        args=(analysis, models, changes),
    )
