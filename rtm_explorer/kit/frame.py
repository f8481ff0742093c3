"""How every page opens: two plain sentences, and then a real result or one button that makes it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from rtm_explorer.kit import callbacks, guessing, literal, session, sharing, tour
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Step
from sample_corpora import CATALOGUE

_FIRST_SAMPLE = next(iter(CATALOGUE))


def header(title: str, intro: str, formula: str | None = None, can_guess: bool = False) -> None:
    """`intro` and `formula` are Markdown, so they must hold no user's text."""
    with st.container(horizontal=True, vertical_alignment="center", key="rtm-header"):
        st.title(title, anchor=False, width="content")
        if tour.is_at(title):
            tour.guide(title)
            return
        st.markdown(intro, width="stretch")
        if can_guess and session.project():
            guessing.switch()
        if formula:
            with st.popover("Formula"):
                st.markdown(formula)
        sharing.share_button()
        tour.start_button()


def open_page(
    title: str,
    intro: str,
    formula: str | None = None,
    needs: Sequence[Step[Any]] = (),
    can_guess: bool = False,
) -> Analysis:
    """The current analysis, with `needs` computed. Until there is one, the page ends here."""
    header(title, intro, formula, can_guess)
    analysis = session.analysis()
    if analysis is None:
        _offer_sample()
        st.stop()
    if not ready(analysis, needs, "Run the analysis"):
        st.stop()
    return analysis


def ready(analysis: Analysis, needs: Sequence[Step[Any]], button: str) -> bool:
    """Whether these results exist. If not, shows one button that computes them."""
    # Asked first, or a job that ends in between would look like one that never ran.
    is_busy = session.is_busy(analysis)
    if all(analysis.has(step) for step in needs):
        return True
    if is_busy:
        literal.notice("Work is under way. You can use the other pages meanwhile.")
    else:
        run = callbacks.lasting(partial(session.apply, analysis, needs))
        st.button(button, type="primary", on_click=run)
    return False


def _offer_sample() -> None:
    if session.active_jobs():
        return
    literal.notice("There is no text yet. Bring your own on the Text page, or try this one.")
    title = CATALOGUE[_FIRST_SAMPLE].title
    start = callbacks.lasting(partial(session.start, title, _FIRST_SAMPLE))
    st.button(f"Analyse the {title}", "press-first-sample", type="primary", on_click=start)
