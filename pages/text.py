"""What did you read from my files, and what did you leave out?"""

import streamlit as st

from rtm_explorer.features.text import chooser
from rtm_explorer.kit import frame, place, session
from rtm_explorer.pipeline import steps

frame.header(
    "Text",
    "Choose a text and press **Analyse** to find its phrases, topics and changes of subject. "
    "This page then shows what was read and what was left out.",
)
analysis = session.analysis()
if analysis is None:
    chooser.show()
    st.stop()

# Imported here, as they load numba, for which a first visit need not wait.
from rtm_explorer.features.text import (  # noqa: E402
    documents,
    files,
    preparation,
    reading,
    renaming,
    report,
)

titles = {
    "report": "What was read",
    "documents": "Documents",
    "reading": "Files and columns",
    "preparation": "Preparation",
    "renaming": "Rename",
    "files": "Add or remove",
    "new": "New text",
}
views = {
    "report": report,
    "documents": documents,
    "reading": reading,
    "preparation": preparation,
    "renaming": renaming,
}
if analysis.sample:
    del titles["reading"]
if not renaming.is_offered(analysis):
    del titles["renaming"]
# Not a saved place: a project always opens on its report.
view, tab = place.tabs(titles, f"text-tab-{analysis.project.id}")
with tab:
    if view == "new":
        chooser.show()
    elif view == "files":
        files.show(analysis)
    elif frame.ready(analysis, [steps.READING, steps.CORPUS], "Read the text"):
        views[view].show(analysis)
