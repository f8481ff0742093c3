"""All topics over time or by group, a few of them compared, and the passages behind any cell."""

import streamlit as st

from rtm import explore
from rtm._core.wording import first_of, plural
from rtm.explore.estimates import most_varying, topic_prevalence
from rtm.explore.groups import Grouping
from rtm.explore.neighbours import distinctive_words
from rtm.explore.series import charted, not_charted
from rtm_explorer.features.topics import groups, lines, lists, passages, place, tables
from rtm_explorer.features.topics.topic import pick_topic
from rtm_explorer.kit import charts, literal
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline.named_model import NamedModel

_COMPARED, _COMPARED_BOX = "at_topics_compared", "topics-compared"
_MOST_COMPARED = 8
_DISTINCTIVE = 6
_MOST_CELLS = 10_000


def show(named: NamedModel) -> None:
    if not named.shown:
        literal.notice("Every topic is hidden.")
        return
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(horizontal=True):
        grouping, chosen = groups.pick(named.corpus, named.model)
    with right:
        topic = pick_topic(named, named.shown)
        if chosen:
            words = distinctive_words(named.corpus, *chosen, None)
            best = words.head(_DISTINCTIVE)
            note = first_of(len(best), len(words), "word", "best")
            lists.counted("Words that set it apart", "distinctive-words", best, note=note)
        passages.show(named, topic, chosen)
    with left:
        _heat_map(named, grouping, topic, chosen.within(grouping) if chosen else None)
        compared = _pick_compared(named, grouping)
        if len(compared) == 1:
            within = lines.pick(named, grouping)
            lines.chart("compared-topics", named, grouping, within, compared[0], chosen)
        elif compared:
            groups.share_chart("compared-topics", named, grouping, compared, chosen)


def _pick_compared(named: NamedModel, grouping: Grouping) -> list[int]:
    saved = get(_COMPARED, list[int], most_varying(named.model, grouping, named.shown))
    labels, offered = named.labels, sorted(named.shown)
    st.session_state[_COMPARED_BOX] = [k for k in saved if k in offered][:_MOST_COMPARED]
    return st.multiselect(
        "Compare topics",
        offered,
        format_func=labels.__getitem__,
        max_selections=_MOST_COMPARED,
        key=_COMPARED_BOX,
        on_change=place.keeping(_COMPARED_BOX, _COMPARED),
    )


def _heat_map(named: NamedModel, grouping: Grouping, topic: int, group: int | None) -> None:
    found = topic_prevalence(named.model, grouping)
    columns = charted(grouping, found)
    is_too_fine = grouping.kind == "time" and len(columns) * len(named.shown) > _MOST_CELLS
    if is_too_fine or not len(columns):
        lists.title("Every topic", "prevalence", lambda: tables.prevalence(named, grouping))
        literal.caption(
            f"{plural(len(columns), 'period')} are too many to draw. Choose a longer period."
            if is_too_fine
            else f"There is nothing to draw. {not_charted(grouping, found, columns)}"
        )
        return
    figure = explore.plot_heat_map(
        named.model,
        grouping,
        names=named.styles,
        topics=named.shown,
        chosen=None if group is None else (topic, group),
    )
    literal.heading("Every topic")
    charts.chart(
        figure,
        "prevalence",
        lambda: tables.prevalence(named, grouping),
        on_click=groups.choosing(grouping, with_topic=True),
        hint=f"Click a cell to read it. {lists.hidden_note(named)}",
        is_wide=True,
    )
