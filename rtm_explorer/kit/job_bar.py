"""Progress, time left and cancel for the work under way, on every page."""

import math

import streamlit as st

from rtm_explorer.kit import literal, session
from rtm_explorer.kit.hosting import service
from rtm_explorer.server.jobs import Job

_POLL_SECONDS = 0.3
_CANCELLED = "The run was cancelled before it finished. Your earlier results are as they were."
_TOO_LATE = "The run finished before it could be cancelled, so its results are shown."


def show() -> None:
    jobs, owner = service().jobs, session.workspace().owner
    # Before the errors: a job that fails in between is then still polled for.
    stage = _stage(jobs.active(owner))
    for job in [*jobs.failed(owner), *jobs.cancelled(owner)]:
        with st.container(horizontal=True, vertical_alignment="center"):
            cancel = _CANCELLED if job.was_stopped else _TOO_LATE
            literal.notice(job.error or cancel, "error" if job.error else "info")
            st.button("Dismiss", f"dismiss-{id(job)}", on_click=jobs.dismiss, args=[owner])
    if stage:
        _progress(stage)


@st.fragment(run_every=_POLL_SECONDS)
def _progress(shown_stage: list[tuple[int, str]]) -> None:
    active = session.active_jobs()
    if _stage(active) != shown_stage:
        st.rerun()  # A step has ended, and the page may now have more to show.
    for job in active:
        with st.container(horizontal=True, vertical_alignment="center", key=f"rtm-job-{id(job)}"):
            st.progress(min(job.done, 1.0), _describe(job))
            st.button("Cancel", f"cancel-{id(job)}", on_click=service().jobs.cancel, args=[job])


def _stage(jobs: list[Job]) -> list[tuple[int, str]]:
    return [(id(job), job.doing) for job in jobs]


def _describe(job: Job) -> str:
    if job.cancelled:
        return "Cancelling…"
    left = job.seconds_left
    if left is None:
        return f"{job.doing}…"
    return f"{job.doing}… about " + (
        f"{math.ceil(left)} s left" if left < 90 else f"{round(left / 60)} min left"
    )
