"""Each browser tab stays on its own project, with nothing in its address.

A reload and a restart of the server both begin an empty session. After a reload the tab's
`sessionStorage` knows the project, and is asked. After a restart a hidden field brings it along
with the first click, so that the click and what was typed are not lost to a question.
"""

import streamlit as st

from rtm_explorer.kit import session
from rtm_explorer.kit.component import browser_view

_FIELD = "rtm-tab-project"


def keep_project(may_ask: bool) -> None:
    """Tell the browser which project is open. If the browser must be asked, the page ends here."""
    with st.container(key="rtm-tab"):
        in_doubt = may_ask and session.is_undecided()
        if not in_doubt:
            st.session_state[_FIELD] = _open_project()
        carried = st.text_input("Open project", key=_FIELD)
        if in_doubt and carried:
            session.resume(carried)
        must_ask = in_doubt and not carried
        data = {"project": None if must_ask else _open_project()}
        browser_view("kit/tab", data, "rtm-tab-storage", _on_answer)
    if must_ask:
        st.stop()


def _open_project() -> str:
    project = session.project()
    return project.id if project else ""


def _on_answer(project_id: object) -> None:
    session.resume(str(project_id))
