"""Telling the user that the workspace was repaired, and what is left for them to do."""

import streamlit as st

from rtm_explorer.kit import downloads, literal, session
from rtm_explorer.storage import unclaimed
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.workspace import Workspace

_TO_A_VISITOR = (
    "This server's list of projects was lost, and not all could be restored. Uploaded files have "
    "been kept. If your work is missing, tell whoever runs the server, whose terminal says more."
)


def show() -> None:
    """On every page, until it is dismissed."""
    workspace = session.workspace()
    if not workspace.repairs:
        return
    if workspace.owner != LOCAL_OWNER:
        if not workspace.projects() and unclaimed.files(workspace):
            literal.notice(_TO_A_VISITOR, "warning")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.notice(" ".join(workspace.repairs), "warning")
        uploads_button(workspace, "recover-uploads")
        st.button("Dismiss", "dismiss-repairs", on_click=workspace.repairs.clear)


def uploads_button(workspace: Workspace, key: str) -> None:
    if unclaimed.uploads(workspace):
        downloads.button(
            "Download the uploads",
            "uploads.zip",
            lambda: unclaimed.uploads_as_zip(workspace),
            key,
            help="Their names are lost. Give a table that ends in .txt the ending .csv again.",
        )
