"""The Project page's download of a lesson."""

from functools import partial

import streamlit as st

from rtm_explorer.exports import lesson
from rtm_explorer.kit import downloads, frame, literal
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage import sheets


def lesson_section(analysis: Analysis) -> None:
    if not analysis.has(steps.CORPUS):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Lesson", anchor=False, width="content")
        document = pick_document(analysis.corpus)
        if frame.ready(analysis, lesson.needs(), "Prepare the lesson"):
            name = sheets.file_name(f"{analysis.project.name[:40]} lesson", "zip")
            make = partial(lesson.lesson, analysis, [document])
            downloads.button("Offline lesson", name, make, "download-lesson")
    literal.caption(
        "Re-Pair, training, the trees, the particle filter and the changes of this document, as "
        "web pages with an index. Students unzip it and open index.html, with nothing to install. "
        "It quotes no other document, and holds none of your notes."
    )
