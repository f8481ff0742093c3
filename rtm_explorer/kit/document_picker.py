"""Choosing a document. The choice carries from page to page."""

from itertools import islice
from typing import Literal

import streamlit as st

import rtm
from rtm._core.memo import remembered

KEY = "at_document"
_MOST_LISTED = 500
_WIDTH = 280


def resolve(corpus: rtm.Corpus, saved: int | None) -> int:
    """With no saved choice, the first document that has a modelled word."""
    if saved is None:
        return corpus.document_of(int(corpus.content.tokens[0]))
    return min(saved, len(corpus) - 1)


def pick_document(corpus: rtm.Corpus) -> int:
    """The chosen document's index. Put it in a horizontal container; one document shows nothing."""
    current = st.session_state[KEY] = resolve(corpus, st.session_state.get(KEY))
    if len(corpus) == 1:
        return current
    first = max(0, min(current - _MOST_LISTED // 2, len(corpus) - _MOST_LISTED))
    listed = list(range(len(corpus))[first : first + _MOST_LISTED])
    st.session_state["document-choice"] = current
    with st.container(horizontal=True, wrap=False, gap="xxsmall", width=_WIDTH):
        if len(corpus) > _MOST_LISTED and (found := _find(corpus)):
            listed = sorted({current, *found})
        st.selectbox(
            "Document",
            listed,
            format_func=lambda index: _label(corpus, index),
            key="document-choice",
            label_visibility="collapsed",
            on_change=lambda: st.session_state.update({KEY: st.session_state["document-choice"]}),
        )
    return current


def _find(corpus: rtm.Corpus) -> list[int]:
    """A search behind a button, so that the picker is no wider than with few documents."""
    query = st.session_state.get("document-query", "").strip()
    found = _matches(corpus, query) if query else []
    kind: Literal["primary", "secondary"] = "primary" if found else "secondary"
    with st.popover(":material/search:", type=kind, help="Find a document", key="document-finder"):
        st.text_input(
            f"Find a document among {len(corpus):,}",
            key="document-query",
            placeholder="Name, date or number",
            on_change=_go_to_first_match,
            args=(corpus,),
        )
        if query:
            st.caption("The list now holds the matches." if found else "No document matches.")
    return found


def _label(corpus: rtm.Corpus, index: int) -> str:
    document = corpus.documents[index]
    is_dated = document.date and document.date not in document.id
    name = document.id if document.id == str(index + 1) else f"{index + 1}. {document.id}"
    return name + (f" ({document.date})" if is_dated else "")


@remembered
def _matches(corpus: rtm.Corpus, query: str) -> list[int]:
    """The document with that number, then those whose name or date holds the query."""
    query = query.casefold()
    is_number = query.isdecimal() and len(query) < 10 and 1 <= int(query) <= len(corpus)
    named = (
        index
        for index, document in enumerate(corpus.documents)
        if query in document.id.casefold() or query in (document.date or "")
    )
    return ([int(query) - 1] if is_number else []) + list(islice(named, _MOST_LISTED))


def _go_to_first_match(corpus: rtm.Corpus) -> None:
    query = st.session_state["document-query"].strip()
    if query and (found := _matches(corpus, query)):
        st.session_state[KEY] = found[0]
