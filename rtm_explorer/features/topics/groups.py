"""Choosing how to divide the corpus, and one group of it: by a click on a chart, or from a list."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from rtm._core.arrays import Ints
from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore import groups
from rtm.explore.groups import Grouping
from rtm.explore.periods import periods_for
from rtm_explorer.features.topics import place, trend_chart
from rtm_explorer.kit.component import browser_view

_MOST_LISTED = 1000
_ALL = None


class Division(NamedTuple):
    axis: str
    period: str | None
    grouping: Grouping

    def mark(self, group: int) -> list[Any]:
        """How a chosen group is saved."""
        return [self.axis, self.period, group]


class Chosen(NamedTuple):
    grouping: Grouping
    group: int


def pick_division(corpus: Corpus) -> Division:
    """Put it in a horizontal container."""
    titles = groups.axes(corpus)
    forget = {"group": None}
    axis = place.select(
        "Divide by", list(titles), "at_topics_axis", lambda a: f"By {titles[a]}", 200, forget
    )
    period = None
    if axis == groups.DATE:
        names, automatic = periods_for(corpus)
        if st.session_state.get("at_topics_period") not in names:
            st.session_state["at_topics_period"] = automatic
        period = place.select("Period", names, "at_topics_period", width=120, then=forget)
    return Division(axis, period, groups.grouping(corpus, axis, period))


def pick_group(
    corpus: Corpus, division: Division, series: Sequence[trend_chart.Series]
) -> Chosen | None:
    """The group that was clicked, or a single document, or None for the whole corpus."""
    listed: Ints = np.flatnonzero(series[0].estimates.documents)
    if len(listed) > _MOST_LISTED:
        listed = trend_chart.charted(division.grouping, series)
    marks = [division.mark(group) for group in listed.tolist()]
    saved = st.session_state.get(place.GROUP)
    if saved and saved not in marks and saved[0] == groups.DOCUMENT and saved[2] < len(corpus):
        marks.append(saved)

    def resolve(mark: list[Any]) -> Chosen:
        return Chosen(groups.grouping(corpus, mark[0], mark[1]), mark[2])

    def name(mark: list[Any] | None) -> str:
        if mark is None:
            return "All of the text"
        grouping, group = resolve(mark)
        count = series[0].estimates.documents[group] if grouping is division.grouping else 1
        return grouping.labels[group] + (f" ({count:,} documents)" if count > 1 else "")

    mark = place.select("Show from", [_ALL, *marks], place.GROUP, name, 250)
    return resolve(mark) if mark else None


def chart(
    slug: str,
    division: Division,
    series: Sequence[trend_chart.Series],
    scale: trend_chart.Scale,
    chosen: Chosen | None,
    data: Callable[[], pd.DataFrame],
    dots: trend_chart.Dots | None = None,
    picks_topic: bool = False,
) -> None:
    def on_pick(pick: list[int]) -> None:
        kind, index, *column = pick
        mark = division.mark(index) if kind == trend_chart.GROUP else [groups.DOCUMENT, None, index]
        topic = {"topic": column[0]} if picks_topic else {}
        is_again = mark == st.session_state.get(place.GROUP) and not picks_topic
        place.go({"group": None if is_again else mark} | topic)

    ringed = chosen.group if chosen and chosen.grouping is division.grouping else None
    drawn = trend_chart.trend_chart(division.grouping, series, scale, ringed, dots)
    note = _explanation(division.grouping, series, scale, dots)
    browser_view("topics/trend", {**drawn, "name": slug, "note": note}, slug, on_pick, data)


def _explanation(
    grouping: Grouping,
    series: Sequence[trend_chart.Series],
    scale: trend_chart.Scale,
    dots: trend_chart.Dots | None,
) -> str:
    documents = series[0].estimates.documents
    is_bars = grouping.kind == "category"
    parts = [f"Click a {'bar' if is_bars else 'point'}{' to read it' * (not dots)}."]
    if documents.max() > 1:
        if not is_bars:
            drawn = documents[trend_chart.charted(grouping, series)]
            counts = " to ".join(
                f"{n:,}"
                for n in sorted({drawn.min(initial=drawn.max(initial=0)), drawn.max(initial=0)})
            )
            parts.append(f"{counts} documents each{' (grey)' * bool(dots)}.")
        parts.append(f"{'Lines' if is_bars else 'Bands'}: 95% intervals.")
    if is_bars and np.count_nonzero(documents) > trend_chart.MOST_BARS:
        parts.append(
            f"The {trend_chart.MOST_BARS} highest of {np.count_nonzero(documents):,} are drawn."
        )
    if grouping.kind == "time" and grouping.places[-1] is None and documents[-1]:
        mean = f" ({series[0].estimates.mean[-1, series[0].column]:{scale.hover}})"
        count = plural(documents[-1], "document")
        parts.append(f"{grouping.labels[-1]}, so not drawn: {count}{mean * (len(series) == 1)}.")
    return " ".join(parts)
