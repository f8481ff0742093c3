"""The Train page's player, in which topics form on a small text."""

import streamlit as st
from pydantic import NonNegativeInt

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer.features.train import small_text, watch_payload
from rtm_explorer.features.train.small_text import SmallText
from rtm_explorer.kit import callbacks, downloads, frame, literal, place
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_SHOWN = {"rtm": "RTM", "lda": "LDA", "pass": "One pass of RTM"}
_SEED, _TOPICS = "at_watch_seed", "at_watch_topics"
_COUNTS = range(2, 9)


def watch_section(analysis: Analysis) -> None:
    is_small = analysis.corpus.n_tokens <= small_text.MOST_WORDS
    if not frame.ready(analysis, [steps.GRAMMAR if is_small else steps.RTM], "Get ready"):
        return
    if is_small:
        text = SmallText(analysis[steps.GRAMMAR], "your text")
    else:
        text = small_text.of_model(analysis[steps.RTM])
    seed = place.get(_SEED, NonNegativeInt, 0)
    st.session_state.setdefault(_TOPICS, watch_payload.TOPICS)
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        shown = place.segmented("Watch", _SHOWN, "at_watch")
        n_topics = place.select("Topics", _COUNTS, _TOPICS, lambda n: plural(n, "topic"), 120)
        st.button("Another start", on_click=callbacks.lasting(_next_seed))
    try:
        if shown == "pass":
            view = watch_payload.one_pass(text, n_topics, seed)
        else:
            view = watch_payload.forming(text, _SHOWN[shown], n_topics, seed)
    except InputError as error:
        literal.notice(str(error))
        return
    with controls:
        downloads.view("training", lambda: view)
    browser_view(view.view, view.data, "train-watch")
    literal.caption(" ".join([f"{view.title}.", *view.notes]))


def _next_seed() -> None:
    st.session_state[_SEED] = place.get(_SEED, NonNegativeInt, 0) + 1
