"""One browser tab's view of the workspace: its project, and the work that it asks for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.kit import place
from rtm_explorer.kit.hosting import service
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.pipeline.step import Step
from rtm_explorer.server.gate import OWNER_HEADER
from rtm_explorer.server.jobs import Job
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.workspace import Workspace

if TYPE_CHECKING:
    from rtm.executors import Executor
    from rtm.reading import File

_QUICK_SECONDS = 0.25
"""A job that ends this soon shows its result with no progress bar in between."""


@dataclass
class _Tab:
    """One object, so that Streamlit cannot interrupt a change to it halfway."""

    shown: str = ""
    wanted: str | None = None
    """The project to move to once it is listed. None until this tab has asked for any."""


def workspace() -> Workspace:
    if not service().options.classroom:
        return service().workspace(LOCAL_OWNER)
    return service().workspace(st.context.headers.get(OWNER_HEADER, ""))


def project() -> Project | None:
    """This tab's project: the one it has just started, else its last, else the owner's latest."""
    own, tab = workspace(), _tab()
    wanted = own.project(tab.wanted or "")
    found = wanted or own.project(tab.shown) or next(iter(own.projects()), None)
    if found and found.id != tab.shown:
        place.enter(found)
        tab.shown = found.id
    if wanted:
        tab.wanted = ""
    return found


def project_id() -> str:
    """That of the project which this tab last showed, or nothing before there is one."""
    return _tab().shown


def is_undecided() -> bool:
    """Whether this is a new session, which might have had any of several projects open."""
    return _tab() == _Tab() and len(workspace().projects()) > 1


def resume(project_id: str) -> None:
    """Go back to the project that this tab had open, if it is still the owner's."""
    _tab().wanted = project_id


def analysis() -> Analysis | None:
    current = project()
    return Analysis(current) if current else None


def switch_to(other: Project) -> None:
    with suppress(InputError):  # It only orders the list, and a full disk must not stop readers.
        other.open()
    _tab().wanted = other.id


def start(name: str, text: str | Sequence[File], changes: Changes | None = None) -> None:
    """Analyse a sample (by its key) or files as a new project. The tab moves to it once read."""
    tab = _tab()
    if any(job.project_id == tab.wanted for job in active_jobs()):
        raise InputError("The text before this one is still being read. Wait, or cancel it.")
    draft = workspace().create(name)
    try:
        job = service().submit(draft, partial(requests.start, draft, text, changes or {}))
    except InputError:
        draft.delete()
        raise
    tab.wanted = draft.id
    job.finished.wait(_QUICK_SECONDS)


def apply(
    current: Analysis,
    targets: Sequence[Step[Any]],
    changes: Changes | None = None,
    afresh: Sequence[Step[Any]] = (),
) -> None:
    """Compute `targets` in a job. The project adopts `changes` once that has worked."""
    submit(current, partial(requests.apply, current.project, changes or {}, targets, afresh=afresh))


def submit(current: Analysis, work: Callable[[Executor, Report], None]) -> None:
    """Run one of `requests` in a job."""
    service().submit(current.project, work).finished.wait(_QUICK_SECONDS)


def apply_if_new(
    current: Analysis,
    targets: Sequence[Step[Any]],
    changes: Changes,
    afresh: Sequence[Step[Any]] = (),
) -> str | None:
    """`apply` as a form's action: it returns a remark if there is nothing to do."""
    if not is_busy(current) and requests.is_done(current.project, changes, targets, afresh):
        return "These settings are already in use, so there is nothing to do."
    apply(current, targets, changes, afresh)
    return None


def active_jobs() -> list[Job]:
    return service().jobs.active(workspace().owner)


def is_busy(current: Analysis) -> bool:
    return any(job.project_id == current.project.id for job in active_jobs())


def _tab() -> _Tab:
    return st.session_state.setdefault("_tab", _Tab())
