"""One topic: its words and phrases, where it occurs, and its best passages."""

from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
import streamlit as st
from pydantic import Field

from rtm import explore
from rtm._core.wording import first_of, percent
from rtm.explore import summary
from rtm.explore.estimates import sizes
from rtm.explore.firmness import firmness_of
from rtm.topics import RTM
from rtm.topics.ranking import RELEVANCE
from rtm_explorer.features.topics import (
    groups,
    keeping,
    lines,
    lists,
    naming,
    passages,
    place,
    steering,
)
from rtm_explorer.kit import literal, terms, topic_codes
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline.named_model import NamedModel

_RELEVANCE, _SLIDER = "at_relevance", "topics-relevance"
_Fraction = Annotated[float, Field(ge=0, le=1)]


def show(named: NamedModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        topic = pick_topic(named, named.used + named.set_aside)
        naming.edit(named, topic)
    with st.container(horizontal=True, vertical_alignment="center"):
        steering.controls(named, topic)
        topic_codes.button(named, topic)
        literal.caption(_measures(named, topic))
    vocabulary, evidence = st.columns([2, 3], gap="medium")
    with vocabulary:
        _vocabulary(named, topic)
    with evidence:
        if topic in named.set_aside:
            literal.notice("This topic is set aside, so it has no share of any text.")
            return
        with st.container(horizontal=True):
            grouping, chosen = groups.pick(named.corpus, named.model)
            within = lines.pick(named, grouping)
        lines.chart("topic-prevalence", named, grouping, within, topic, chosen)
        passages.show(named, topic, chosen)


def pick_topic(named: NamedModel, offered: list[int]) -> int:
    if get(place.TOPIC, int) not in offered:
        st.session_state[place.TOPIC] = (named.shown or offered)[0]
    labels = [style.label + " (hidden)" * style.hidden for style in named.styles]
    for topic in named.set_aside:
        labels[topic] += " (set aside)"
    return place.select("Topic", sorted(offered), place.TOPIC, labels.__getitem__, 300)


def pick_relevance() -> float:
    relevance = get(_RELEVANCE, _Fraction, RELEVANCE)
    if st.session_state.get(_SLIDER) != relevance:
        st.session_state[_SLIDER] = relevance
    return st.slider(
        "Relevance: from particular to this topic (0) to frequent in it (1)",
        0.0,
        1.0,
        step=0.1,
        format="%.1f",
        key=_SLIDER,
        on_change=place.keeping(_SLIDER, _RELEVANCE),
    )


def word_rows(
    named: NamedModel, topic: int, relevance: float
) -> tuple[pd.DataFrame, list[lists.Row], str]:
    """A topic's best words as a table and as a list, and the list's note."""
    table = explore.word_table(named.model, named.styles, topics=topic, relevance=relevance)
    total = np.count_nonzero(named.model.word_counts_[topic] >= 0.5)
    note = (
        f"Colour: uses in this topic. Grey: in all. {first_of(len(table), total, 'word', 'best')}"
    )
    return table, lists.in_topic(table, "word", named.styles[topic].colour), note


def words_title(named: NamedModel, topic: int, heading: str = "Words") -> str:
    return f"{heading} of topic {named.styles[topic].label}, with their uses in it"


def _vocabulary(named: NamedModel, topic: int) -> None:
    model, relevance = named.model, pick_relevance()
    left, right = st.columns(2)
    with left:
        words, rows, note = word_rows(named, topic, relevance)
        rows = steering.with_buttons(named, topic, rows)
        on_event = partial(steering.on_word_event, named)
        title = words_title(named, topic)
        lists.bars("Words", "topic-words", rows, lambda: words, "", note, on_event, title)
    with right:
        steering.marked_words(named, topic)
        if isinstance(model, RTM):
            phrases = explore.phrase_table(model, named.styles, topics=topic, relevance=relevance)
            rows = keeping.with_buttons(
                lists.in_topic(phrases, "phrase", named.styles[topic].colour)
            )
            note = f"Showing the best {len(rows)}." * (len(rows) == summary.LISTED_PHRASES)
            empty, on_event = (
                "No repeated phrases.",
                partial(keeping.on_phrase_event, named.analysis),
            )
            title = f"{words_title(named, topic, 'Phrases')} (grey: in all)"
            lists.bars(
                "Phrases", "topic-phrases", rows, lambda: phrases, empty, note, on_event, title
            )
            terms.latest(named.analysis)
        if others := [other for other in named.shown if other != topic]:
            similar = explore.similar_topics(model, topic, topics=others)
            note = first_of(len(similar), len(others), "other topic", "closest")
            pairs = zip(similar.index, similar["similarity"], strict=True)
            lists.topic_bars("Similar topics", "similar-topics", named, pairs, note=note)


def _measures(named: NamedModel, topic: int) -> str:
    size = f"Size: {percent(sizes(named.model)[topic])} of the modelled words"
    lines = [] if topic in named.set_aside else [size]
    if firmness := firmness_of(named.model, topic):
        lines.append(str(firmness))
    if np.isfinite(coherence := summary.coherences(named.model)[topic]):
        lines.append(f"Coherence (NPMI): {coherence:.2f}")
    if named.stability is not None:
        lines.append(f"Stability: {percent(named.stability[topic])}")
    return " · ".join(lines)
