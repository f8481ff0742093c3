"""What holds in every passage: words that change topic with their phrase, and the transitions."""

from typing import Any, Literal

import streamlit as st

import rtm
from rtm import explore
from rtm._core.wording import first_of, plural
from rtm_explorer.features.trees import passage, payload, tables
from rtm_explorer.kit import charts, downloads, literal, place
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel

_TABS = {"words": "Words that change topic", "transitions": "Transitions"}
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
_MOST_WORDS = 30
_MOST_TOPICS_OF_A_WORD = 4
_MOST_TOPICS_DRAWN = 100


def show(analysis: Analysis) -> None:
    tab, container = place.tabs(_TABS, "at_tree_tab")
    with container:
        (_words if tab == "words" else _transitions)(analysis)


def _words(analysis: Analysis) -> None:
    model, styles = analysis[steps.RTM], payload.styles(analysis, "rtm")
    hidden = tuple(topic for topic, style in enumerate(styles) if style["hidden"])
    table = tables.ambiguous_words(model, hidden)
    among = " Hidden topics are left out." if hidden else ""
    if table.empty:
        literal.notice(f"In this model, no word's likeliest topic changes with its phrase.{among}")
        return
    words = table["word"].unique()
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.caption(
            "The words whose topic depends most on their phrase, with the same mix assumed for "
            f"every passage. Click a phrase to see it in the text.{among} "
            + first_of(_MOST_WORDS, len(words), "word")
        )
        downloads.table("words-by-phrase", lambda: table.drop(columns=["symbol", "offset"]))
    listed = [
        {
            "places": rows.head(_MOST_TOPICS_OF_A_WORD).to_dict("records"),
            "note": first_of(_MOST_TOPICS_OF_A_WORD, len(rows), "topic"),
        }
        for _, rows in table[table["word"].isin(words[:_MOST_WORDS])].groupby("word", sort=False)
    ]
    data = {"words": listed, "styles": styles}
    browser_view("trees/words", data, "trees-words", lambda event: _show_example(model, event))


def _show_example(model: rtm.RTM, event: dict[str, Any]) -> None:
    token = tables.example_of(
        model, int(event["symbol"]), int(event["offset"]), int(event["topic"])
    )
    passage.go_to(model.corpus_, token, 1)


def _transitions(analysis: Analysis) -> None:
    model, named = analysis[steps.RTM], NamedModel(analysis, "rtm")
    topics, labels = sorted(named.shown[:_MOST_TOPICS_DRAWN]), named.labels
    n_hidden = len(named.used) - len(named.shown)
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.caption(
            "Over all topics, each row sums to 100%. A strong diagonal means that phrases keep "
            f"one topic. {first_of(len(topics), len(named.shown), 'topic', 'largest')}"
            + f" Not drawn: {plural(n_hidden, 'hidden topic')}."
            * bool(n_hidden)
        )
        downloads.table("transitions", lambda: tables.transitions(model, labels))
    if not topics:
        return
    for side, column in zip(_SIDES, st.columns(2), strict=True):
        with column:
            figure = explore.plot_transitions(model, side, topics=topics, names=named.styles)
            charts.chart(figure, f"{side}-transitions", None)
