"""All topics over time or by group, a few of them compared, and the passages behind any cell."""

from functools import partial

import numpy as np
import streamlit as st

from rtm.explore.collocations import distinctive_words
from rtm.explore.estimates import Estimates, prevalence_table, topic_prevalence
from rtm_explorer.features.topics import groups, lists, passages, place, trend_chart
from rtm_explorer.features.topics.topic import pick_topic
from rtm_explorer.kit import literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.named_model import NamedModel

_COMPARED = "at_topics_compared"
_MOST_COMPARED = 8
_MOST_CELLS = 10_000


def show(named: NamedModel) -> None:
    if not named.shown:
        literal.notice("Every topic is hidden.")
        return
    model, styles, names = named.model, named.styles, named.names
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(horizontal=True):
        division = groups.pick_division(named.corpus)
        estimates = topic_prevalence(model, division.grouping)
        series = [trend_chart.Series(s.label, s.colour, s.number - 1, estimates) for s in styles]
        chosen = groups.pick_group(named.corpus, division, series)
    with right:
        topic = pick_topic(named)
        if chosen:
            words = distinctive_words(named.corpus, *chosen, 6)
            lists.counted("Words that set it apart", "distinctive-words", words)
        passages.show(named, topic, chosen)
    with left:
        _heat(named, division, [series[k] for k in named.shown], topic, chosen)
        if compared := _pick_compared(named, estimates):
            groups.chart(
                "compared-topics",
                division,
                [series[k] for k in compared],
                trend_chart.SHARE,
                chosen,
                lambda: prevalence_table(model, division.grouping, names, compared),
                picks_topic=True,
            )


def _pick_compared(named: NamedModel, estimates: Estimates) -> list[int]:
    """At first, the three topics that vary most."""
    spread = estimates.mean[estimates.documents > 0].std(axis=0)
    saved = st.session_state.get(_COMPARED, sorted(named.shown, key=lambda k: -spread[k])[:3])
    st.session_state["topics-compared"] = [topic for topic in saved if topic in named.shown]
    return st.multiselect(
        "Compare topics",
        sorted(named.shown),
        format_func=named.labels.__getitem__,
        max_selections=_MOST_COMPARED,
        key="topics-compared",
        on_change=lambda: st.session_state.update({_COMPARED: st.session_state["topics-compared"]}),
    )


def _heat(
    named: NamedModel,
    division: groups.Division,
    series: list[trend_chart.Series],
    topic: int,
    chosen: groups.Chosen | None,
) -> None:
    model, grouping, names = named.model, division.grouping, named.names
    columns = trend_chart.charted(grouping, series)
    table = partial(prevalence_table, model, grouping, names)
    if len(columns) * len(series) > _MOST_CELLS and grouping.kind != "category":
        lists.title("Every topic", "prevalence", table)
        literal.caption("Choose a longer period to see every topic at once.")
        return
    shares = np.array([one.at(columns)[0] for one in series])
    peaks = shares.argmax(axis=1) if len(columns) else np.zeros(len(series))
    rows = [
        {**vars(named.styles[series[row].column]), "shares": shares[row].round(4).tolist()}
        for row in np.argsort(peaks, kind="stable")
    ]
    documents = series[0].estimates.documents
    data = {
        "rows": rows,
        "columns": [
            {
                "label": grouping.labels[g],
                "documents": int(documents[g]),
                "mark": division.mark(g),
            }
            for g in columns.tolist()
        ],
        "isAxis": grouping.kind != "category",
        "chosen": chosen and [topic, st.session_state.get(place.GROUP)],
    }
    browser_view("topics/heat", data, "prevalence", place.go, table)
