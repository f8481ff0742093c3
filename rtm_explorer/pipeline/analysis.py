"""A project's results under one set of settings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import rtm
from rtm.archive import DamagedError
from rtm.explore.styles import TopicStyle
from rtm.settings import Settings
from rtm_explorer import models
from rtm_explorer.annotations.topics import TopicEdits
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.sources import SampleSource, TextSource, source_of
from rtm_explorer.pipeline.step import Result, Step, Task, input_keys, stored
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.records import Record, Records
from sample_corpora import CATALOGUE, Sample

Changes = Mapping[Step[Any], Settings | Mapping[str, Any]]
"""For each step, all of its settings, or only some by name."""


class Analysis:
    """A result is looked up by its inputs and settings, so a stale one cannot be found.

    The settings are the project's at the time of construction, with `changes` laid over them. A
    result stands whichever release made it, but for the steps in `renewed`.
    """

    def __init__(
        self,
        project: Project,
        changes: Changes | None = None,
        source: TextSource | None = None,
        renewed: Collection[Step[Any]] = (),
    ) -> None:
        self.project = project
        self.source = source or source_of(project)
        self.records = Records(project)
        self._changes = changes or {}
        self._renewed = renewed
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
        """Each topic's number, name and colour in one of `models.TOPIC_MODELS`."""
        step = steps.TRAINING[model_name]
        return TopicEdits(self.project, model_name, self.key(step), self[step]).styles

    def models_of_stop_words(self) -> list[models.Model]:
        """The trained topic models that emit stop words too, as the paper's do."""
        return [
            model
            for model in models.TOPIC_MODELS.values()
            if (fitted := self.get(steps.TRAINING[model.id]))
            and fitted.modelled_[fitted.corpus_.is_stop].any()
        ]

    def task(self, step: Step[Any]) -> Task:
        if step not in self._tasks:
            kind, kept = step.settings(), self._stored.get(step.name)
            settings = kind() if kept is None else kind.restored(kept)
            change = self._changes.get(step, settings)
            settings = change if isinstance(change, Settings) else settings.replace(**change)
            self._tasks[step] = self._task(step, settings, step in self._renewed)
        return self._tasks[step]

    def tasks(self, targets: Iterable[Step[Any]]) -> list[Task]:
        """The targets and all that they rest on, each once, inputs first."""
        return list({t.key: t for step in targets for t in self.task(step).with_inputs()}.values())

    def result(self, task: Task) -> Any:
        file_store, name = self.project.store.file_store, self.project.file_name(task.key)
        try:
            return file_store.get(name, lambda: self.referred_to_by(task))
        except DamagedError:
            file_store.discard(name)  # Pages then offer to compute it again.
            raise rtm.InputError("A saved result was damaged. It can be made again.") from None

    def referred_to_by(self, task: Task) -> dict[str, Any]:
        """The earlier results that a stored result names instead of repeating."""
        earlier = {needed.step: needed for needed in task.foundations()}
        if steps.READING in earlier and steps.CORPUS not in earlier:
            return {"documents": self.result(earlier[steps.READING]).documents}
        return {s.name: self.result(t) for s, t in earlier.items() if s is not steps.READING}

    def automatic(self, task: Task) -> dict[str, Any]:
        """The value that each automatic setting took, or None if there was no one value.

        What the record lacks, as format 1's do, is read from the result.
        """
        names = [name for name, value in task.record.settings.items() if value is None]
        known = task.record.automatic
        if set(names) - known.keys() and self.project.holds(task.key):
            first = self.result(task.inputs[0]) if task.inputs else self.source
            known = {**task.step.automatic(self.result(task), first), **known}
        return {name: known.get(name) for name in names}

    def keep_defaults(self) -> None:
        """Store the settings of the steps that were looked up and have none, before they run."""
        self._save(
            step
            for step in self._tasks
            if step.name not in self._stored and step not in self._changes
        )

    def save_changes(self) -> None:
        with self.project.transaction():
            self._save(self._changes)
            for step in self._renewed:
                self.records.prefer(step.name, self.key(step))

    def _save(self, chosen: Iterable[Step[Any]]) -> None:
        entries = {step.name: stored(self.settings(step)) for step in chosen}
        self.project.update({f"settings/{name}": values for name, values in entries.items()})
        self._stored |= entries

    def _task(self, step: Step[Any], settings: Settings, is_renewed: bool) -> Task:
        needs = {**dict.fromkeys(step.needs), **step.also_needs(settings)}
        if not is_renewed and (found := self._found(step, settings, needs)):
            return found
        inputs = tuple(
            self.task(need) if own is None else self._task(need, own, is_renewed)
            for need, own in needs.items()
        )
        return Task.planned(step, settings, inputs, self.source.identity)

    def _found(
        self, step: Step[Any], settings: Settings, needs: Mapping[Step[Any], Settings | None]
    ) -> Task | None:
        """A held result with these settings that rests on the project's current results.

        Its inputs are those on record: the very LDA that started an RTM, and none that the step
        has come to need since.
        """
        shown = tuple(self.task(need) for need, own in needs.items() if own is None)
        keys = input_keys(shown, self.source.identity)
        for record in self.records.of_step(step.name):
            if (
                all(record.inputs.get(name, key) == key for name, key in keys.items())
                and stored(step.settings().restored(record.settings)) == stored(settings)
                and self.project.holds(record.key)
            ):
                inputs = (self._recorded(need, record) for need in needs)
                return Task(step, settings, tuple(filter(None, inputs)), record)
        return None

    def _recorded(self, step: Step[Any], user: Record) -> Task | None:
        """The input of this step that `user` was made from."""
        key = user.inputs.get(step.name)
        if step in self._tasks and self.key(step) == key:
            return self.task(step)
        if key is None or (record := self.records.get(step.name, key)) is None:
            return None
        settings = step.settings().restored(record.settings)
        return Task(step, settings, tuple(map(self.task, step.needs)), record)
