"""What surrounds every page: the style, shared links, the job bar and the saved place."""

from contextlib import nullcontext, suppress
from functools import cache

import streamlit as st

from rtm.errors import InputError
from rtm.meaning.use import using
from rtm_explorer.kit import (
    browser_tab,
    callbacks,
    charts,
    forms,
    job_bar,
    literal,
    place,
    recovery,
    session,
    sharing,
)
from rtm_explorer.kit.hosting import service
from rtm_explorer.pipeline.meaning import viewing
from rtm_explorer.server.scripts import KIT_FOLDER


def show(page: st.Page) -> None:
    # The browser keeps the icon, and would load it again each time that it was sent.
    icon = None if st.session_state.get("_arrived") else str(KIT_FOLDER / "icon.svg")
    st.set_page_config(f"{page.title} · RTM Explorer", icon, "wide")
    st.html(_style())
    with service().warmup.drawing_page():
        _draw(page)


def _draw(page: st.Page) -> None:
    # Always one container, so that a job's coming and going does not rebuild the views below.
    with st.container(key="rtm-top"):
        recovery.show()
        forms.keep_entries()
        callbacks.finish()
        _arrive()
        job_bar.show()
        if session.active_jobs() or session.project():  # A first visit need not wait for it.
            charts.load_plotly()
    project = session.project()
    if project:
        place.save(project)
    allowed = service().meaning_models(session.workspace().owner)
    with using(download=False, allowed=allowed), viewing(project) if project else nullcontext():
        page.run()
    if project:
        place.save(project)


def _arrive() -> None:
    if not st.session_state.get("_arrived"):
        st.session_state["_arrived"] = True
        with suppress(InputError):  # A full disk still lets people read their work.
            session.workspace().note_visit()
    has_link = sharing.PARAMETER in st.query_params
    sharing.follow_link()
    browser_tab.keep_project(may_ask=not has_link)
    if session.workspace().quota and session.project() is None:
        literal.caption(sharing.TERMS)


@cache
def _style() -> str:
    sheets = ((KIT_FOLDER / name).read_text("utf-8") for name in ("app.css", "shell.css"))
    return f"<style>{''.join(sheets)}</style>"
