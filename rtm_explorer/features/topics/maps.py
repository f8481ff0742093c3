"""Topics on a plane beside their words, and maps of words, documents and groups."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from rtm import explore
from rtm._core.wording import first_of
from rtm.errors import InputError
from rtm.explore import summary
from rtm_explorer.features.topics import groups, lists, place
from rtm_explorer.features.topics.topic import pick_relevance, word_rows, words_title
from rtm_explorer.kit import charts, literal
from rtm_explorer.kit.place import current, get
from rtm_explorer.pipeline.named_model import NamedModel

_KIND = "at_map"


def show(named: NamedModel) -> None:
    if not named.shown:
        literal.notice("Every topic is hidden.")
        return
    maps = {"topics": _topics, "words": _words, "documents": _documents, "groups": _groups}
    maps[current(_KIND, _kinds(named))](named)


def _kinds(named: NamedModel) -> list[str]:
    return ["topics", "words", *["documents"] * (len(named.corpus) > 2), "groups"]


def _bar(named: NamedModel) -> Any:
    """The row above a map, which starts with the choice of map."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        place.select("Map of", _kinds(named), _KIND, "Map of {}".format, 190)
    return bar


def _topics(named: NamedModel) -> None:
    model, styles, shown = named.model, named.styles, sorted(named.shown)
    word = get(place.WORD, str, "")
    word = word if summary.is_modelled(model, word) else None
    left, right = st.columns([2, 1], gap="medium")
    with right:
        topic = _topic_and_words(named, word)
    table = explore.topic_map(model, styles, topics=shown)
    with left:
        with _bar(named):
            if word:
                table["share of the word"] = summary.word_split(model, word)[shown]
                literal.caption(f"Areas show how “{word}” divides among the topics.")
                place.button("Search for it", lists.search_for(word))
            else:
                literal.caption("Topics that share words lie near.")
        charts.chart(
            explore.plot_topic_map(model, styles, topics=shown, word=word, chosen=topic),
            "topic-map",
            lambda: table,
            on_click=lambda point: place.go({"topic": None if point[0] == topic else point[0]}),
            hint=f"Click a topic, or a word in the list. {lists.hidden_note(named)}",
            is_wide=True,
        )


def _topic_and_words(named: NamedModel, word: str | None) -> int | None:
    labels = named.labels
    with st.container(horizontal=True):
        topic = place.select(
            "Topic",
            [None, *sorted(named.shown)],
            place.TOPIC,
            lambda topic: "All topics" if topic is None else labels[topic],
            260,
        )
        if topic is not None:
            place.button("Passages", {"view": "topic"})
    if topic is None:
        heading = "Words that tell topics apart"
        title = f"{heading}, with their uses"
        table = explore.salient_words(named.model, named.shown)
        cells = zip(table["word"], table["uses in all"], strict=True)
        rows = [lists.Row(text, uses, f"{uses:,}", {}) for text, uses in cells]
        note = first_of(len(rows), np.count_nonzero(named.model.modelled_), "word", "best")
    else:
        heading, title = "Words", words_title(named, topic)
        table, rows, note = word_rows(named, topic, pick_relevance())
    rows = [
        replace(
            row, move={"word": None if row.label == word else row.label}, chosen=row.label == word
        )
        for row in rows
    ]
    lists.bars(heading, "map-words", rows, lambda: table, note=note, saved_title=title)
    return topic


def _words(named: NamedModel) -> None:
    model, styles, shown = named.model, named.styles, named.shown
    with _bar(named):
        literal.caption("Words of the same or similar topics lie near.")
    charts.chart(
        explore.plot_word_map(model, styles, topics=shown),
        "word-map",
        lambda: explore.word_map(model, styles, topics=shown),
        on_click=lambda point: place.go(lists.search_for(point[0])),
        hint=f"Click a word to search for it. {lists.hidden_note(named)}",
        is_wide=True,
    )


def _documents(named: NamedModel) -> None:
    model, styles, shown = named.model, named.styles, named.shown
    with _bar(named):
        literal.caption(f"Similar documents lie near, coloured by their {_main_topic(named)}.")
    charts.chart(
        explore.plot_document_map(model, styles, topics=shown),
        "document-map",
        lambda: explore.document_map(model, styles, topics=shown),
        on_click=lambda point: place.go({"view": "document", "document": point[0], "marks": None}),
        hint=f"Click a document to read it. {lists.hidden_note(named)}",
        is_wide=True,
    )


def _groups(named: NamedModel) -> None:
    model, styles, shown = named.model, named.styles, named.shown
    with _bar(named):
        grouping = groups.pick_grouping(named.corpus)
        literal.caption(f"Similar groups lie near, marked with their {_main_topic(named)}.")

    def read(point: list[int]) -> None:
        group, topic = point
        place.go({"view": "trends", "topic": topic, "group": groups.Chosen(grouping, group).saved})

    try:
        figure = explore.plot_group_map(model, grouping, names=styles, topics=shown)
    except InputError as error:
        literal.notice(str(error))
        return
    charts.chart(
        figure,
        "group-map",
        lambda: explore.group_map(model, grouping, names=styles, topics=shown),
        on_click=read,
        hint=f"Click a group to read it. {lists.hidden_note(named)}",
        is_wide=True,
    )


def _main_topic(named: NamedModel) -> str:
    return "main topic" if named.shown == named.used else "largest topic that is not hidden"
