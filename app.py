"""Navigation. Start with `rtm-explorer`, or with `streamlit run app.py`."""

import streamlit as st

from rtm_explorer.features import edits
from rtm_explorer.kit import component, hosting, shell

PAGES = ("Text", "Grammar", "Train", "Topics", "Trees", "Particles", "Changes", "Codes", "Project")


def main() -> None:
    pages = [st.Page(f"pages/{title.lower()}.py", title=title) for title in PAGES]
    component.outbox_status()
    shell.show(st.navigation(pages, position="top"))


# Given a script instead of a function, Streamlit lets a deep link into pages/ skip this file.
app = st.App(main, **hosting.app_arguments(edits.apply))
