"""Topics on a plane beside their words, and maps of words, documents and groups."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rtm.explore import summary
from rtm.explore.maps import MOST_GROUPS, document_map, group_map, topic_map, word_map
from rtm_explorer.features.topics import groups, lists, place
from rtm_explorer.features.topics.document_map import MOST_DOTS, document_figure
from rtm_explorer.features.topics.topic import pick_relevance
from rtm_explorer.kit import charts, downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import current
from rtm_explorer.pipeline.named_model import NamedModel


def show(named: NamedModel) -> None:
    if not named.shown:
        literal.notice("Every topic is hidden.")
        return
    kinds = ["topics", "words", *["documents"] * (len(named.corpus) > 2), "groups"]
    kind = current("at_map", kinds)
    if kind != "topics":
        {"words": _word_map, "documents": _documents, "groups": _groups}[kind](named, kinds)
        return
    left, right = st.columns([2, 1], gap="medium")
    word = _chosen_word(named)
    with right:
        topic = _words(named, word)
    with left:
        _topics(named, kinds, topic, word)


def _pick_kind(kinds: list[str]) -> None:
    place.select("Map of", kinds, "at_map", "Map of {}".format, 190)


def _chosen_word(named: NamedModel) -> str | None:
    word = st.session_state.get(place.WORD)
    index = named.corpus.word_index.get(word or "")
    return word if index is not None and named.model.word_counts_[:, index].any() else None


def _words(named: NamedModel, word: str | None) -> int | None:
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
            st.button("Passages", on_click=place.go, args=[{"view": "topic"}])
    if topic is None:
        heading, table = "Words that tell topics apart", summary.salient_words(named.model)
        cells = zip(table["word"], table["uses in all"], strict=True)
        rows = [lists.Row(text, uses, f"{uses:,}", {}) for text, uses in cells]
    else:
        style = named.styles[topic]
        heading, table = "Words", summary.word_table(named.model, [style], pick_relevance())
        rows = lists.in_topic(table, "word", style.colour)
    rows = [
        replace(
            row, move={"word": None if row.label == word else row.label}, chosen=row.label == word
        )
        for row in rows
    ]
    lists.bars(heading, "map-words", rows, lambda: table)
    return topic


def _topics(named: NamedModel, kinds: list[str], topic: int | None, word: str | None) -> None:
    shown = sorted(named.shown)
    table = topic_map(named.model, [named.styles[k] for k in shown])
    sizes = table["share of words"].to_numpy()
    if word:
        table["share of the word"] = sizes = summary.word_split(named.model, word)[shown]
    with st.container(horizontal=True, vertical_alignment="center"):
        _pick_kind(kinds)
        if word:
            literal.caption(f"Areas show how “{word}” divides among the topics.")
            st.button("Search for it", on_click=place.go, args=[lists.search_for(word)])
        else:
            literal.caption(
                "Topics that share words lie near. Click a topic, or a word on the right."
            )
        downloads.table("topic-map", lambda: table)
    circles = [
        {
            **vars(named.styles[k]),
            "id": k + 1,
            "x": x,
            "y": y,
            "size": size,
            "nearest": nearest,
            "isChosen": k == topic,
            "move": {"topic": None if k == topic else k},
        }
        for k, x, y, size, nearest in zip(
            shown, table["x"], table["y"], sizes.tolist(), table["nearest topic"], strict=True
        )
    ]
    browser_view("topics/map", {"title": "Topic map", "circles": circles}, "topics-map", place.go)


def _word_map(named: NamedModel, kinds: list[str]) -> None:
    table = word_map(named.model, [named.styles[topic] for topic in named.shown])
    with st.container(horizontal=True, vertical_alignment="center"):
        _pick_kind(kinds)
        literal.caption("Words of the same or similar topics lie near. Click one to search for it.")
        downloads.table("word-map", lambda: table)
    words = [
        row | {"colour": named.styles[row["topic"] - 1].colour} for row in table.to_dict("records")
    ]
    browser_view("topics/word-map", words, "topics-word-map", place.go)


def _documents(named: NamedModel, kinds: list[str]) -> None:
    table = document_map(named.model, named.labels)
    with st.container(horizontal=True, vertical_alignment="center"):
        _pick_kind(kinds)
        literal.caption(
            "Similar documents lie near, coloured by their main topic. Click one to read it."
            + f" An even sample of the {len(table):,} is drawn." * (len(table) > MOST_DOTS)
        )

    def read(points: list[dict[str, Any]]) -> None:
        if points:
            place.go({"view": "document", "document": points[0]["customdata"][1], "marks": None})

    figure = document_figure(table, named.corpus.documents, named.styles)
    charts.chart(figure, "document-map", lambda: table, read)


def _groups(named: NamedModel, kinds: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _pick_kind(kinds)
        division = groups.pick_division(named.corpus)
        table = group_map(named.model, division.grouping, [named.styles[k] for k in named.shown])
        literal.caption(
            "Groups with similar topics lie near, each marked with its main topic. Click one to "
            "read it." + f" The {MOST_GROUPS} largest are drawn." * (len(table) == MOST_GROUPS)
        )
        downloads.table("group-map", lambda: table.drop(columns="nearest"))
    circles = [
        {
            **vars(named.styles[row["topic"] - 1]),
            "id": group,
            "x": row["x"],
            "y": row["y"],
            "nearest": row["nearest"],
            "name": row["group"],
            "hint": row["main topic"],
            "size": row["share of words"],
            "move": {"view": "trends", "topic": row["topic"] - 1, "group": division.mark(group)},
        }
        for group, row in table.to_dict("index").items()
    ]
    data = {"title": "Group map", "circles": circles, "isWide": True}
    browser_view("topics/map", data, "groups-map", place.go)
