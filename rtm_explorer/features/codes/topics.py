"""Between topics and codes: a topic becomes a code, and a code guides a topic."""

from __future__ import annotations

from typing import Any

import streamlit as st

from rtm.errors import InputError
from rtm.explore.neighbours import words_of_part
from rtm.reading import read_word_list
from rtm_explorer import models
from rtm_explorer.features.codes import place
from rtm_explorer.kit import forms, literal, session, topic_codes
from rtm_explorer.kit.place import current, select
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.named_model import NamedModel

_GUIDING_WORDS = 8


def make_codes(page: place.Page) -> None:
    """Put it in a horizontal container."""
    with st.popover("From a topic", key="code-from-topic", help="Make a code of a topic."):
        if not (named := _model(page)):
            return
        if not named.shown:
            literal.caption("Every topic is hidden.")
            return
        labels = named.labels
        topic = select("Topic", sorted(named.shown), "at_codes_topic", labels.__getitem__, 340)
        topic_codes.button(named, topic)


def guide(page: place.Page, code: int) -> None:
    """Put it in a horizontal container."""
    book, corpus = page.text.codebook, page.text.corpus
    help = "Have the topic model form a topic around this code's words."
    with st.popover("Guide a topic", key="guide-topic", help=help, on_change="rerun") as box:
        if not (box.open and (named := _model(page))):
            return
        analysis, step = page.analysis, steps.TRAINING[named.model_name]
        name, title = book.labels[code], models.TOPIC_MODEL_TITLES[named.model_name]
        found = words_of_part(corpus, page.text.cover([code]).is_covered(corpus), _GUIDING_WORDS)

        def train(values: dict[str, Any]) -> str | None:
            if not (words := tuple(read_word_list(values["words"]))):
                raise InputError("Give at least one word.")
            settings = analysis.settings(step)
            keywords = tuple((dict(settings.keywords) | {name: words}).items())
            change: dict[str, Any] = {"keywords": keywords}
            if len(keywords) >= named.model.n_topics_:
                change["n_topics"] = len(keywords) + 1
            done = session.apply_if_new(analysis, [step], {step: change})
            return (
                done or f"The topic “{name}” is among the first on the Topics page, once trained."
            )

        with st.container(width=380), forms.Form(f"guide-{book.ids[code]}") as form:
            usual = ", ".join(found["word"]) or ", ".join(book.codes[code].keywords)
            form.text("words", "The words that set this code's passages apart", usual, lines=True)
            form.button(f"Retrain {title} with this topic", train)
            literal.caption("Your other topics go on, and the Topics page can undo it.")


def _model(page: place.Page) -> NamedModel | None:
    """The one that the Topics page shows, or else any that is trained."""
    trained = [name for name in models.TOPIC_MODELS if page.analysis.has(steps.TRAINING[name])]
    if not trained:
        literal.caption("There are no topics yet. The Train page finds them.")
        return None
    return NamedModel(page.analysis, current("at_model", trained))
