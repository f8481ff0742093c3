"""Defining topics by keywords, and starting afresh."""

from functools import partial
from typing import Any

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.features.topics.steering import AS_IN_PAPER
from rtm_explorer.kit import callbacks, forms, literal, session
from rtm_explorer.pipeline import keyword_lists, steps
from rtm_explorer.pipeline.named_model import NamedModel

_EXAMPLE = "Health: doctor, clinic, nurs*\nMoney: pay, rent, bills"


def popover(named: NamedModel) -> None:
    with st.popover("Keywords", key="topics-keywords", help="Define topics by words of your own."):
        if named.model.settings.as_in_paper:
            literal.caption(AS_IN_PAPER)
        else:
            _form(named)


def _form(named: NamedModel) -> None:
    analysis, step = named.analysis, steps.TRAINING[named.model_name]
    settings, file_key = analysis.settings(step), f"keywords-file-{analysis.project.id}"

    def train(entered: Any, afresh: bool = False) -> str | None:
        change = {"n_topics": entered.n_topics, "keywords": entered.keywords}
        return session.apply_if_new(analysis, [step], {step: change}, [step] * afresh)

    def take_file() -> None:
        if upload := st.session_state[file_key]:
            try:
                found = keyword_lists.read(upload.name, upload.getvalue())
                form.fill("keywords", keyword_lists.written(found))
            except InputError as error:
                form.say(str(error), "error")

    with st.container(width=480), forms.SettingsForm(f"keywords-{step.name}", settings) as form:
        form.text(
            "keywords",
            "A topic a line: its name, a colon and its keywords",
            settings.keywords,
            keyword_lists.written,
            keyword_lists.parsed,
            lines=True,
            placeholder=_EXAMPLE,
        )
        st.file_uploader(
            "Or take them from a text or CSV file",
            key=file_key,
            on_change=callbacks.lasting(take_file),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            form.field("n_topics", width=100, help="In all. Those with no keywords are found.")
            form.button("Use these keywords", train, help="Your other topics go on as they are.")
            form.button(
                "Start afresh",
                partial(train, afresh=True),
                "afresh",
                type="secondary",
                help="Find all topics anew, around these keywords. You can undo it.",
            )
