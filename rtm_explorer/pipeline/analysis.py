"""A project's results under one set of settings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import rtm
from rtm.archive import DamagedError
from rtm.explore.styles import TopicStyle
from rtm.settings import Settings
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.sources import SampleSource, TextSource, source_of
from rtm_explorer.pipeline.step import Result, Step, Task, stored
from rtm_explorer.storage.project import Project
from sample_corpora import CATALOGUE, Sample

Changes = Mapping[Step[Any], Settings]


class Analysis:
    """A result is looked up by its inputs and settings, so a stale one cannot be found.

    The settings are the project's at the time of construction, with `changes` laid over them.
    """

    def __init__(
        self, project: Project, changes: Changes | None = None, source: TextSource | None = None
    ) -> None:
        self.project = project
        self.source = source or source_of(project)
        self._changes = changes or {}
        self._stored = project.items("settings/")
        self._tasks: dict[Step[Any], Task] = {}

    def settings(self, step: Step[Any]) -> Any:
        return self.task(step).settings

    def key(self, step: Step[Any]) -> str:
        return self.task(step).key

    def has(self, step: Step[Any]) -> bool:
        return self.project.holds(self.key(step))

    def get(self, step: Step[Result]) -> Result | None:
        """The stored result, or None. Looking never computes."""
        return self.result(self.task(step)) if self.has(step) else None

    def __getitem__(self, step: Step[Result]) -> Result:
        result = self.get(step)
        if result is None:
            raise rtm.InputError(f"This step has not been run yet: {step.doing}.")
        return result

    @property
    def corpus(self) -> rtm.Corpus:
        return self[steps.CORPUS]

    @property
    def sample(self) -> Sample | None:
        return CATALOGUE.get(self.source.name) if isinstance(self.source, SampleSource) else None

    def topic_styles(self, model_name: str) -> list[TopicStyle]:
        """Each topic's number, name and colour in the current "rtm" or "lda"."""
        from rtm_explorer.annotations.topics import topic_styles

        step = steps.TOPIC_MODELS[model_name]
        return topic_styles(self.project, self.key(step), self[step])

    def task(self, step: Step[Any], settings: Settings | None = None) -> Task:
        if settings is None:
            if step not in self._tasks:
                own = self._changes.get(step) or step.settings()(**self._stored.get(step.name, {}))
                self._tasks[step] = self.task(step, own)
            return self._tasks[step]
        inputs = dict.fromkeys(step.needs) | dict(
            step.also_needs(settings) if step.also_needs else {}
        )
        tasks = tuple(self.task(*need) for need in inputs.items())
        return Task(step, settings, tasks, None if tasks else self.source.identity)

    def tasks(self, targets: Iterable[Step[Any]]) -> list[Task]:
        """The targets and all that they rest on, each once, inputs first."""
        return list({t.key: t for step in targets for t in self.task(step).with_inputs()}.values())

    def result(self, task: Task) -> Any:
        file_store, name = self.project.workspace.file_store, self.project.file_name(task.key)
        try:
            return file_store.get(name, lambda: self.referred_to_by(task))
        except DamagedError:
            file_store.discard(name)  # Pages then offer to compute it again.
            raise rtm.InputError("A saved result was damaged. It can be made again.") from None

    def referred_to_by(self, task: Task) -> dict[str, Any]:
        """The earlier results that a stored result names instead of repeating."""
        earlier = {t.step: t for needed in task.inputs for t in needed.with_inputs()}
        if steps.READING in earlier and steps.CORPUS not in earlier:
            return {"documents": self.result(earlier[steps.READING]).documents}
        return {s.name: self.result(t) for s, t in earlier.items() if s is not steps.READING}

    def save_changes(self) -> None:
        self.project.update({f"settings/{s.name}": stored(v) for s, v in self._changes.items()})
