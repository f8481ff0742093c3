"""Adding, replacing and removing a project's files.

The new text is read and its models are trained beside the old. The project then moves to it in one
transaction, so bad input, a cancel or a full disk leaves everything as it was.
"""

from __future__ import annotations

import secrets
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.reading.renaming import Renaming
from rtm_explorer import models
from rtm_explorer.annotations.anchors import finder_of
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.annotations.succession import Edition, Succession
from rtm_explorer.pipeline import file_list, progression, steps, zipped
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import Report, compute
from rtm_explorer.pipeline.exchange.files import take_in_sources
from rtm_explorer.pipeline.file_list import FileChange, Plan, uploads_of
from rtm_explorer.pipeline.kept_vectors import forget_other_text
from rtm_explorer.pipeline.requests import portion, set_out
from rtm_explorer.pipeline.sources import EDITION, UploadSource
from rtm_explorer.storage.history import History, summary_key
from rtm_explorer.storage.project import UPLOAD, VECTORS, Project

if TYPE_CHECKING:
    from rtm.executors import Executor

_READING_SHARE = 0.1
_COUNTED_PLACES = (
    *("reader_focus", "tree_token", "tree_length", "tree_use", "rule", "step"),
    *("topics_page", "topics_group", "changes_part", "filter_part", "search_like"),
)
"""Saved places that count tokens, rules or groups. Their views open at their start again."""


class _AsRead(Analysis):
    """Files and left-out speakers are known here by the names that they were read with."""

    renaming = Renaming()


def change_files(project: Project, change: FileChange, executor: Executor, report: Report) -> None:
    now = _AsRead(project)
    uploads = uploads_of(now.source)
    change = zipped.trimmed(project, _zips(now), change)
    planned = file_list.plan(uploads, change)
    if planned.uploads == uploads:
        return
    if not planned.new:  # Removing frees room in the end, so a full quota must not prevent it.
        project = replace(project, store=replace(project.store, quota=None))
    compute(_AsRead(project), [steps.CORPUS], executor, portion(report, 0, 0))
    set_out(project)
    held = project.holdings()
    try:
        for file in (*change.added, *change.trimmed):
            if not project.holds(file_list.key_of(file)):
                project.add_upload(file.data)
        after = _analyse(project, planned, executor, report)
        with project.transaction():
            _move(_AsRead(project), after)
            take_in_sources(project, change.added)
    except BaseException:
        project.release(project.holdings().keys() - held.keys())
        now.records.drop_unused()
        raise
    _let_go(Analysis(project))


def documents_by_file(analysis: Analysis) -> dict[str, str]:
    """How many each file gave, in words. Blank where the documents' names no longer tell."""
    uploads, counts = uploads_of(analysis.source), _counts(analysis)
    return {
        name: plural(counts[name], "document") if counts[name] or None not in counts else ""
        for name, _ in uploads
    }


def removable(analysis: Analysis) -> list[str]:
    """Each upload, and after a zip, the files in it."""
    zips = _zips(analysis)
    return [
        each
        for name, key in uploads_of(analysis.source)
        for each in [name, *(zipped.members(analysis.project, name, key) if name in zips else ())]
    ]


def _counts(analysis: Analysis) -> Counter[str | None]:
    reading, uploads = _AsRead(analysis.project).get(steps.READING), uploads_of(analysis.source)
    return Counter(file_list.origins(reading.documents, uploads) if reading else [None])


def _zips(analysis: Analysis) -> dict[str, str]:
    """The keys of those that gave text, and so are sound and within the limits."""
    zips = {name: key for name, key in uploads_of(analysis.source) if name.lower().endswith(".zip")}
    counts = _counts(analysis) if zips else Counter()
    return {name: key for name, key in zips.items() if counts[name]}


def _analyse(project: Project, planned: Plan, executor: Executor, report: Report) -> Analysis:
    # Someone who is left out stays so, whichever of their names the new files use.
    shown = Analysis(project)
    left_out = shown.renaming.speakers_as_read(shown.settings(steps.CORPUS).excluded_speakers)
    changes = {steps.CORPUS: {"excluded_speakers": left_out}}
    after = _AsRead(project, changes, UploadSource(project, planned.uploads))
    compute(after, [steps.READING], executor, portion(report, 0, _READING_SHARE))
    _require_read(after, planned)
    compute(after, steps.EVERY_MODEL, executor, portion(report, _READING_SHARE, 1))
    for name in models.TOPIC_MODELS:
        progression.keep_summary(after, name)
    return after


def _require_read(after: Analysis, planned: Plan) -> None:
    """A file that cannot be read may come with others that can, but replaces nothing."""
    failed = file_list.unread(after[steps.READING], planned)
    fatal = planned.new if len(failed) == len(planned.new) else planned.replaced
    if causes := [failed[name] for name in fatal if name in failed]:
        others = [note.source for note in causes[1:]]
        more = f" Nor could {file_list.some(others)} be read." if others else ""
        raise InputError(f"{causes[0]}{more} The project is as it was.")


def _move(now: Analysis, after: Analysis) -> None:
    project, succession = now.project, Succession(_edition(now), _edition(after))
    with project.transaction():
        progression.adopt(after)
        succession.carry(Annotations(project))
        shown = project.get("place/document")
        project.update(
            {f"place/{name}": None for name in _COUNTED_PLACES}
            | {
                "place/document": succession.successor(shown) if isinstance(shown, int) else None,
                "source": after.source.identity,
                EDITION: secrets.token_hex(6),
            }
        )


def _edition(analysis: Analysis) -> Edition:
    corpus = analysis.corpus
    origins = file_list.origins(corpus.documents, uploads_of(analysis.source))
    return Edition(finder_of(corpus), origins)


def _let_go(analysis: Analysis) -> None:
    """Once a file has gone, so must every result and earlier model that may hold its words."""
    project = analysis.project
    results = {task.key for task in analysis.tasks(steps.EVERY_MODEL)}
    uploads = {key for _, key in uploads_of(analysis.source)}
    held = project.holdings()
    if any(kind == UPLOAD and key not in uploads for key, kind in held.items()):
        vectors = {key for key, kind in held.items() if kind == VECTORS}
        project.release(held.keys() - uploads - vectors - results - set(map(summary_key, results)))
        forget_other_text(project, analysis.corpus)
        for name in models.TOPIC_MODELS:
            history = History.of(project, steps.TRAINING[name].name)
            replace(history, visits=history.visits[-1:]).arrive(analysis.stage(name))
    else:
        progression.release_old_results(project, results)
    analysis.records.drop_unused()
