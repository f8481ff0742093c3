"""One browser tab's view of the workspace: its project, and the work that it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.kit import place
from rtm_explorer.kit.hosting import service
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.step import Step
from rtm_explorer.server.gate import OWNER_HEADER
from rtm_explorer.server.jobs import Job
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import LOCAL_OWNER, Workspace

if TYPE_CHECKING:
    from rtm.reading import File

_QUICK_SECONDS = 0.25
"""A job that ends this soon shows its result with no progress bar in between."""


def workspace() -> Workspace:
    if not service().options.classroom:
        return service().workspace(LOCAL_OWNER)
    owner = st.context.headers.get(OWNER_HEADER)
    if owner is None:
        raise InputError("This classroom cannot tell who you are. Allow cookies, and reload.")
    return service().workspace(owner)


def project() -> Project | None:
    """This tab's project: the one it has just started, else its last, else the owner's latest."""
    own = workspace()
    found = own.project(st.session_state.get("_starting", ""))
    if found:
        del st.session_state["_starting"]
    found = found or own.project(st.session_state.get("_project", ""))
    found = found or next(iter(own.projects()), None)
    if found and found.id != st.session_state.get("_project"):
        st.session_state["_project"] = found.id
        place.enter(found)
    return found


def project_id() -> str:
    """That of the project which this tab last showed, or nothing before there is one."""
    return str(st.session_state.get("_project", ""))


def analysis() -> Analysis | None:
    current = project()
    return Analysis(current) if current else None


def switch_to(other: Project) -> None:
    other.open()
    st.session_state["_starting"] = other.id


def start(name: str, text: str | Sequence[File], changes: Changes | None = None) -> None:
    """Analyse a sample (by its key) or files as a new project. The tab moves to it once read."""
    draft = workspace().create(name)
    try:
        job = service().submit(draft, partial(requests.start, draft, text, changes or {}))
    except InputError:
        draft.delete()
        raise
    st.session_state["_starting"] = draft.id
    job.finished.wait(_QUICK_SECONDS)


def apply(current: Analysis, targets: Sequence[Step[Any]], changes: Changes | None = None) -> None:
    """Compute `targets` in a job. The project adopts `changes` once that has worked."""
    work = partial(requests.apply, current.project, changes or {}, targets)
    service().submit(current.project, work).finished.wait(_QUICK_SECONDS)


def active_jobs() -> list[Job]:
    return service().jobs.active(workspace().owner)


def is_busy(current: Analysis) -> bool:
    return any(job.project_id == current.project.id for job in active_jobs())
