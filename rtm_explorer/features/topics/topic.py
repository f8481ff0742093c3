"""One topic: its words and phrases, where it occurs, and its best passages."""

import numpy as np
import streamlit as st

from rtm.explore import groups as divisions
from rtm.explore import summary
from rtm.explore.estimates import document_words, prevalence_table, topic_prevalence
from rtm.explore.maps import similar_topics
from rtm.topics import RTM
from rtm.topics.ranking import RELEVANCE
from rtm_explorer.features.topics import groups, lists, naming, passages, place, trend_chart
from rtm_explorer.kit import literal
from rtm_explorer.pipeline.named_model import NamedModel

_MOST_DOTS = 2500


def show(named: NamedModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        topic = pick_topic(named)
        naming.edit(named, topic)
    vocabulary, evidence = st.columns([2, 3], gap="medium")
    with vocabulary:
        _vocabulary(named, topic)
    with evidence:
        _evidence(named, topic)


def pick_topic(named: NamedModel) -> int:
    if st.session_state.get(place.TOPIC) not in named.used:
        st.session_state[place.TOPIC] = (named.shown or named.used)[0]
    labels = [style.label + " (hidden)" * style.hidden for style in named.styles]
    return place.select("Topic", sorted(named.used), place.TOPIC, labels.__getitem__, 300)


def pick_relevance() -> float:
    st.session_state.setdefault("at_relevance", RELEVANCE)
    return st.slider(
        "Relevance: from particular to this topic (0) to frequent in it (1)",
        0.0,
        1.0,
        step=0.1,
        format="%.1f",
        key="at_relevance",
        persist_state="session",
    )


def _vocabulary(named: NamedModel, topic: int) -> None:
    model, style = named.model, named.styles[topic]
    relevance = pick_relevance()
    left, right = st.columns(2)
    with left:
        words = summary.word_table(model, [style], relevance)
        rows = lists.in_topic(words, "word", style.colour)
        note = "Colour: uses in this topic. Grey: in all."
        lists.bars("Words", "topic-words", rows, lambda: words, note=note)
    with right:
        if isinstance(model, RTM):
            phrases = summary.phrase_table(model, [style], relevance)
            rows = lists.in_topic(phrases, "phrase", style.colour)
            lists.bars("Phrases", "topic-phrases", rows, lambda: phrases, "No repeated phrases.")
        similar = similar_topics(model, topic, named.shown, 4)
        lists.topic_bars("Similar topics", "similar-topics", named, similar)
        literal.caption(_measures(named, topic))


def _measures(named: NamedModel, topic: int) -> str:
    lines = [f"Size: {summary.sizes(named.model)[topic]:.1%} of the modelled words"]
    if np.isfinite(coherence := summary.coherences(named.model)[topic]):
        lines.append(f"Coherence (NPMI): {coherence:.2f}")
    if named.stability is not None:
        lines.append(f"Stability: {named.stability[topic]:.0%}")
    return "\n".join(lines)


def _evidence(named: NamedModel, topic: int) -> None:
    model, style, names = named.model, named.styles[topic], named.names
    with st.container(horizontal=True):
        division = groups.pick_division(named.corpus)
        estimates = topic_prevalence(model, division.grouping)
        series = [trend_chart.Series(style.label, style.colour, topic, estimates)]
        chosen = groups.pick_group(named.corpus, division, series)
    groups.chart(
        "topic-prevalence",
        division,
        series,
        trend_chart.SHARE,
        chosen,
        lambda: prevalence_table(model, division.grouping, names, [topic]),
        _dots(named, division, topic),
    )
    passages.show(named, topic, chosen)


def _dots(named: NamedModel, division: groups.Division, topic: int) -> trend_chart.Dots | None:
    corpus, grouping = named.corpus, division.grouping
    if division.axis != divisions.DATE or not len(grouping.labels) < len(corpus) <= _MOST_DOTS:
        return None
    places = [grouping.places[group] for group in grouping.span_group]
    indices = [i for i in np.flatnonzero(document_words(named.model)) if places[i] is not None]
    documents = [corpus.documents[index] for index in indices]
    by_year = not isinstance(grouping.places[0], str)
    return trend_chart.Dots(
        np.array(indices),
        [(document.year if by_year else document.date) or "" for document in documents],
        named.model.doc_topic_[indices, topic],
        [document.id for document in documents],
    )
