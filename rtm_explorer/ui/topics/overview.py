"""All topics at a glance."""

import math
from typing import Any

import numpy as np
import streamlit as st

from rtm.arrays import Floats
from rtm_explorer.figures.topics.sparklines import Sparkline, sparklines
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.tables.topics import summary
from rtm_explorer.tables.topics.bench import Bench
from rtm_explorer.ui import charts, literal, session
from rtm_explorer.ui.component import browser_view
from rtm_explorer.ui.topics import place
from rtm_explorer.wording import plural


def show(bench: Bench) -> None:
    model, styles = bench.model, bench.styles
    coherence, stability = summary.coherences(model), bench.stability
    lines = sparklines(model)
    orders: dict[str, Floats] = {"Largest first": -model.topic_sizes_}
    orders["By number"] = np.arange(model.n_topics_, dtype=float)
    orders["Most coherent first"] = -coherence
    if stability is not None:
        orders["Most stable first"] = -stability
    if lines:
        orders["Earliest peak first"] = np.array([line.peak_place for line in lines])
    hidden = [topic for topic in bench.used if styles[topic].hidden]
    with st.container(horizontal=True, vertical_alignment="center"):
        order = place.select("Order", list(orders), "at_topics_order")
        literal.caption(_counts(bench, len(hidden)))
        if hidden and not st.toggle("Show hidden"):
            hidden = []
        if stability is None:
            st.button(
                "Check stability",
                help="Trains again from other seeds, to see which topics come back.",
                on_click=session.apply,
                args=(bench.analysis, [STABILITY[bench.model_name]]),
                disabled=session.is_busy(bench.analysis),
            )
        charts.data_button("topics", lambda: summary.topic_table(model, styles, stability))
    cards = [
        _card(bench, topic, lines[topic] if lines else None)
        for topic in [*sorted(bench.shown, key=lambda topic: orders[order][topic]), *hidden]
    ]
    browser_view("topics/cards", cards, "topics-cards", place.go)


def _counts(bench: Bench, hidden: int) -> str:
    text = f"{plural(len(bench.used), 'topic')} in {plural(len(bench.corpus), 'document')}"
    if hidden:
        text += f", {hidden} hidden"
    if unused := np.flatnonzero(bench.model.unused_).tolist():
        text += f". {plural(len(unused), 'more topic')} received no words"
    return f"{text}. Click a topic to read its passages."


def _card(bench: Bench, topic: int, line: Sparkline | None) -> dict[str, Any]:
    words, phrases = summary.headline(bench.model, topic)
    coherence = float(summary.coherences(bench.model)[topic])
    return {
        **vars(bench.styles[topic]),
        "share": float(summary.sizes(bench.model)[topic]),
        "words": words,
        "phrases": phrases,
        "coherence": coherence if math.isfinite(coherence) else None,
        "stability": None if bench.stability is None else float(bench.stability[topic]),
        "trend": line and {**line._asdict(), "bands": None},
    }
