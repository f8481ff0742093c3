"""Where the user is on the Changes page, and the moves in its views that store nothing."""

from typing import Any

import streamlit as st
from pydantic import NonNegativeInt

from rtm.corpus import Corpus
from rtm_explorer import models
from rtm_explorer.annotations.anchors import finder_of, tokens_at
from rtm_explorer.kit import document_picker, place

VIEW, METHOD, FOCUS, TRUTH = (f"at_changes_{x}" for x in ("view", "method", "focus", "truth"))
_SHOWN, _IS_REVEALED = "at_changes_shown", "at_changes_is_revealed"


def arrive(document_id: str, is_guessing: bool) -> None:
    """What was revealed of one document does not carry over to the next, or to a new round."""
    if place.get(_SHOWN, tuple[str, bool]) != (document_id, is_guessing):
        hide()
        st.session_state[_SHOWN] = [document_id, is_guessing]


def hide() -> None:
    st.session_state.update({TRUTH: None, _IS_REVEALED: False})


def is_revealed() -> bool:
    return bool(place.get(_IS_REVEALED, bool))


def model_name() -> str:
    return place.current("at_model", models.TOPIC_MODELS)


def focus(corpus: Corpus, document: int) -> int:
    """The token of this document that the user has gone to, or else its first."""
    digest, offset = place.get(FOCUS, tuple[str, NonNegativeInt], ("", 0))
    offset = offset if digest == finder_of(corpus).digest(document) else 0
    return min(int(tokens_at(corpus, document, [offset])[0]), corpus.tokens_of(document).stop - 1)


def open_at(corpus: Corpus, token: int) -> None:
    """Make the page show this token, in the project's own segments."""
    token = min(token, corpus.n_tokens - 1)
    st.session_state.update(
        {document_picker.KEY: corpus.document_of(token), VIEW: "one", METHOD: None}
    )
    _go_to(corpus, token)


def receive(corpus: Corpus, document: int, event: dict[str, Any]) -> None:
    match event["action"]:
        case "go":
            tokens = corpus.tokens_of(document)
            _go_to(corpus, min(tokens.start + max(event["token"], 0), tokens.stop - 1))
        case "score":
            st.session_state[TRUTH] = event["against"]
        case "reveal":
            against = "joins" if corpus.documents[document].joins else "guess"
            st.session_state.update({TRUTH: against, _IS_REVEALED: True})
        case "hide":
            hide()
        case "method":
            st.session_state[METHOD] = event["name"]


def _go_to(corpus: Corpus, token: int) -> None:
    digest = finder_of(corpus).digest(corpus.document_of(token))
    st.session_state[FOCUS] = [digest, int(corpus.token_start[token])]
