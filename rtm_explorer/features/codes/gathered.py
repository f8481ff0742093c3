"""Reading all that has some codes."""

from __future__ import annotations

from typing import Any

import streamlit as st

from rtm._core.arrays import distinct
from rtm._core.wording import plural
from rtm_explorer.annotations.anchors import Stretch
from rtm_explorer.features.codes import cards, gathering, place
from rtm_explorer.features.codes.gathering import Combination, Query
from rtm_explorer.kit import coding, downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import get, select
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.quotations import quotations_file

_AT_A_TIME = 20
_PAGE, _CONTEXT = "at_codes_page", "at_codes_context"
_COMBINATIONS: dict[Combination, str] = {
    "any": "Any of them (or)",
    "overlap": "All, on the same text (and)",
    "document": "All, in the same document",
}
_CONTEXTS = {"some": ("Some context", 35), "more": ("More context", 150), "none": ("No context", 0)}


def show(page: place.Page) -> None:
    text, corpus = page.text, page.text.corpus
    if not len(text.codings):
        literal.notice("Nothing is coded yet. Give a few passages a code, and they gather here.")
        return
    with page.bar:
        filters = place.pick_filters(corpus, place.GATHER_FILTERS)
    query = _pick_query(text)._replace(filters=filters)
    found = gathering.gather(text, query)
    cited = cited_columns(page.analysis.project, corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        documents = plural(len(distinct(found.documents)), "document")
        literal.heading(f"{plural(len(found), 'passage')} in {documents}")
        context = select("Context", list(_CONTEXTS), _CONTEXT, lambda c: _CONTEXTS[c][0], 160)
        downloads.table("gathered-passages", lambda: gathering.passage_table(text, found, cited))
        downloads.button(
            "For Word",
            "gathered-passages.docx",
            lambda: quotations_file(text, query.codes, found),
            "gathered-docx",
        )
    with st.container():
        if len(query.codes) == 1 and (definition := text.codebook.codes[query.codes[0]].definition):
            literal.caption(definition)
        if not query.codes:
            literal.notice("Choose a code to gather.")

    asked, pages = str(query), -(-len(found) // _AT_A_TIME)
    saved_for, number = get(_PAGE, tuple[str, int], ("", 0))
    number = max(min(number, pages - 1), 0) if saved_for == asked else 0
    passages = [Stretch(*each) for each in found[number * _AT_A_TIME :][:_AT_A_TIME].stretches()]
    drawn, shown = cards.cards(corpus, passages, _CONTEXTS[context][1], cited)

    def move(event: dict[str, Any]) -> None:
        if "page" in event:
            st.session_state[_PAGE] = [asked, event["page"]]
        else:
            st.session_state[place.FILTERS] = []
            place.read_at(corpus, *event["open"])

    data = {"cards": drawn, "page": number, "pages": pages, "coding": coding.payload(text, shown)}
    browser_view("codes/gathered", data, "codes-gathered", move, edits=place.edits(text))


def _pick_query(text: CodedText) -> Query:
    book = text.codebook
    names, commonest = dict(zip(book.ids, book.paths, strict=True)), book.ids[text.counts.argmax()]
    if (saved := get(place.GATHERED, list[str])) is None or (saved and not names.keys() & saved):
        st.session_state[place.GATHERED] = [commonest]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ids = place.pick_several("Codes to gather", names, place.GATHERED, width=400)
        combination = select(
            "Combine", list(_COMBINATIONS), place.COMBINATION, _COMBINATIONS.__getitem__, 250
        )
        without = place.pick_several("But not", names, place.WITHOUT, width=300)
    return Query([book.number[id] for id in ids], combination, [book.number[id] for id in without])
