"""What a step of the pipeline declares, and how its result gets a key."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from rtm.progress import Progress
from rtm.settings import Settings
from rtm_explorer import __version__
from rtm_explorer.storage.records import Record

if TYPE_CHECKING:
    from rtm.executors import Executor

Result = TypeVar("Result")


class Work(NamedTuple):
    """What a running step is handed besides its settings and inputs."""

    progress: Progress
    executor: Executor


@dataclass(frozen=True, eq=False)
class Step(Generic[Result]):
    name: str
    """Part of stored keys, so it never changes."""
    doing: str
    """Shown while it runs."""
    settings: Callable[[], type[Settings]]
    """Deferred, so that listing the steps imports no model."""
    needs: tuple[Step[Any], ...]
    run: Callable[..., Result]
    """`run(work, settings, *results of needs, *results of also_needs)`"""
    also_needs: Callable[[Any], Mapping[Step[Any], Settings | None]] = lambda settings: {}
    """Inputs that depend on this step's settings, each with its own (None: the project's)."""
    memory: Callable[..., int] | None = None
    """`memory(settings, *inputs)`: the estimated peak, in bytes."""
    to_save_memory: str = "Use less text"
    share: float = 1.0
    """Its usual time, relative to the other steps, for the progress bar."""
    method: Callable[[Any], str] = lambda settings: ""
    """The algorithm in words, for the methods paragraph."""
    inner: Callable[..., Mapping[str, Mapping[str, Any]]] = lambda *settings: {}
    """`inner(settings, *settings of needs)`: those of each model that it trains and discards."""
    automatic: Callable[[Any, Any], Mapping[str, Any]] = lambda result, first_input: {}
    """The values that automatic settings took."""
    continued_method: Callable[[Any], str] | None = None
    """`method`, for a step that can go on from its earlier result. It is then run as
    `run(work, settings, *results of needs, start, steering)`."""


class Start(NamedTuple):
    """The earlier topic model that a task goes on from."""

    key: str
    steering: dict[str, Any] | None = None
    whole: Task | None = None
    """Its task, where the model itself is needed. Otherwise its summary serves."""


@dataclass(frozen=True, eq=False)
class Task:
    """A step with everything that decides its result."""

    step: Step[Any]
    settings: Settings
    inputs: tuple[Task, ...]
    record: Record
    start: Start | None = None
    """Known only while the result is still to be made."""

    @classmethod
    def planned(
        cls,
        step: Step[Any],
        settings: Settings,
        inputs: tuple[Task, ...],
        source: Any,
        start: Start | None = None,
    ) -> Task:
        """As this release would run it. The key covers the release, so that projects share a file
        only if the same algorithms and automatic values would make it."""
        inner = step.inner(settings, *(task.settings for task in inputs[: len(step.needs)]))
        facts: dict[str, Any] = {
            "step": step.name,
            "release": __version__,
            "method": step.method(settings),
            "settings": stored(settings),
            "inner": inner,
            "inputs": input_keys(inputs, source),
        }
        if start and step.continued_method:
            method = step.continued_method(settings)
            facts |= {"method": method, "start": start.key, "steering": start.steering}
        return cls(step, settings, inputs, Record(key=_digest(facts), **facts), start)

    @property
    def key(self) -> str:
        return self.record.key

    def with_inputs(self) -> Iterator[Task]:
        """All that it rests on and then itself, with repeats."""
        for task in self.inputs:
            yield from task.with_inputs()
        yield self

    def foundations(self) -> Iterator[Task]:
        """All that it rests on through `needs` alone."""
        for task in self.inputs:
            if task.step in self.step.needs:
                yield from task.foundations()
                yield task


def stored(settings: Settings, *without: str) -> dict[str, Any]:
    """Every setting as JSON, defaults included."""
    return settings.model_dump(mode="json", exclude=set(without))


def input_keys(inputs: tuple[Task, ...], source: Any) -> dict[str, str]:
    return {task.step.name: task.key for task in inputs} or {"source": _digest(source)}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
