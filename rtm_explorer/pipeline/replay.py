"""Training a project's topic model again from its text, through every step that led to it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.pipeline import progression, steps
from rtm_explorer.pipeline.analysis import Analysis, Changes, Outset
from rtm_explorer.pipeline.sources import TextSource
from rtm_explorer.storage.history import SUMMARY, History, Stage
from rtm_explorer.storage.project import Project


def replay(project: Project, model_name: str, train: Callable[[Analysis], None]) -> int:
    """Returns the number of trainings. The project must be a copy, as its topic models are lost.

    `train` computes an analysis's model.
    """
    step, now = steps.TRAINING[model_name], Analysis(project)
    stages = list(now.history(step).ancestry(now.stage(model_name)))
    if len({stage.source for stage in stages}) > 1:
        raise InputError(
            "This model went on from topics that were found before files were added or removed, "
            "so it cannot be made again from the present files. --afresh trains on those alone."
        )
    by_name = {task.step.name: task.step for task in now.task(step).with_inputs()}
    trained = {SUMMARY, *(model.step for model in models.TOPIC_MODELS.values())}
    project.release([key for key, kind in project.holdings().items() if kind in trained])
    history = History(project, step.name, [])
    for stage in reversed(stages):
        changes = {
            by_name[name]: by_name[name].settings().restored(values)
            for name, values in stage.settings.items()
        }
        history = advance(history, model_name, changes, stage.steering, train, like=stage)
    return len(stages)


def advance(
    history: History,
    model_name: str,
    changes: Changes,
    steering: dict[str, Any] | None,
    train: Callable[[Analysis], None],
    source: TextSource | None = None,
    like: Stage | None = None,
) -> History:
    """One more training, whose topics keep the notes of the stage that it is `like`."""
    outsets = {steps.TRAINING[model_name]: Outset(history, steering)}
    analysis = Analysis(history.project, changes, source, outsets=outsets)
    train(analysis)
    progression.keep_summary(analysis, model_name)
    analysis.save_changes()
    again = analysis.stage(model_name)
    if like and len(again.identities) == len(like.identities) and again.root == like.root:
        again = again.model_copy(update={"identities": like.identities})
    history = history.arrive(again)
    # Or going back to earlier settings would go back to that model, which the user's did not.
    return replace(history, visits=history.visits[-1:])
