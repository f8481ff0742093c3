"""The two things that a user asks of the pipeline: a new text, or other settings.

Neither changes what the project shows until it has worked, so bad input, a cancel or a crash
leaves the earlier work as it was.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.compute import Report, compute
from rtm_explorer.pipeline.corrections import complete_upgrade
from rtm_explorer.pipeline.sources import SampleSource, UploadSource
from rtm_explorer.pipeline.step import Step, stored
from rtm_explorer.storage.project import Project

if TYPE_CHECKING:
    from rtm.executors import Executor
    from rtm.reading import File

_READING_SHARE = 0.3


def start(
    draft: Project, text: str | Sequence[File], changes: Changes, executor: Executor, report: Report
) -> None:
    """Fill a draft from a sample's name or from files, list it once it is read, and train."""
    try:
        source: SampleSource | UploadSource
        if isinstance(text, str):
            source = SampleSource(text)
            changes = {**steps.suited_to(source.sample), **changes}
            draft.set("place/document", source.sample.first_shown)
        else:
            source = UploadSource.keep(draft, text)
        draft.set("source", source.identity)
        analysis = Analysis(draft, changes)
        compute(analysis, [steps.CORPUS], executor, _portion(report, 0, _READING_SHARE))
        analysis.save_changes()
    except BaseException:
        draft.delete()
        raise
    draft.open()
    compute(analysis, steps.EVERY_MODEL, executor, _portion(report, _READING_SHARE, 1))


def apply(
    project: Project,
    changes: Changes,
    targets: Sequence[Step[Any]],
    executor: Executor,
    report: Report,
) -> None:
    """Compute the targets under the changed settings, and then adopt those settings.

    To give targets the settings that they already have is to ask for this release's results.
    """
    complete_upgrade(Analysis(project))
    analysis = _asked_for(project, changes, targets)
    try:
        compute(analysis, targets, executor, report)
        analysis.save_changes()
    finally:
        shown = Analysis(project).tasks([*steps.EVERY_MODEL, *targets])
        project.release_old_results({task.key for task in shown})
        analysis.records.drop_unused()


def is_done(project: Project, changes: Changes, targets: Sequence[Step[Any]]) -> bool:
    """Whether `apply` would leave the project as it is."""
    now, asked = Analysis(project), _asked_for(project, changes, targets)
    return all(now.key(step) == asked.key(step) for step in changes) and all(map(now.has, targets))


def _asked_for(project: Project, changes: Changes, targets: Sequence[Step[Any]]) -> Analysis:
    now, changed = Analysis(project), Analysis(project, changes)
    if all(stored(changed.settings(step)) == stored(now.settings(step)) for step in changes):
        return Analysis(project, changes, renewed=[step for step in changes if step in targets])
    return changed


def _portion(report: Report, start: float, stop: float) -> Report:
    return lambda doing, done: report(doing, start + (stop - start) * done)
