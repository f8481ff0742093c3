"""The row that starts each section's work."""

import streamlit as st

from rtm_explorer.kit import forms, session
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Result, Step


def result_of(analysis: Analysis, step: Step[Result], button: str) -> Result | None:
    """Show a step's settings and its one button, and return its result if there is one."""
    is_busy, result = session.is_busy(analysis), analysis.get(step)
    with (
        forms.SettingsForm(step.name, analysis.settings(step)) as form,
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        with st.container(width="content"):
            form.fields()
        form.button(
            button,
            lambda settings: session.apply_if_new(analysis, [step], {step: settings}),
            type="primary" if result is None and not is_busy else "secondary",
        )
    return result
