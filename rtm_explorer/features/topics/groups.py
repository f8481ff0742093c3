"""Choosing how to divide the corpus, and one group of it: by a click on a chart, or from a list."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from pydantic import NonNegativeInt

from rtm import explore
from rtm._core.arrays import Ints
from rtm._core.wording import first_of
from rtm.corpus import Corpus
from rtm.explore import groups
from rtm.explore.estimates import topic_prevalence, word_rate
from rtm.explore.groups import Grouping
from rtm.explore.periods import periods_for
from rtm.topics import TopicModel
from rtm_explorer.features.topics import place, tables
from rtm_explorer.kit import charts, literal
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline.named_model import NamedModel

_AXIS, _PERIOD = "at_topics_axis", "at_topics_period"
_MOST_LISTED = 1000


class Chosen(NamedTuple):
    grouping: Grouping
    group: int

    @property
    def saved(self) -> list[Any]:
        return [self.grouping.axis, self.grouping.period, self.group]

    def within(self, grouping: Grouping) -> int | None:
        """A document may be chosen by its dot, which is no group of that chart."""
        return self.group if self.grouping is grouping else None


def pick(corpus: Corpus, model: TopicModel | None = None) -> tuple[Grouping, Chosen | None]:
    """The division, and the group to read, if any. Put it in a horizontal container.

    With a `model`, only documents that have modelled words count.
    """
    grouping = pick_grouping(corpus)
    found = topic_prevalence(model, grouping) if model else word_rate(grouping, np.arange(0))[0]
    return grouping, _pick_group(corpus, grouping, found.documents)


def pick_grouping(corpus: Corpus) -> Grouping:
    """Put it in a horizontal container."""
    titles, forget = groups.axes(corpus), {"group": None}
    axis = place.select("Divide by", list(titles), _AXIS, lambda a: f"By {titles[a]}", 200, forget)
    if axis != groups.DATE:
        return groups.grouping(corpus, axis)
    periods, automatic = periods_for(corpus)
    if get(_PERIOD, str) not in periods:
        st.session_state[_PERIOD] = automatic
    period = place.select("Period", periods, _PERIOD, str.capitalize, 120, forget)
    return groups.grouping(corpus, axis, period)


def _pick_group(corpus: Corpus, grouping: Grouping, documents: Ints) -> Chosen | None:
    filled = np.flatnonzero(documents).tolist()
    options = [Chosen(grouping, group) for group in filled[:_MOST_LISTED]]
    axis, period, group = get(place.GROUP, tuple[str, str | None, NonNegativeInt], ("", None, 0))
    if (axis, period) == (grouping.axis, grouping.period):
        options += [Chosen(grouping, group)] * (group in filled[_MOST_LISTED:])
    elif axis == groups.DOCUMENT and group < len(corpus):
        options.append(Chosen(groups.grouping(corpus, axis), group))
    by_place = {tuple(option.saved): option for option in options}

    def name(saved: list[Any] | None) -> str:
        if saved is None:
            return "All of the text"
        option = by_place[tuple(saved)]
        count = documents[option.group] if option.grouping is grouping else 1
        return option.grouping.labels[option.group] + f" ({count:,} documents)" * int(count > 1)

    saved = place.select("Show from", [None, *map(list, by_place)], place.GROUP, name, 250)
    if cut := first_of(_MOST_LISTED, len(filled), "group"):
        literal.caption(f"The list is cut short. {cut}")
    return by_place[tuple(saved)] if saved else None


def share_chart(
    name: str, named: NamedModel, grouping: Grouping, topics: list[int], chosen: Chosen | None
) -> None:
    """A click chooses a group, and its topic."""
    figure = explore.plot_prevalence(
        named.model,
        grouping,
        names=named.styles,
        topics=topics,
        chosen=chosen.within(grouping) if chosen else None,
    )
    charts.chart(
        figure,
        name,
        lambda: tables.prevalence(named, grouping, topics),
        on_click=choosing(grouping, with_topic=True),
        hint=_hint(grouping),
    )


def rate_chart(
    corpus: Corpus, grouping: Grouping, queries: Sequence[str], chosen: Chosen | None
) -> None:
    marked = chosen.within(grouping) if chosen else None
    charts.chart(
        explore.plot_word_rates(corpus, queries, grouping, chosen=marked),
        "word-use",
        lambda: tables.word_rates(corpus, queries, grouping),
        on_click=choosing(grouping),
        hint=_hint(grouping),
    )


def choosing(grouping: Grouping, with_topic: bool = False) -> Callable[[list[Any]], None]:
    """What a click on a chart of `grouping` does. A second click returns to all of the text."""

    def choose(point: list[Any]) -> None:
        match point:
            case ["document", document]:
                move = {"group": [groups.DOCUMENT, None, document]}
            case [_, group, topic]:
                move = {"group": Chosen(grouping, group).saved}
                move |= {"topic": topic} if with_topic else {}
        place.go({"group": None} if place.is_at(move) else move)

    return choose


def _hint(grouping: Grouping) -> str:
    return f"Click a {'bar' if grouping.kind == 'category' else 'point'} to read it."
