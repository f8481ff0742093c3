"""The uses of a search: line by line, as a word tree, or as links between words."""

from typing import Any, get_args

import streamlit as st

from rtm._core.arrays import Ints
from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore import matching, word_graphs
from rtm.explore.collocations import NEARBY
from rtm.explore.matching import Matches
from rtm.explore.quoting import details
from rtm_explorer.features.topics import place
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view

_LINES = 25
_SHAPES = ("Lines", "Word tree", "Word links")


def show(corpus: Corpus, matches: Matches, firsts: Ints, where: str) -> None:
    """`firsts` are the uses in the chosen group, which `where` names."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    st.session_state.setdefault("at_search_shape", _SHAPES[0])
    if st.session_state["at_search_shape"] == "Word links":
        firsts, where = matches.firsts, ""
    with bar:
        literal.heading(f"{plural(len(firsts), 'use')}{where}")
        shape = st.segmented_control(
            "Show uses as",
            _SHAPES,
            key="at_search_shape",
            required=True,
            label_visibility="collapsed",
            persist_state="session",
        )
    if shape == "Lines":
        _lines(corpus, firsts, matches.length, bar)
    elif shape == "Word tree":
        tree = word_graphs.word_tree(corpus, matches, firsts)
        data = {"query": matches.query, "uses": len(firsts), "branches": tree.to_dict("records")}
        browser_view(
            "topics/word-tree", data, "word-tree", place.go, lambda: tree.drop(columns="parent")
        )
    else:
        links = word_graphs.word_links(corpus, matches)
        data = {"query": matches.query, "reach": NEARBY, "links": links.to_dict("records")}
        browser_view("topics/word-links", data, "word-links", place.go, lambda: links)


def reading_at(corpus: Corpus, first: int, length: int) -> dict[str, Any]:
    """The move that opens a use in its document."""
    document = corpus.document_of(first)
    return {"view": "Document", "document": document, "focus": [first, first + length], "marks": -1}


def _lines(corpus: Corpus, firsts: Ints, length: int, bar: Any) -> None:
    with bar:
        order = place.select("Sort uses", get_args(matching.Order), "at_search_order", width=150)
        ordered = matching.in_order(corpus, firsts, length, order)
        downloads.table("concordance", lambda: matching.concordance(corpus, ordered, length))
    pages = -(-len(ordered) // _LINES)
    page = min(place.page(), max(pages - 1, 0))
    lines = []
    for first in ordered[page * _LINES :][:_LINES].tolist():
        document, start = corpus.documents[corpus.document_of(first)], corpus.token_start[first]
        lines.append(
            {
                "texts": matching.in_context(
                    document.text, start, corpus.token_end[first + length - 1]
                ),
                "source": document.id,
                "details": details(document, int(start)),
                "move": reading_at(corpus, first, length),
            }
        )
    data = {"lines": lines, "page": page, "pages": pages}
    browser_view("topics/concordance", data, "search-concordance", place.go)
