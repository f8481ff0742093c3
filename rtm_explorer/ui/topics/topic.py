"""One topic: its words and phrases, where it occurs, and its best passages."""

import numpy as np
import streamlit as st

from rtm.topics import RTM
from rtm.topics.ranking import RELEVANCE
from rtm_explorer.figures.topics import trends
from rtm_explorer.tables.topics import groups as divisions
from rtm_explorer.tables.topics import summary
from rtm_explorer.tables.topics.bench import Bench
from rtm_explorer.tables.topics.maps import similar_topics
from rtm_explorer.tables.topics.prevalence import document_words, prevalence_table, topic_prevalence
from rtm_explorer.ui import literal
from rtm_explorer.ui.topics import groups, lists, naming, passages, place

_MOST_DOTS = 2500


def show(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        topic = pick_topic(bench)
        naming.edit(bench, topic)
    vocabulary, evidence = st.columns([2, 3], gap="medium")
    with vocabulary:
        _vocabulary(bench, topic)
    with evidence:
        _evidence(bench, topic)


def pick_topic(bench: Bench) -> int:
    if st.session_state.get(place.TOPIC) not in bench.used:
        st.session_state[place.TOPIC] = (bench.shown or bench.used)[0]
    labels = [style.label + " (hidden)" * style.hidden for style in bench.styles]
    return place.select("Topic", sorted(bench.used), place.TOPIC, labels.__getitem__, 300)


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


def _vocabulary(bench: Bench, topic: int) -> None:
    model, style = bench.model, bench.styles[topic]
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
        similar = similar_topics(model, topic, bench.shown, 4)
        lists.topic_bars("Similar topics", "similar-topics", bench, similar)
        literal.caption(_measures(bench, topic))


def _measures(bench: Bench, topic: int) -> str:
    lines = [f"Size: {summary.sizes(bench.model)[topic]:.1%} of the modelled words"]
    if np.isfinite(coherence := summary.coherences(bench.model)[topic]):
        lines.append(f"Coherence (NPMI): {coherence:.2f}")
    if bench.stability is not None:
        lines.append(f"Stability: {bench.stability[topic]:.0%}")
    return "\n".join(lines)


def _evidence(bench: Bench, topic: int) -> None:
    model, style, names = bench.model, bench.styles[topic], bench.names
    with st.container(horizontal=True):
        division = groups.pick_division(bench.corpus)
        estimates = topic_prevalence(model, division.grouping)
        series = [trends.Series(style.label, style.colour, topic, estimates)]
        chosen = groups.pick_group(bench.corpus, division, series)
    groups.chart(
        "topic-prevalence",
        division,
        series,
        trends.SHARE,
        chosen,
        lambda: prevalence_table(model, division.grouping, names, [topic]),
        _dots(bench, division, topic),
    )
    passages.show(bench, topic, chosen)


def _dots(bench: Bench, division: groups.Division, topic: int) -> trends.Dots | None:
    corpus, grouping = bench.corpus, division.grouping
    if division.axis != divisions.DATE or not len(grouping.labels) < len(corpus) <= _MOST_DOTS:
        return None
    places = [grouping.places[group] for group in grouping.span_group]
    indices = [i for i in np.flatnonzero(document_words(bench.model)) if places[i] is not None]
    documents = [corpus.documents[index] for index in indices]
    by_year = not isinstance(grouping.places[0], str)
    return trends.Dots(
        np.array(indices),
        [(document.year if by_year else document.date) or "" for document in documents],
        bench.model.doc_topic_[indices, topic],
        [document.id for document in documents],
    )
