"""The uses of a search: line by line, as a word tree, or as links between words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore import word_graphs
from rtm.explore.citing import details
from rtm.explore.marking import in_context
from rtm.explore.matches import Matches
from rtm.explore.neighbours import NEARBY
from rtm.explore.searching import Search
from rtm.explore.uses import Order, in_order, use_table
from rtm_explorer.annotations.anchors import Stretch
from rtm_explorer.features.topics import place
from rtm_explorer.kit import coding, downloads, literal, session
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.place import current, segmented
from rtm_explorer.pipeline import search_coding
from rtm_explorer.pipeline.coding import CodedText

_LINES = 25
_SHAPE = "at_search_shape"
_SHAPES = {"lines": "Lines", "tree": "Word tree", "links": "Word links"}
_ORDERS: dict[Order, str] = {"text": "Text order", "before": "Word before", "after": "Word after"}


def show(
    corpus: Corpus, search: Search, matches: Matches, where: str, cited: Sequence[str]
) -> None:
    """`matches` are the uses in the chosen group, which `where` names."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    if current(_SHAPE, _SHAPES) == "links":
        matches, where = search.matches, ""
    with bar:
        literal.heading(f"{plural(len(matches), 'use')}{where}")
        shape = segmented("Show uses as", _SHAPES, _SHAPE)
    if shape == "lines":
        _lines(corpus, matches, cited, bar, search.name + where)
    elif shape == "tree":
        tree = word_graphs.word_tree(corpus, search, matches)
        note = _about_tree(tree[tree["depth"] == 1], len(matches))
        data = {"query": search.name, "note": note, "branches": tree.to_dict("records")}
        browser_view(
            "topics/word-tree", data, "word-tree", place.go, lambda: tree.drop(columns="parent")
        )
    else:
        links = word_graphs.word_links(corpus, search)
        data = {"query": search.name, "reach": NEARBY, "links": links.to_dict("records")}
        browser_view("topics/word-links", data, "word-links", place.go, lambda: links)


def reading_at(corpus: Corpus, use: Matches) -> dict[str, Any]:
    """The move that opens one use in its document."""
    tokens = use.anchored(corpus)
    focus = [int(tokens.firsts[0]), int(tokens.stops[0])] if len(tokens) else None
    return {"view": "document", "document": int(use.documents[0]), "focus": focus, "marks": -1}


def _about_tree(first_branches: pd.DataFrame, n_uses: int) -> str:
    if first_branches.empty:
        return "No word stands before or after it within a sentence." if n_uses else ""
    before, after = (
        int(first_branches["uses"][first_branches["side"] == side].sum())
        for side in ("before", "after")
    )
    return (
        f"The commonest words before ({before:,} of {plural(n_uses, 'use')}) and after "
        f"({after:,}), within a sentence. Click one to follow that branch."
    )


def _lines(corpus: Corpus, matches: Matches, cited: Sequence[str], bar: Any, name: str) -> None:
    analysis = session.analysis()
    assert analysis
    with bar:
        order = place.select(
            "Sort uses", list(_ORDERS), "at_search_order", _ORDERS.__getitem__, 150
        )
        ordered = in_order(corpus, matches, order)
        downloads.table("concordance", lambda: use_table(corpus, ordered))
    pages = -(-len(ordered) // _LINES)
    page = min(place.page(), max(pages - 1, 0))
    shown, lines = ordered[page * _LINES :][:_LINES], []
    extents = search_coding.extents(corpus)
    around = {extent: search_coding.around(corpus, shown, extent) for extent in extents}
    for row, (index, start, end) in enumerate(shown.spans()):
        document = corpus.documents[index]
        lines.append(
            {
                "texts": in_context(document, start, end),
                "source": document.id,
                "details": details(document, cited, start),
                "move": reading_at(corpus, shown[row : row + 1]),
                "use": coding.place(corpus, Stretch(index, start, end)),
                "places": {name: coding.place(corpus, each[row]) for name, each in around.items()},
            }
        )

    def move(event: dict[str, Any]) -> None:
        if "code" in event:
            search_coding.code_all(CodedText.of(analysis), matches, name, **event)
        else:
            place.go(event)

    on_show = (stretch for each in around.values() for stretch in each)
    data = {
        "lines": lines,
        "page": page,
        "pages": pages,
        "extents": extents,
        "all": "Code it" if len(matches) == 1 else f"Code all {len(matches):,}",
        "coding": coding.payload(CodedText.on_show(analysis), on_show),
    }
    edits = Editable(analysis.project, "codes")
    browser_view("topics/concordance", data, "search-concordance", move, edits=edits)
