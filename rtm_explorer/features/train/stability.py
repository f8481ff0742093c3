"""Stability: whether other seeds find the same topics."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm._core.wording import plural
from rtm.evaluation.reseeding import SAME_TOPIC
from rtm_explorer import models
from rtm_explorer.features.train import tables
from rtm_explorer.features.train.controls import result_of
from rtm_explorer.features.train.figures import stability_figure
from rtm_explorer.kit import charts, literal, place
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY

if TYPE_CHECKING:
    from rtm.evaluation import Stability

_TOPIC = "at_stability_topic"


def stability_section(analysis: Analysis) -> None:
    titles = models.TOPIC_MODEL_TITLES
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "Training starts at random, so another seed may find other topics. "
            "Before you build on a topic, see whether it comes back.",
            width="stretch",
        )
        name = place.select("Model", list(titles), "at_model", titles.__getitem__, 100)
    result = result_of(analysis, STABILITY[name], "Train from other seeds")
    if result is None:
        return
    styles = analysis.topic_styles(name)
    table = tables.stability(result, styles)
    steady = int((2 * table["times found"] > len(result.seeds)).sum())
    literal.notice(
        f"Of {plural(len(table), 'topic')}, {steady} came back from most of the other seeds, "
        f"at least {SAME_TOPIC} alike. Click a bar to see what a topic became."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        charts.chart(
            stability_figure(table, styles, SAME_TOPIC), "stability", lambda: table, on_click=_show
        )
    with right:
        as_charted = table.sort_values("stability", kind="stable").index[::-1].tolist()
        topic = place.select("Topic", as_charted, _TOPIC, lambda k: styles[k].label, 420)
        _partners(result, topic, analysis[steps.TRAINING[name]].top_words()[topic])


def _show(picked: list[Any]) -> None:
    st.session_state[_TOPIC] = picked[0]


def _partners(result: Stability, topic: int, own_words: list[str]) -> None:
    others = zip(result.seeds, result.similarity[:, topic], result.partner_words, strict=True)
    literal.table(
        ("Seed", "Similarity", "Top words"),
        [
            ("Yours", "", ", ".join(own_words)),
            *(
                (str(seed), f"{alike:.2f}", ", ".join(words[topic]) or "no match")
                for seed, alike, words in others
            ),
        ],
    )
