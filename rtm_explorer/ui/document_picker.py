"""Choosing a document. The choice carries from page to page."""

from itertools import islice

import streamlit as st

import rtm
from rtm_explorer.memo import remembered

KEY = "at_document"
_MOST_LISTED = 500


def pick_document(corpus: rtm.Corpus) -> int:
    """The chosen document's index. Put it in a horizontal container; one document shows nothing."""
    current = st.session_state[KEY] = min(st.session_state.get(KEY, 0), len(corpus) - 1)
    if len(corpus) == 1:
        return current
    first = max(0, min(current - _MOST_LISTED // 2, len(corpus) - _MOST_LISTED))
    listed = list(range(len(corpus))[first : first + _MOST_LISTED])
    if len(corpus) > _MOST_LISTED:
        query = st.text_input(
            "Find a document",
            key="document-query",
            placeholder=f"Find among {len(corpus):,}: name or number",
            label_visibility="collapsed",
            width=250,
            on_change=_go_to_first_match,
            args=(corpus,),
        )
        if query:
            listed = sorted({current, *_matches(corpus, query)})
            if not _matches(corpus, query):
                st.caption("No document matches.", width="content")
    st.session_state["document-choice"] = current
    st.selectbox(
        "Document",
        listed,
        format_func=lambda index: _label(corpus, index),
        key="document-choice",
        label_visibility="collapsed",
        width=280,
        on_change=lambda: st.session_state.update({KEY: st.session_state["document-choice"]}),
    )
    return current


def _label(corpus: rtm.Corpus, index: int) -> str:
    document = corpus.documents[index]
    is_dated = document.date and document.date not in document.id
    return f"{index + 1}. {document.id}" + (f" ({document.date})" if is_dated else "")


@remembered
def _matches(corpus: rtm.Corpus, query: str) -> list[int]:
    """The document with that number, then those whose name or date holds the query."""
    query = query.strip().casefold()
    is_number = query.isdecimal() and len(query) < 10 and 1 <= int(query) <= len(corpus)
    named = (
        index
        for index, document in enumerate(corpus.documents)
        if query in document.id.casefold() or query in (document.date or "")
    )
    return ([int(query) - 1] if is_number else []) + list(islice(named, _MOST_LISTED))


def _go_to_first_match(corpus: rtm.Corpus) -> None:
    query = st.session_state["document-query"]
    if query.strip() and (found := _matches(corpus, query)):
        st.session_state[KEY] = found[0]
