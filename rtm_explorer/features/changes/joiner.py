"""Two texts end to end: a change of subject whose place is known."""

from contextlib import AbstractContextManager
from functools import partial

import numpy as np
import streamlit as st

from filters.segmentation.places import find_places
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.quoting import cut_before
from rtm_explorer.features.changes import document, events, joining
from rtm_explorer.kit import callbacks, forms, place
from rtm_explorer.pipeline.analysis import Analysis

_TEXTS, _IS_ASKING = place.PREFIX + joining.TEXTS, "at_changes_is_asking"
_TITLES = {"first": "First text", "second": "Second text"}
_MOST_CHARACTERS = 200_000
_EXCERPT_TOKENS = 300


def show(analysis: Analysis, controls: AbstractContextManager[object]) -> None:
    corpus, texts = analysis.corpus, place.get(_TEXTS, tuple[str, str])
    if texts is None or place.get(_IS_ASKING, bool):
        last = _excerpt(corpus, len(corpus) - 1) if len(corpus) > 1 else ""
        _ask(corpus, texts or (_excerpt(corpus, 0), last))
        return
    with controls:
        ask = partial(st.session_state.update, {_IS_ASKING: True})
        st.button("Change the texts", on_click=callbacks.lasting(ask))
    document.show(analysis, joining.joined_corpus(corpus, *texts), 0, controls)


def _ask(corpus: Corpus, offered: tuple[str, str]) -> None:
    st.caption(
        "Paste two texts on different subjects, guess where they join, and see which methods find "
        "it. They are prepared like this project's text, so use its language."
    )
    with forms.Form("changes-join") as form:
        for column, (name, title), text in zip(
            st.columns(2), _TITLES.items(), offered, strict=True
        ):
            with column:
                form.text(name, title, text, lines=True, height=340)
        form.button("Join them", partial(_join, corpus))


def _join(corpus: Corpus, fields: dict[str, str]) -> None:
    texts = [fields[name] for name in _TITLES]
    if (size := sum(map(len, texts))) > _MOST_CHARACTERS:
        raise InputError(
            f"Together they hold {size:,} characters. The most is {_MOST_CHARACTERS:,}."
        )
    if not all(corpus.encode([text]).n_tokens for text in texts):
        raise InputError("Each of the two texts needs at least one word.")
    st.session_state.update({_TEXTS: texts, _IS_ASKING: False})
    events.hide()


def _excerpt(corpus: Corpus, index: int) -> str:
    """The first few sentences."""
    text, tokens = corpus.documents[index].text, corpus.tokens_of(index)
    places = find_places(corpus, tokens.start, tokens.stop)
    later = places[np.searchsorted(places, tokens.start + _EXCERPT_TOKENS) :]
    return text[: cut_before(corpus, index, later[0])] if len(later) else text
