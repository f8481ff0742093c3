"""What surrounds every page: the style, shared links, the job bar and the saved place."""

from contextlib import suppress
from functools import cache

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from rtm.errors import InputError
from rtm_explorer.ui import job_bar, literal, place, session
from rtm_explorer.ui.hosting import BROWSER_FOLDER

LINK_PARAMETER = "copy"


def show(page: StreamlitPage) -> None:
    st.set_page_config(f"{page.title} · RTM Explorer", str(BROWSER_FOLDER / "icon.svg"), "wide")
    st.html(_style())
    # Always one container, so that a job's coming and going does not rebuild the views below.
    with st.container(key="rtm-top"):
        _arrive()
        job_bar.show()
    project = session.project()
    if project:
        place.save(project)
    page.run()
    if project:
        place.save(project)


def _arrive() -> None:
    if not st.session_state.get("_arrived"):
        st.session_state["_arrived"] = True
        with suppress(InputError):  # A full disk still lets people read their work.
            session.workspace().note_visit()
    if LINK_PARAMETER in st.query_params:
        link = st.query_params.pop(LINK_PARAMETER)
        try:
            session.switch_to(session.workspace().follow_link(link))
        except InputError as error:
            literal.notice(str(error), "error")


@cache
def _style() -> str:
    return f"<style>{(BROWSER_FOLDER / 'app.css').read_text('utf-8')}</style>"
