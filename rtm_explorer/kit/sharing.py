"""A classroom's links, each of which opens a copy of a project at one page and position."""

from datetime import datetime
from urllib.parse import urljoin, urlsplit

import streamlit as st

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer.kit import literal, place, session
from rtm_explorer.kit.hosting import service
from rtm_explorer.server.gate import VISITOR_HEADER
from rtm_explorer.server.network import is_loopback, own_address
from rtm_explorer.server.service import VISITOR_BYTES, VISITOR_DAYS
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

PARAMETER = "copy"
TERMS = (
    f"Your work is kept on this server for at least {VISITOR_DAYS} days after your last visit, up "
    f"to {VISITOR_BYTES // 10**6} MB. Only this browser finds it again, by a cookie. If it clears "
    "its cookies, as a private window does, download your project before you leave."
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
            "open at this page and position. Your links are listed on the Project page."
        )
        if st.button("Make a link", type="primary"):
            place.save(project)
            page = urlsplit(st.context.url or "").path.rpartition("/")[2]
            session.workspace().share(project, page)
        workspace, own = session.workspace(), project.link_ids()
        for latest in [link for link in workspace.projects("shared") if link.id in own][:1]:
            literal.caption(f"Your latest link, made on {when(latest)}:")
            _show_address(workspace, latest)


def offer_visitors_work(workspace: Workspace) -> None:
    """To a host whose browser was a visitor's before it entered the key."""
    visitor = st.context.headers.get(VISITOR_HEADER)
    if not visitor or visitor == workspace.owner:
        return
    earlier = service().workspace(visitor)
    if projects := earlier.projects():
        made = plural(len(projects), "project")
        literal.notice(f"This browser has {made} from when it was a visitor to the class.")
        st.button("Move them to my projects", on_click=workspace.take_over, args=[earlier])


def link_list(workspace: Workspace) -> None:
    links = workspace.projects("shared")
    if links:
        st.subheader("Your links", anchor=False)
    for link in links:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.caption(f"{link.name}, as it was on {when(link)}")
            _show_address(workspace, link)
            st.button("Withdraw", f"withdraw-{link.id}", on_click=link.delete)


def when(project: Project) -> str:
    return f"{datetime.fromtimestamp(project.opened):%d %b %Y, %H:%M}"


def _show_address(workspace: Workspace, link: Project) -> None:
    page = urlsplit(urljoin(st.context.url or "", f"./{workspace.page_of(link)}"))
    # A lecturer may well be at localhost, which means nothing on a student's machine.
    if is_loopback(page.hostname or "") and service().options.beyond_loopback:
        page = page._replace(netloc=f"{own_address()}:{page.port or 80}")
    st.code(page._replace(query=f"{PARAMETER}={link.id}").geturl(), None, wrap_lines=True)
