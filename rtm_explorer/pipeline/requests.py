"""What a user asks of the pipeline: a new text, other settings, or a change to the topics.

None changes what the project shows until it has worked, so bad input, a cancel or a crash
leaves the earlier work as it was.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from rtm.errors import InputError
from rtm_explorer.pipeline import progression, steps
from rtm_explorer.pipeline.analysis import Analysis, Changes, Outset
from rtm_explorer.pipeline.compute import Report, compute
from rtm_explorer.pipeline.corrections import complete_upgrade
from rtm_explorer.pipeline.sources import SampleSource, UploadSource
from rtm_explorer.pipeline.step import Step, stored
from rtm_explorer.storage.history import History, Stage
from rtm_explorer.storage.project import Project

if TYPE_CHECKING:
    from rtm.executors import Executor
    from rtm.reading import File
    from rtm.topics.steering import Step as Steering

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
        compute(analysis, [steps.CORPUS], executor, portion(report, 0, _READING_SHARE))
        analysis.save_changes()
        if not isinstance(text, str):
            from rtm_explorer.pipeline.exchange.files import take_in_sources  # It loads numba.

            take_in_sources(draft, text)
    except BaseException:
        draft.delete()
        raise
    draft.open()
    compute(analysis, steps.EVERY_MODEL, executor, portion(report, _READING_SHARE, 1))


def apply(
    project: Project,
    changes: Changes,
    targets: Sequence[Step[Any]],
    executor: Executor,
    report: Report,
    afresh: Collection[Step[Any]] = (),
) -> None:
    """Compute the targets under the changed settings, and then adopt those settings.

    Topic models go on from the user's topics, but for those to start `afresh`. To give any other
    target the settings that it already has is to ask for this release's result.
    """
    set_out(project)
    _carry_out(_asked_for(project, changes, targets, afresh), targets, executor, report)


def steer(
    project: Project,
    model_name: str,
    seen: Stage,
    steering: Steering,
    executor: Executor,
    report: Report,
) -> None:
    """Apply a step to a topic model. Its topics are numbered as in the stage that the user saw."""
    now, step = set_out(project), steps.TRAINING[model_name]
    if not now.has(step):
        raise InputError("The text has changed since. Train the model, and then steer it.")
    stage, history = now.stage(model_name), History.of(project, step.name)
    if (stage.start, stage.steering) == (seen.key, stored(steering)):
        return  # The second click of a double click.
    steering = _renumbered(steering, seen, stage)
    summary, settings = now.summary(stage.key), now.settings(step)
    if (after := summary.settings_after(settings, steering)).n_topics != summary.n_topics:
        settings = after  # Otherwise an automatic number of topics stays automatic.
    asked = Analysis(project, {step: settings}, outsets={step: Outset(history, stored(steering))})
    _carry_out(asked, _shown(now), executor, report)


def undo(
    project: Project, model_name: str, visit_id: str, executor: Executor, report: Report
) -> None:
    """Go back to the topics as they were before a visit. The text stays as it is now prepared."""
    now, step = set_out(project), steps.TRAINING[model_name]
    history = History.of(project, step.name).before(visit_id)
    if history and (stage := history.latest):
        settings = step.settings().restored(stage.settings[step.name])
        asked = Analysis(project, {step: settings}, outsets={step: Outset(history)})
        _carry_out(asked, [step, *_shown(now)], executor, report)


def is_done(
    project: Project,
    changes: Changes,
    targets: Sequence[Step[Any]],
    afresh: Collection[Step[Any]] = (),
) -> bool:
    """Whether `apply` would leave the project as it is."""
    now, asked = Analysis(project), _asked_for(project, changes, targets, afresh)
    return all(now.key(step) == asked.key(step) for step in changes) and all(map(now.has, targets))


def set_out(project: Project) -> Analysis:
    complete_upgrade(Analysis(project))
    progression.set_out(Analysis(project))
    return Analysis(project)


def _carry_out(
    asked: Analysis, targets: Sequence[Step[Any]], executor: Executor, report: Report
) -> None:
    try:
        compute(asked, targets, executor, report)
        progression.adopt(asked)
    finally:
        shown = Analysis(asked.project).tasks([*steps.EVERY_MODEL, *targets])
        progression.release_old_results(asked.project, {task.key for task in shown})
        asked.records.drop_unused()


def _shown(analysis: Analysis) -> list[Step[Any]]:
    """What the project has now it should still have, though it rests on a model that changes."""
    return list(filter(analysis.has, steps.EVERY_MODEL))


def _renumbered(steering: Steering, seen: Stage, now: Stage) -> Steering:
    """An earlier job may have moved the topics since they were seen."""

    def moved(topic: int) -> int:
        if seen.root != now.root or seen.identities[topic] not in now.identities:
            raise InputError(
                f"Topic {topic + 1} was merged or replaced meanwhile, so that step was not taken."
            )
        return now.identities.index(seen.identities[topic])

    values = dict(steering)
    if "topics" in values:
        return steering.replace(topics=tuple(map(moved, values["topics"])))
    return steering.replace(topic=moved(values["topic"]))


def _asked_for(
    project: Project, changes: Changes, targets: Sequence[Step[Any]], afresh: Collection[Step[Any]]
) -> Analysis:
    now, changed = Analysis(project), Analysis(project, changes)
    renewed = list(afresh)
    if all(stored(changed.settings(step)) == stored(now.settings(step)) for step in changes):
        renewed += [step for step in changes if step in targets and not step.continued_method]
    return Analysis(project, changes, renewed=renewed) if renewed else changed


def portion(report: Report, start: float, stop: float) -> Report:
    return lambda doing, done: report(doing, start + (stop - start) * done)
