"""A project's results under one set of settings."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, cast

import rtm
from rtm._core.memo import lazy_property
from rtm.archive import DamagedError
from rtm.explore.styles import TopicStyle
from rtm.reading.renaming import Renaming
from rtm.settings import Settings
from rtm_explorer import models
from rtm_explorer.annotations import names
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.annotations.topics import TopicEdits, TopicNote, given_notes
from rtm_explorer.pipeline import renamed, stages, steps
from rtm_explorer.pipeline.sources import SampleSource, TextSource, source_of
from rtm_explorer.pipeline.step import Result, Start, Step, Task, input_keys, stored
from rtm_explorer.storage.history import History, Stage, summary_key
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.records import Record, Records
from sample_corpora import CATALOGUE, Sample

Changes = Mapping[Step[Any], Settings | Mapping[str, Any]]
"""For each step, all of its settings, or only some by name."""


class Outset(NamedTuple):
    """Where a topic model is to go on from, and by which step of `rtm.topics.steering`."""

    history: History
    steering: dict[str, Any] | None = None


class Analysis:
    """A result is looked up by its inputs and settings, so a stale one cannot be found.

    The settings are the project's at the time of construction, with `changes` laid over them. A
    result stands whichever release made it, but for the steps in `renewed`. A topic model goes on
    from the end of its history, or from its entry in `outsets`; if renewed, it starts afresh.

    `get`, `settings` and `changes` use the names that the user gave to values and speakers. Tasks
    and `result` have them as they were read.
    """

    def __init__(
        self,
        project: Project,
        changes: Changes | None = None,
        source: TextSource | None = None,
        renewed: Collection[Step[Any]] = (),
        outsets: Mapping[Step[Any], Outset] | None = None,
    ) -> None:
        self.project = project
        self.source = source or source_of(project)
        self.records = Records(project)
        self._changes = changes or {}
        self._renewed = renewed
        self._outsets = dict(outsets or {})
        self._stored = project.items("settings/")
        self._tasks: dict[Step[Any], Task] = {}

    @lazy_property
    def renaming(self) -> Renaming:
        return names.renaming(Annotations(self.project))

    def settings(self, step: Step[Any]) -> Any:
        return renamed.shown_settings(self.task(step).settings, self.renaming)

    def key(self, step: Step[Any]) -> str:
        return self.task(step).key

    def has(self, step: Step[Any]) -> bool:
        return self.project.holds(self.key(step))

    def get(self, step: Step[Result]) -> Result | None:
        """The stored result, or None. Looking never computes."""
        if not self.has(step):
            return None
        return cast(Result, renamed.shown_result(self.result(self.task(step)), self.renaming))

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
        return self.topic_edits(model_name).styles

    def topic_edits(self, model_name: str) -> TopicEdits:
        stage, model = self.stage(model_name), self[steps.TRAINING[model_name]]
        return TopicEdits(self.project, model_name, stage.root, model, stage.identities)

    def history(self, step: Step[Any]) -> History:
        if step not in self._outsets:
            self._outsets[step] = Outset(History.of(self.project, step.name))
        return self._outsets[step].history

    def stage(self, model_name: str) -> Stage:
        """That of a trained topic model, whether or not its history has come to it yet."""
        step = steps.TRAINING[model_name]
        task, history = self.task(step), self.history(step)
        if task.key in history.keys and (known := history.stage(task.key)):
            return known
        start = history.stage(task.record.start)
        notes = self.given_notes(model_name, start) if start else {}
        return stages.stage_of(task, self[step], start, notes)

    def given_notes(self, model_name: str, stage: Stage) -> dict[int, TopicNote]:
        return given_notes(Annotations(self.project), model_name, stage.root)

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
            if step in self._changes:
                settings = renamed.changed(settings, self._changes[step], self.renaming)
            is_renewed = step in self._renewed
            continued = None if is_renewed else self._continued(step, settings)
            self._tasks[step] = continued or self._task(step, settings, is_renewed)
        return self._tasks[step]

    def renew(self, step: Step[Any]) -> None:
        self._renewed = [*self._renewed, step]
        self._tasks.clear()

    def tasks(self, targets: Iterable[Step[Any]]) -> list[Task]:
        """The targets and all that they rest on, each once, inputs first."""
        return list({t.key: t for step in targets for t in self.task(step).with_inputs()}.values())

    def result(self, task: Task) -> Any:
        return self._load(task.key, lambda: self.referred_to_by(task))

    def summary(self, key: str) -> Any:
        """The `TopicSummary` of a stage in the history."""
        return self._load(summary_key(key), dict)

    def _load(self, key: str, referred_to: Callable[[], dict[str, Any]]) -> Any:
        file_store, name = self.project.store.file_store, self.project.file_name(key)
        try:
            return file_store.get(name, referred_to)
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
        entries = {step.name: stored(self.task(step).settings) for step in chosen}
        self.project.update({f"settings/{name}": values for name, values in entries.items()})
        self._stored |= entries

    def _task(self, step: Step[Any], settings: Settings, is_renewed: bool) -> Task:
        """From the settings and inputs alone."""
        needs = _needs(step, settings)
        if not is_renewed:
            fresh = (record for record in self.records.of_step(step.name) if not record.start)
            if found := self._found(step, settings, fresh):
                return found
        inputs = tuple(
            self.task(need) if own is None else self._task(need, own, is_renewed)
            for need, own in needs.items()
        )
        return Task.planned(step, settings, inputs, self.source.identity)

    def _continued(self, step: Step[Any], settings: Any) -> Task | None:
        """A topic model that the user has, or that goes on from one. None for a fresh start.

        That is their latest, or the latest before they tried another seed or preset.
        """
        if step.continued_method is None:
            return None
        history, wanted = self.history(step), stored(settings)
        steering = self._outsets[step].steering
        for stage in history.recent():
            if stages.needs_fresh_start(stored(_settings_at(stage, step)), wanted):
                continue
            if steering:
                return self._going_on(step, settings, stage, steering)
            for earlier in history.with_same_topics(stage):
                task = self._again(step, settings, earlier)
                if task and (earlier is stage or self.project.holds(task.key)):
                    return task
            if not settings.as_in_paper and history.has_summary(stage.key):
                return self._going_on(step, settings, stage, None)
        return None

    def _again(self, step: Step[Any], settings: Settings, stage: Stage) -> Task | None:
        """The stage itself, if it has these settings and this text, and is held or can be made."""
        if stored(_settings_at(stage, step)) != stored(settings) or any(
            stage.inputs.get(need.name) != self.key(need) for need in step.needs
        ):
            return None
        record, history = self.records.get(step.name, stage.key), self.history(step)
        if found := record and self._found(step, settings, [record]):
            return found
        if stage.start is None:
            task = self._task(step, settings, is_renewed=True)
        elif history.has_summary(stage.start) and (start := history.stage(stage.start)):
            task = self._going_on(step, settings, start, stage.steering)
        else:
            return None
        return task if task.key == stage.key else None  # Another release would make another.

    def _going_on(
        self, step: Step[Any], settings: Settings, stage: Stage, steering: dict[str, Any] | None
    ) -> Task:
        from rtm.topics.steering import step_from

        is_copy = steering is not None and not step_from(steering).retrains
        whole = self._again(step, _settings_at(stage, step), stage) if is_copy else None
        inputs, start = tuple(map(self.task, step.needs)), Start(stage.key, steering, whole)
        return Task.planned(step, settings, inputs, self.source.identity, start)

    def _found(self, step: Step[Any], settings: Settings, records: Iterable[Record]) -> Task | None:
        """A held result with these settings that rests on the project's current results.

        Its inputs are those on record: the very LDA that started an RTM, and none that the step
        has come to need since.
        """
        needs = _needs(step, settings)
        shown = tuple(self.task(need) for need, own in needs.items() if own is None)
        keys = input_keys(shown, self.source.identity)
        for record in records:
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


def _needs(step: Step[Any], settings: Settings) -> dict[Step[Any], Settings | None]:
    return {**dict.fromkeys(step.needs), **step.also_needs(settings)}


def _settings_at(stage: Stage, step: Step[Any]) -> Settings:
    return step.settings().restored(stage.settings[step.name])
