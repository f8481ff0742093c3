"""Two texts end to end: a change of subject whose place is known."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from filters.segmentation.places import find_places
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before
from rtm_explorer.features.changes import document
from rtm_explorer.features.changes.joining import joined
from rtm_explorer.kit import literal
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

_TEXTS = "at_changes_texts"
_MOST_CHARACTERS = 200_000
_EXCERPT_TOKENS = 300


def show(analysis: Analysis, controls: "DeltaGenerator") -> None:
    texts = st.session_state.get(_TEXTS)
    if texts is None:
        _ask(analysis.corpus)
        return
    controls.button("Change the texts", on_click=_reopen)
    document.show(analysis, _encoded(analysis.corpus, *texts), 0, controls)


def _ask(corpus: Corpus) -> None:
    offered = st.session_state.get("_changes_last_texts") or (
        _excerpt(corpus, 0),
        _excerpt(corpus, len(corpus) - 1) if len(corpus) > 1 else "",
    )
    with st.form("changes-join", border=False):
        st.caption(
            "Paste two texts on different subjects, and see which methods find the join. "
            "They are prepared like this project's text, so use its language."
        )
        texts = [
            column.text_area(title, text, height=340)
            for column, title, text in zip(
                st.columns(2), ("First text", "Second text"), offered, strict=True
            )
        ]
        if not st.form_submit_button("Join them", type="primary"):
            return
    if sum(map(len, texts)) > _MOST_CHARACTERS:
        literal.notice(f"Together they may hold at most {_MOST_CHARACTERS:,} characters.", "error")
    elif not all(corpus.encode([text]).n_tokens for text in texts):
        literal.notice("Each of the two texts needs at least one word.", "error")
    else:
        st.session_state[_TEXTS] = texts
        st.rerun()


def _reopen() -> None:
    st.session_state["_changes_last_texts"] = st.session_state[_TEXTS]
    st.session_state[_TEXTS] = None


def _excerpt(corpus: Corpus, index: int) -> str:
    """The first few sentences."""
    text, tokens = corpus.documents[index].text, corpus.tokens_of(index)
    places = find_places(corpus, tokens.start, tokens.stop)
    later = places[np.searchsorted(places, tokens.start + _EXCERPT_TOKENS) :]
    return text[: cut_before(corpus, index, later[0])] if len(later) else text


@remembered
def _encoded(corpus: Corpus, first: str, second: str) -> Corpus:
    return corpus.encode([joined(first, second)])
