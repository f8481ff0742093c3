"""The row that starts each section's work."""

from typing import Any

import streamlit as st

from rtm_explorer.kit import session
from rtm_explorer.kit.forms import settings_form
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Result, Step


def result_of(analysis: Analysis, step: Step[Result], button: str) -> Result | None:
    """Show a step's settings and its one button, and return its result if there is one."""
    is_busy, result = session.is_busy(analysis), analysis.get(step)
    current: Any = analysis.settings(step)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="content"):
            edited = settings_form(current, step.name)
        is_due = result is None or edited != current
        pressed = st.button(
            button,
            key=f"{step.name}-run",
            type="primary" if is_due and not is_busy else "secondary",
            disabled=edited is None,
        )
    if pressed and edited is not None:
        if is_due:
            session.apply(analysis, [step], {step: edited})
            st.rerun()
        st.toast("These settings always give this same result.")
    return result
