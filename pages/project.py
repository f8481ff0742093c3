"""How do I keep, export and cite this?"""

import streamlit as st

from rtm_explorer.exports.lesson_section import lesson_section
from rtm_explorer.exports.section import export_section
from rtm_explorer.features.project import projects
from rtm_explorer.kit import frame, session, sharing

frame.header(
    "Project",
    "Your texts, settings, models and notes are saved as they change. "
    "Here you can take results out, cite them, and move between projects.",
)
analysis = session.analysis()
workspace = session.workspace()

projects.project_list(workspace, analysis.project if analysis else None)
sharing.offer_visitors_work(workspace)
projects.file_opener(workspace)
if analysis:
    projects.left_behind(analysis)
projects.unclaimed_files(workspace)
sharing.link_list(workspace)
if analysis:
    st.divider()
    export_section(analysis)
    lesson_section(analysis)
