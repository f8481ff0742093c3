"""All topics at a glance."""

import math
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.arrays import Floats
from rtm._core.wording import percent, plural
from rtm.explore import summary
from rtm.explore.estimates import sizes
from rtm.explore.firmness import MEANING, firmness_of
from rtm_explorer.features.topics import keywords, place
from rtm_explorer.features.topics.sparklines import Sparkline, sparklines
from rtm_explorer.kit import callbacks, downloads, guessing, literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import checkbox
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.named_model import NamedModel

_ORDERS = {
    "size": "Largest first",
    "number": "By number",
    "coherence": "Most coherent first",
    "firmness": "Firmest first",
    "stability": "Most stable first",
    "peak": "Earliest peak first",
}


def show(named: NamedModel) -> None:
    model, styles = named.model, named.styles
    coherence, stability = summary.coherences(model), named.stability
    lines = sparklines(model, intervals=False)
    orders: dict[str, Floats] = {"size": -sizes(model)}
    orders["number"] = np.arange(model.n_topics_, dtype=float)
    orders["coherence"] = -coherence
    if model.firmness_ is not None:
        orders["firmness"] = -np.nan_to_num(model.firmness_, nan=-1)
    if stability is not None:
        orders["stability"] = -stability
    if lines:
        orders["peak"] = np.array([line.peak_place for line in lines])
    hidden = [topic for topic in named.used if styles[topic].hidden]
    with st.container(horizontal=True, vertical_alignment="center"):
        order = place.select("Order", list(orders), "at_topics_order", _ORDERS.__getitem__)
        literal.caption(_counts(named, len(hidden)))
        if hidden and not checkbox("Show hidden", "at_topics_show_hidden"):
            hidden = []
        keywords.popover(named)
        if stability is None:
            st.button(
                "Check stability",
                help="Trains again from other seeds, to see which topics come back.",
                on_click=callbacks.lasting(
                    partial(session.apply, named.analysis, [STABILITY[named.model_name]])
                ),
                disabled=session.is_busy(named.analysis),
            )
        downloads.table("topics", lambda: summary.topic_table(model, styles, stability))
    cards = [
        _card(named, topic, lines[topic] if lines else None)
        for topic in [*sorted(named.shown, key=lambda topic: orders[order][topic]), *hidden]
    ]
    cards += [_card(named, topic, None) | {"share": "Set aside"} for topic in named.set_aside]
    data = {"cards": cards, "isGuessing": guessing.is_on()}
    browser_view("topics/cards", data, "topics-cards", place.go)


def _counts(named: NamedModel, hidden: int) -> str:
    text = f"{plural(len(named.used), 'topic')} in {plural(len(named.corpus), 'document')}"
    if hidden:
        text += f", {hidden} hidden"
    if unused := np.flatnonzero(named.model.unused_).tolist():
        text += f". {plural(len(unused), 'more topic')} received no words"
    return f"{text}. Click a topic to read its passages."


def _card(named: NamedModel, topic: int, line: Sparkline | None) -> dict[str, Any]:
    words, phrases = summary.headline(named.model, topic)
    coherence = float(summary.coherences(named.model)[topic])
    firmness = firmness_of(named.model, topic)
    return {
        **vars(named.styles[topic]),
        "share": percent(sizes(named.model)[topic]),
        "words": words,
        "phrases": phrases,
        "coherence": coherence if math.isfinite(coherence) else None,
        "firmness": firmness and {"grade": firmness.grade, "hint": f"{firmness}. {MEANING}"},
        "isSetAside": topic in named.set_aside,
        "stability": None if named.stability is None else percent(named.stability[topic]),
        "trend": line
        and {
            "line": line.line,
            "peak": line.peak,
            "caption": f"{line.first} to {line.last}. {line.caption}",
        },
    }
