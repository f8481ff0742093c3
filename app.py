"""Navigation. Start with `rtm-explorer`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.routing import Route

from rtm_explorer.features import edits
from rtm_explorer.kit import component, hosting, shell
from rtm_explorer.server.edits import Receiver
from rtm_explorer.server.handover import hand_over

PAGES = ("Text", "Grammar", "Train", "Topics", "Trees", "Particles", "Changes", "Project")


def main() -> None:
    pages = [st.Page(f"pages/{title.lower()}.py", title=title) for title in PAGES]
    component.outbox_status()
    shell.show(st.navigation(pages, position="top"))


# Given a script instead of a function, Streamlit lets a deep link into pages/ skip this file.
arguments = hosting.app_arguments()
arguments["routes"] += [
    Route("/downloads/{secret}", hand_over),
    Route("/edits", Receiver(hosting.service, edits.apply).receive, methods=["POST"]),
]
app = st.App(main, **arguments)
