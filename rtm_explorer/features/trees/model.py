"""What holds in every passage: words that change topic with their phrase, and the transitions."""

from typing import Any

import streamlit as st

import rtm
from rtm_explorer.features.trees import passage, tables
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_TOPICS_DRAWN = 100


def show(analysis: Analysis) -> None:
    words, transitions = st.tabs(
        ["Words that change topic", "Transitions"], key="trees-tab", on_change="rerun"
    )
    if words.open:
        with words:
            _words(analysis)
    if transitions.open:
        with transitions:
            _transitions(analysis)


def _words(analysis: Analysis) -> None:
    model = analysis[steps.RTM]
    table = tables.ambiguous_words(model)
    if table.empty:
        literal.notice("In this model, no word's likeliest topic changes with its phrase.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.caption(
            "The words whose topic depends most on their phrase, with the same mix assumed for "
            "every passage. Click a phrase to see it in the text."
        )
        downloads.table("words-by-phrase", lambda: table.drop(columns=["symbol", "offset"]))
    data = {"rows": table.to_dict("records"), "styles": passage.styles(analysis, "rtm")}
    browser_view("trees/words", data, "trees-words", lambda event: _show_example(model, event))


def _show_example(model: rtm.RTM, event: dict[str, Any]) -> None:
    token = tables.example_of(
        model, int(event["symbol"]), int(event["offset"]), int(event["topic"])
    )
    passage.go_to(model.corpus_, token, 1)


def _transitions(analysis: Analysis) -> None:
    model = analysis[steps.RTM]
    labels = [style.label for style in analysis.topic_styles("rtm")]
    topics = sorted((-model.topic_sizes_).argsort(kind="stable")[:_MOST_TOPICS_DRAWN].tolist())
    cut = f" The {len(topics)} largest topics are drawn." if len(topics) < len(labels) else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.caption(
            f"Each row sums to 1. A strong diagonal means that phrases keep one topic.{cut}"
        )
        downloads.table("transitions", lambda: tables.transitions(model, labels))
    styles = passage.styles(analysis, "rtm")
    data = {
        "left": model.left_[topics][:, topics].round(5).tolist(),
        "right": model.right_[topics][:, topics].round(5).tolist(),
        "styles": [styles[topic] for topic in topics],
    }
    browser_view("trees/transitions", data, "trees-transitions")
