"""Keeping a phrase as one word in one click, and undoing that, on any page."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from rtm._core.wording import plural, shortened
from rtm.text.terms import read_terms
from rtm_explorer.kit import callbacks, literal, session
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.executors import Executor
    from rtm_explorer.pipeline.compute import Report

KEEP = "Keep as one word"

_LONGEST_SHOWN = 60


def change(analysis: Analysis, text: str, keep: bool = True) -> None:
    """Add a term or take it away, and analyse again."""
    project, resolved = analysis.project, analysis.corpus.rules.preparation

    def work(executor: Executor, report: Report) -> None:
        # Read only now, as an earlier click may have been waiting too.
        terms = Analysis(project).settings(steps.CORPUS).terms
        read = read_terms([*terms, text], resolved)
        others = [term for term in terms if read[term] != read[text]]
        if keep != (len(others) < len(terms)):
            changes = {steps.CORPUS: {"terms": others + [text] * keep}}
            requests.apply(project, changes, steps.EVERY_MODEL, executor, report)

    session.submit(analysis, work)


def button(analysis: Analysis, text: str, keep: bool) -> None:
    st.button(
        KEEP if keep else "Part its words again",
        key="keep-term" if keep else "part-term",
        icon=":material/link:" if keep else ":material/link_off:",
        help="The models are trained again, and topics keep their names.",
        on_click=callbacks.lasting(partial(change, analysis, text, keep)),
    )


def latest(analysis: Analysis) -> None:
    """The last phrase that was kept, with a button to undo that."""
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if terms := analysis.settings(steps.CORPUS).terms:
            more = f", after {plural(len(terms) - 1, 'other')}" * (len(terms) > 1)
            literal.caption(f"Kept as one word: “{shortened(terms[-1], _LONGEST_SHOWN)}”{more}.")
            st.button(
                "Undo",
                key="undo-term",
                type="tertiary",
                icon=":material/undo:",
                help="Text > Preparation lists them all.",
                on_click=callbacks.lasting(partial(change, analysis, terms[-1], keep=False)),
            )
