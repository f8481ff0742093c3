"""A classroom's links, each of which opens a copy of a project at one page and position."""

from datetime import datetime
from urllib.parse import urlsplit

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.kit import literal, place, session
from rtm_explorer.kit.hosting import service
from rtm_explorer.server.gate import is_loopback
from rtm_explorer.server.network import own_address
from rtm_explorer.server.service import VISITOR_BYTES, VISITOR_DAYS
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

PARAMETER = "copy"
TERMS = (
    f"Your work is kept on this server, for this browser alone, until {VISITOR_DAYS} days after "
    f"your last visit, up to {VISITOR_BYTES // 10**6} MB. Download a project to keep it longer."
)


def follow_link() -> None:
    """If the address holds a link, open this visitor's copy and take the link off the address."""
    if PARAMETER in st.query_params:
        try:
            session.switch_to(session.workspace().follow_link(st.query_params.pop(PARAMETER)))
        except InputError as error:
            literal.notice(str(error), "error")


def share_button() -> None:
    project = session.project() if service().options.classroom else None
    if project is None:
        return
    with st.popover("Share"):
        st.caption(
            "Anyone with the link gets their own copy of this project, texts and notes included, "
            "open at this page and position."
        )
        if st.button("Make a link", type="primary"):
            st.code(_make_link(project), None)


def link_list(workspace: Workspace) -> None:
    links = workspace.projects("shared")
    if links:
        st.subheader("Your links", anchor=False)
    for link in links:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.caption(f"{link.name}, {datetime.fromtimestamp(link.opened):%d %b %Y, %H:%M}")
            st.button("Withdraw", f"withdraw-{link.id}", on_click=link.delete)


def _make_link(project: Project) -> str:
    place.save(project)
    frozen = project.workspace.copy(project, "shared")
    page = urlsplit(st.context.url or "")
    # A lecturer may well be at localhost, which means nothing on a student's machine.
    if is_loopback(page.hostname or "") and not is_loopback(st.get_option("server.address")):
        page = page._replace(netloc=f"{own_address()}:{page.port or 80}")
    return page._replace(query=f"{PARAMETER}={frozen.id}").geturl()
