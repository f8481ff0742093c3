"""What did you read from my files, and what did you leave out?"""

import streamlit as st

from rtm_explorer.features.text import chooser
from rtm_explorer.kit import frame, session
from rtm_explorer.pipeline import steps

frame.header(
    "Text",
    "Choose a text and press **Analyse** to find its phrases, topics and changes of subject. "
    "This page then shows what was read and what was left out.",
)
analysis = session.analysis()
if analysis is None:
    chooser.show(None)
    st.stop()

# Imported here, as they load numba, for which a first visit need not wait.
from rtm_explorer.features.text import documents, preparation, reading, report  # noqa: E402

views = {
    "What was read": report.show,
    "Documents": documents.show,
    "Files and columns": reading.show,
    "Preparation": preparation.show,
}
if analysis.sample:
    del views["Files and columns"]
*tabs, new_text = st.tabs(
    [*views, "New text"], key=f"text-tab-{analysis.project.id}", on_change="rerun"
)
for tab, show in zip(tabs, views.values(), strict=True):
    with tab:
        if tab.open and frame.ready(analysis, [steps.READING, steps.CORPUS], "Read the text"):
            show(analysis)
with new_text:
    if new_text.open:
        chooser.show(analysis.project.id)
