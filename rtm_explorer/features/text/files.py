"""Adding files or pasted text to the open project, and removing files from it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.reading import File
from rtm_explorer.features.text import chooser
from rtm_explorer.kit import forms, literal, place, session
from rtm_explorer.pipeline import file_list, growth, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.file_list import FileChange, Plan, uploads_of
from rtm_explorer.pipeline.sources import source_of
from rtm_explorer.pipeline.unplaced import unplaced

_KINDS = {"files": "Upload files", "folder": "Upload a folder", "paste": "Paste text"}
_ROWS_A_PAGE = 6
_ADD = "Add and analyse"


@dataclass
class _Request:
    """The last change that this tab asked for."""

    planned: Plan
    removed: list[str]
    entered: Any
    """What the box held. It is emptied once the change is made, unless it holds more by then."""

    def is_met(self, uploads: file_list.Uploads, names: list[str]) -> bool:
        held = {(name, key) for name, key in uploads}
        return set(self.removed).isdisjoint(names) and self.planned.new.items() <= held


@dataclass
class _Tab:
    request: _Request | None = None
    uploaders: int = 0
    """A new key empties an uploader."""


def show(analysis: Analysis) -> None:
    if analysis.sample:
        literal.notice(f"{file_list.IS_A_SAMPLE} Start one under “New text”.")
        return
    tab = st.session_state.setdefault(f"_files-{analysis.project.id}", _Tab())
    uploads, names = uploads_of(analysis.source), growth.removable(analysis)
    met = tab.request if tab.request and tab.request.is_met(uploads, names) else None
    with st.container():
        if met:
            _outcome(analysis, met)
    adding, held = st.columns(2, gap="large")
    with adding:
        _adding(analysis, tab, met)
    with held:
        _list(analysis)
        _removing(analysis, tab, names)
    if met:
        met.entered = None


def _outcome(analysis: Analysis, request: _Request) -> None:
    planned = request.planned
    added = [name for name in planned.new if name not in planned.replaced]
    done = {"Added": added, "Replaced": planned.replaced, "Removed": request.removed}
    said = [f"{verb} {file_list.some(names)}." for verb, names in done.items() if names]
    literal.notice(" ".join(said + planned.remarks), "success")
    if not analysis.has(steps.CORPUS):
        return
    if unread := list(file_list.unread(analysis[steps.READING], planned).values()):
        count = plural(len(unread), "file")
        literal.notice(f"{count} gave no text; see “What was read”. {unread[0]}", "warning")
    if lost := len(unplaced(analysis)):
        what = plural(lost, "name, correction or coding", "names, corrections or codings")
        where = "See Topics, Changes and Codes."
        literal.notice(f"With no place now, but kept: {what}. {where}", "warning")


def _adding(analysis: Analysis, tab: _Tab, met: _Request | None) -> None:
    literal.heading("Add to this project")
    kind = place.segmented("What to add", _KINDS, "text-added")

    def add(files: list[File], entered: Any, replaces: bool = False) -> str | None:
        return _ask(analysis, tab, FileChange(files, replaces=replaces), entered)

    def key() -> str:
        return f"added-{kind}-{analysis.project.id}-{tab.uploaders}"

    def uploaded() -> list[Any]:
        return st.session_state.get(key()) or []

    def add_uploads(values: dict[str, Any]) -> str | None:
        if not (uploads := uploaded()):
            raise InputError("There is nothing to add yet. Choose a file first.")
        files = [File(upload.name, upload.getvalue()) for upload in uploads]
        return add(files, [upload.file_id for upload in uploads], values["replaces"])

    def add_pasted(values: dict[str, Any]) -> str | None:
        if not values["text"].strip():
            raise InputError("There is nothing to add yet. Paste some text first.")
        return add([chooser.pasted_file(values["text"])], values["text"])

    with forms.Form(f"add-{kind}") as form:
        if kind == "paste":
            if met and met.entered is not None and form.content("text") == met.entered:
                form.fill("text", "")
            form.text(
                "text",
                "Text to add",
                lines=True,
                height=200,
                placeholder="Paste a text. It becomes one more file of this project.",
                label_visibility="collapsed",
            )
            form.button(_ADD, add_pasted)
        else:
            if met and met.entered == [upload.file_id for upload in uploaded()]:
                tab.uploaders += 1
            chooser.uploader("Files to add", key(), kind == "folder", label_visibility="collapsed")
            form.checkbox(
                "replaces",
                "Replace files of the same name",
                False,
                help="For a mended version of a file. Your corrections move to it, and the old "
                "version is deleted. Otherwise both are kept, and the new one is numbered.",
            )
            form.button(_ADD, add_uploads)
    literal.caption(
        "The new text is read with this project's settings, and the topics go on from those that "
        "you have. Your names, notes and corrections are kept."
    )


def _list(analysis: Analysis) -> None:
    files = list(growth.documents_by_file(analysis).items())
    literal.heading(f"{plural(len(files), 'file')} in this project")
    rows, first = st.container(), 0
    if (pages := -(-len(files) // _ROWS_A_PAGE)) > 1:
        first = (st.pagination(pages, key=f"files-page-{pages}") - 1) * _ROWS_A_PAGE
    with rows:
        literal.table(["File", "Read as"], files[first : first + _ROWS_A_PAGE])


def _removing(analysis: Analysis, tab: _Tab, names: list[str]) -> None:
    def remove(values: dict[str, Any]) -> str | None:
        if not values["files"]:
            raise InputError("Choose the files to remove first.")
        return _ask(analysis, tab, FileChange(removed=values["files"]), None)

    with forms.Form("remove-files") as form:
        chosen = form.content("files") or []
        if (still_here := [name for name in chosen if name in names]) != chosen:
            form.fill("files", still_here)
        form.several("files", "Files to remove", names, (), placeholder="none", select_all=False)
        if still_here:
            literal.notice(_warning(analysis, still_here), "warning")
            form.button(f"Remove {plural(len(still_here), 'file')} for good", remove)


def _warning(analysis: Analysis, names: list[str]) -> str:
    said = (
        f"This deletes {file_list.some(names)} from the project, with the earlier results that "
        "hold that text, so earlier steps on the topics can no longer be undone. Your corrections "
        "are kept, and return if you add the same text again."
    )
    if analysis.project.link_ids():
        said += " A link that you have shared is a frozen copy, and keeps the text until it ends."
    return said


def _ask(analysis: Analysis, tab: _Tab, change: FileChange, entered: Any) -> str | None:
    project = analysis.project
    planned = file_list.plan(uploads_of(source_of(project)), replace(change, removed=()))
    if not (planned.new or change.removed):
        return " ".join(planned.remarks)
    session.submit(analysis, partial(growth.change_files, project, change))
    tab.request = _Request(planned, list(change.removed), entered)
    return None
