"""Reading any document whole, with its metadata and its passages."""

from typing import Any

import numpy as np
import streamlit as st

import rtm
from rtm.explore.marking import Stretch
from rtm.explore.quoting import cut_before
from rtm_explorer.features.text import tables
from rtm_explorer.features.text.marked import marked_text
from rtm_explorer.kit import coding, downloads, literal
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_WORDS_A_PAGE = 1000


def show(analysis: Analysis) -> None:
    corpus = analysis.corpus
    with st.container(horizontal=True, vertical_alignment="center"):
        index = pick_document(corpus)
        edges = _page_edges(corpus, index)
        page = 1
        if len(edges) > 2:
            page = st.pagination(len(edges) - 1, key=f"page-{analysis.key(steps.CORPUS)}-{index}")
    text, facts = st.columns([7, 3], gap="medium")
    with text:
        passages = marked_text(corpus, index, edges[page - 1], edges[page])
        data = {"passages": passages, "height": "25rem"}
        data |= _for_coding(analysis, Stretch(corpus, index, edges[page - 1], edges[page]))
        browser_view(
            "text/marked", data, "text-document", edits=Editable(analysis.project, "codes")
        )
    with facts:
        document = corpus.documents[index]
        literal.table(
            ["Name", document.id],
            [
                ("Date", document.date or "undated"),
                ("Words", edges[-1] - edges[0]),
                ("Modelled", len(corpus.word_ids(index))),
                ("Passages", len(corpus.passage_edges(index)) - 1),
                *(item for item in document.metadata.items() if item[1] != document.date),
            ],
        )
        literal.caption(
            "Dashed lines part the passages. Point at a word to see what became of it, "
            "or select any text to code it."
        )
        downloads.table("documents", lambda: tables.documents(corpus), "List of all documents")


def _for_coding(analysis: Analysis, shown: Stretch) -> dict[str, Any]:
    """With the offset at which each passage starts, and the last one's end."""
    if shown.first == shown.stop:
        return {}
    corpus, document = shown.corpus, shown.document
    edges = np.unique(corpus.passage_edges(document).clip(shown.first, shown.stop)).tolist()
    cuts = [cut_before(corpus, document, token) for token in edges]
    return {"coding": coding.of_tokens(analysis, shown), "cuts": cuts}


def _page_edges(corpus: rtm.Corpus, document: int) -> list[int]:
    """Pages end where a passage does, if one does soon enough."""
    tokens = corpus.tokens_of(document)
    edges = [tokens.start]
    while (ideal := edges[-1] + _WORDS_A_PAGE) < tokens.stop:
        following = int(corpus.passage_starts[corpus.passage_starts.searchsorted(ideal)])
        edge = following if following < ideal + _WORDS_A_PAGE // 2 else ideal
        if edge == tokens.stop:
            break
        edges.append(edge)
    return [*edges, tokens.stop]
