"""The files that hold coded work: a saved project, a REFI-QDA project, or a REFI-QDA codebook."""

from __future__ import annotations

import io
from collections.abc import Iterable
from contextlib import suppress

from rtm.errors import InputError
from rtm.reading import File
from rtm.reading.formats.records.refi import study_in
from rtm.reading.limits import Allowance
from rtm.reading.sources import suffix
from rtm.refi.codebooks import read_codebook, write_codebook
from rtm.refi.study import Study
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Finder, finder_of
from rtm_explorer.annotations.codebook import Codebook
from rtm_explorer.annotations.codes import Coding
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.pipeline import project_file
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.exchange.merging import take_in
from rtm_explorer.pipeline.exchange.studies import ORIGIN, codes_of, work_in
from rtm_explorer.pipeline.exchange.work import Work
from rtm_explorer.pipeline.project_file import REFI_CODEBOOK, REFI_PROJECT, SUFFIX
from rtm_explorer.storage.project import Project

_ASKED = 50


def codebook_file(annotations: Annotations) -> bytes:
    return write_codebook(codes_of(Codebook.of(annotations)), ORIGIN)


def take_in_file(analysis: Analysis, file: File) -> list[str]:
    """Add a colleague's work, or a codebook, as one step to undo. Says what came of it."""
    annotations, project = Annotations(analysis.project), analysis.project
    try:
        work = _work_in(file)
        finder = finder_of(analysis.corpus) if work.marks else None
        if finder and not _shares_text(work, finder):
            raise InputError(
                "None of the text that it codes is in this project. "
                "To open it as a project of its own, use the Project page."
            )
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    with codes.step(annotations, f"take in {file.name}"):
        outcome = take_in(
            annotations, work, finder, is_colleagues=suffix(file.name) != REFI_CODEBOOK
        )
        project.store.require_room()
    return outcome.sentences(work)


def take_in_sources(project: Project, files: Iterable[File]) -> None:
    """Add the work in the REFI-QDA projects among some files that are being read as text."""
    for file in files:
        study: Study | None = None
        if suffix(file.name) == REFI_PROJECT:
            with suppress(InputError):  # The reading reports it, and leaves out its text.
                study = study_in(file.data, Allowance.full())
        if study:
            work = work_in(study, file.name)
            with project.transaction():
                take_in(Annotations(project), work, None)
                project.store.require_room()


def _work_in(file: File) -> Work:
    ending = suffix(file.name)
    if ending == REFI_PROJECT:
        return work_in(study_in(file.data, Allowance.full()), file.name)
    if ending == REFI_CODEBOOK:
        return work_in(read_codebook(file.data), file.name)
    if ending == SUFFIX:
        return Work.in_entries(file.name, project_file.entries_in(io.BytesIO(file.data)))
    raise InputError(f"Choose a {SUFFIX}, {REFI_PROJECT} or {REFI_CODEBOOK} file.")


def _shares_text(work: Work, finder: Finder) -> bool:
    """One coding a document is asked, since seeking a text that is not there is slow."""
    anchors = {
        mark.span.anchor.digest: mark.span.anchor
        for mark in work.marks.values()
        if isinstance(mark, Coding)
    }
    if not anchors or any(map(finder.with_digest, anchors)):
        return True
    return any(map(finder.locate, list(anchors.values())[:: len(anchors) // _ASKED + 1]))
