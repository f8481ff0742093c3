"""Listing, renaming, downloading, deleting and reopening projects."""

from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.reading import File
from rtm_explorer.kit import callbacks, downloads, fields, literal, recovery, session, sharing
from rtm_explorer.kit.component import Editable
from rtm_explorer.kit.hosting import service
from rtm_explorer.pipeline import project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage import unclaimed
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.sheets import file_name
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.workspace import Workspace

_ROWS_A_PAGE = 8


def project_list(workspace: Workspace, current: Project | None) -> None:
    st.subheader("Your projects", anchor=False)
    if workspace.quota is None:
        literal.caption(f"Kept on this computer, in {service().options.workspace}")
    else:
        literal.caption(f"{sharing.TERMS} You are using {_size(workspace.bytes_used())}.")
    listed = workspace.projects()
    if not listed:
        literal.notice("There is no project yet. Start one on the Text page, or open a file below.")
    first = 0
    if len(listed) > _ROWS_A_PAGE:
        first = (st.pagination(-(-len(listed) // _ROWS_A_PAGE)) - 1) * _ROWS_A_PAGE
    for project in listed[first : first + _ROWS_A_PAGE]:
        _row(project, is_open=current is not None and project.id == current.id)


@dataclass
class _Opener:
    """What became of the last file, so that a callback that is begun twice adds one project."""

    files_tried: int = 0
    project: Project | None = None
    problem: str = ""


def file_opener(workspace: Workspace) -> None:
    opener = st.session_state.setdefault("_project-opener", _Opener())
    tried = opener.files_tried
    key = f"project-file-{tried}"  # A new key empties the uploader.

    def open_file() -> None:
        if opener.files_tried == tried and (upload := st.session_state.get(key)):
            opener.files_tried, opener.project = tried + 1, None
            try:
                opener.project = _opened(workspace, upload)
            except InputError as error:
                opener.problem = f"{upload.name}: {error}"
        if opener.project:
            session.switch_to(opener.project)

    label = (
        f"Open a project file ({project_file.SUFFIX}), "
        f"or one from NVivo, MAXQDA, ATLAS.ti or QualCoder ({project_file.REFI_PROJECT})"
    )
    st.file_uploader(label, key=key, on_change=callbacks.lasting(open_file))
    if opener.problem:
        literal.notice(opener.problem, "error")
        opener.problem = ""


def _opened(workspace: Workspace, upload: Any) -> Project | None:
    """None for another program's, which is read in a job. The tab moves to it when that is done."""
    path = PurePath(upload.name)
    if path.suffix.lower() not in (project_file.REFI_PROJECT, project_file.REFI_CODEBOOK):
        return project_file.add_to(workspace, upload)
    session.start(path.stem, [File(upload.name, upload.getvalue())])
    return None


def left_behind(analysis: Analysis) -> None:
    """What this project could not hold of another program's."""
    uploads = getattr(analysis.source, "uploads", ())
    names = {name for name, _ in uploads if name.lower().endswith(project_file.REFI_PROJECT)}
    reading = analysis.get(steps.READING) if names else None
    if notes := reading and [note for note in reading.report.left_out if note.source in names]:
        with st.expander("Left out of the other program's project", expanded=True):
            literal.table(("File", "What"), [(n.source, n.place or n.reason) for n in notes])


def unclaimed_files(workspace: Workspace) -> None:
    if workspace.owner != LOCAL_OWNER or not (advice := unclaimed.advice(workspace)):
        return

    def delete() -> None:
        unclaimed.delete(workspace)
        workspace.repairs.clear()

    st.subheader("Files without a project", anchor=False)
    literal.caption(advice)
    with st.container(horizontal=True):
        recovery.uploads_button(workspace, "unclaimed-uploads")
        with st.popover("Delete these files"):
            literal.caption("No copy of workspace.sqlite will bring their projects back then.")
            st.button("Delete them for good", type="primary", on_click=delete)


def _row(project: Project, is_open: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"project-{project.id}"):
        target = Editable(project, "project")
        fields.saved_field("Project name", project.name, target, {}, f"name-{project.id}")
        st.caption(f"{sharing.when(project)} · {_size(project.size())}", width=210)
        st.button(
            "Now open" if is_open else "Open",
            f"open-{project.id}",
            on_click=callbacks.lasting(partial(session.switch_to, project)),
            disabled=is_open,
            width=105,
        )
        downloads.button(
            "Download",
            file_name(project.name, project_file.SUFFIX.removeprefix(".")),
            lambda: project_file.to_bytes(project),
            f"download-{project.id}",
        )
        with st.popover("Delete"):
            literal.caption(f"“{project.name}” will be gone, with its texts, models and notes.")
            if links := project.link_ids():
                literal.caption(
                    f"{plural(len(links), 'link')} to it will end. "
                    "Those who have already taken a copy keep theirs."
                )
            st.button(
                "Delete for good",
                f"delete-{project.id}",
                type="primary",
                on_click=service().delete,
                args=[project],
            )


def _size(n_bytes: int) -> str:
    return f"{n_bytes / 1e6:,.0f} MB" if n_bytes >= 1e6 else f"{n_bytes / 1e3:.0f} kB"
