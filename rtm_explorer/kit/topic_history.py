"""What the user has done to a model's topics, with the way back. Topics and Train both show it."""

from functools import partial

import streamlit as st

from rtm_explorer.kit import callbacks, literal, session
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage.history import STEPS_KEPT, Visit


def show(named: NamedModel) -> None:
    """The latest step, the list of all, and what training had to say of the keywords."""
    if listed := named.analysis.history(steps.TRAINING[named.model_name]).steps:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.caption(listed[-1].done)
            _undo_button(named, listed[-1], "Undo", "latest")
            with st.popover("All steps", key=f"steps-{named.model_name}"):
                _list(named, listed)
    for note in named.model.notes_:
        literal.notice(note, "warning")


def _list(named: NamedModel, listed: list[Visit]) -> None:
    if len(listed) == STEPS_KEPT:
        literal.caption("Any earlier steps can no longer be undone. The methods list them all.")
    for number, visit in enumerate(listed, 1):
        with st.container(horizontal=True, vertical_alignment="center", width=560):
            literal.caption(f"{number}. {visit.done}")
            label = "Undo this" if visit is listed[-1] else "Undo from here"
            _undo_button(named, visit, label, "listed")


def _undo_button(named: NamedModel, visit: Visit, label: str, where: str) -> None:
    """Its key names the visit, so that a double click cannot undo two."""
    work = partial(requests.undo, named.analysis.project, named.model_name, visit.id)
    st.button(
        label,
        key=f"undo-{where}-{visit.id}",
        icon=":material/undo:",
        on_click=callbacks.lasting(partial(session.submit, named.analysis, work)),
    )
