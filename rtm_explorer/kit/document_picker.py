"""Choosing a document. The choice carries from page to page."""

from typing import Literal

import streamlit as st

import rtm
from rtm._core.memo import remembered
from rtm._core.wording import first_of, plural
from rtm_explorer.kit import literal, place
from rtm_explorer.kit.short_names import short_names

KEY = "at_document"
_QUERY = "document-query"
_MOST_LISTED = 500
_LONGEST_NAME = 28
_WIDTH = 280


def resolve(corpus: rtm.Corpus, saved: object) -> int:
    """With no usable saved choice, the first document that has a modelled word."""
    if not isinstance(saved, int) or saved < 0:
        return corpus.document_of(int(corpus.content.tokens[0]))
    return min(int(saved), len(corpus) - 1)


def pick_document(corpus: rtm.Corpus) -> int:
    """The chosen document's index. Put it in a horizontal container; one document shows nothing."""
    current = st.session_state[KEY] = resolve(corpus, st.session_state.get(KEY))
    if len(corpus) == 1:
        return current
    first = max(0, min(current - _MOST_LISTED // 2, len(corpus) - _MOST_LISTED))
    listed = range(len(corpus))[first : first + _MOST_LISTED]
    labels = _labels(corpus, tuple(listed))
    with st.container(horizontal=True, gap="xxsmall", width=_WIDTH, key="document-choice"):
        is_whole = len(listed) == len(corpus) and all(
            corpus.documents[index].id in label for index, label in labels.items()
        )
        if not is_whole and (found := _find(corpus, listed)):
            # Names are cut against all that are known, however few of them match.
            labels = _labels(corpus, tuple(sorted({*listed, *found})))
            labels = {index: labels[index] for index in sorted({current, *found})}
        return place.select("Document", list(labels), KEY, labels.__getitem__, "stretch")


def _find(corpus: rtm.Corpus, listed: range) -> list[int]:
    """A search behind a button, so that the picker is no wider than with few documents."""

    def matches() -> list[int]:
        return _matches(corpus, place.get(_QUERY, str, "").strip().casefold())

    def go_to_first_match() -> None:
        if found := matches():
            st.session_state[KEY] = found[0]

    found = matches()
    kind: Literal["primary", "secondary"] = "primary" if found else "secondary"
    with st.popover(":material/search:", type=kind, help="Find a document", key="document-finder"):
        query = place.search_box(
            f"Find a document among {len(corpus):,}",
            _QUERY,
            go_to_first_match,
            placeholder="Name, date or number",
            label_visibility="visible",
        )
        if found:
            cut = first_of(_MOST_LISTED, len(found), "matching document")
            literal.caption(cut or f"The list now holds {plural(len(found), 'match', 'matches')}.")
        elif query.strip():
            literal.caption("No document matches.")
        elif len(listed) < len(corpus):
            literal.caption(f"The list holds documents {listed.start + 1:,} to {listed.stop:,}.")
    return found[:_MOST_LISTED]


@remembered
def _labels(corpus: rtm.Corpus, indices: tuple[int, ...]) -> dict[int, str]:
    documents = [corpus.documents[index] for index in indices]
    names = short_names([document.id for document in documents], _LONGEST_NAME)
    return {
        index: (name if name == str(index + 1) else f"{index + 1}. {name}")
        + (f" ({document.date})" if document.date and document.date not in document.id else "")
        for index, document, name in zip(indices, documents, names, strict=True)
    }


@remembered
def _matches(corpus: rtm.Corpus, query: str) -> list[int]:
    """The document with that number, then those whose name or date holds the query."""
    if not query:
        return []
    is_number = query.isdecimal() and len(query) < 10 and 1 <= int(query) <= len(corpus)
    named = (
        index
        for index, document in enumerate(corpus.documents)
        if query in document.id.casefold() or query in (document.date or "")
    )
    return list(dict.fromkeys([int(query) - 1, *named] if is_number else named))
