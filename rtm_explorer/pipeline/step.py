"""What a step of the pipeline declares, and how its result gets a key."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from rtm.progress import Progress
from rtm.settings import Settings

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
    also_needs: Callable[[Any], Mapping[Step[Any], Settings | None]] | None = None
    """Inputs that depend on this step's settings, each with its own (None: the project's)."""
    memory: Callable[..., int] | None = None
    """`memory(settings, *inputs)`: the estimated peak, in bytes."""
    to_save_memory: str = "Use less text"
    share: float = 1.0
    """Its usual time, relative to the other steps, for the progress bar."""


@dataclass(frozen=True, eq=False)
class Task:
    """A step with everything that decides its result."""

    step: Step[Any]
    settings: Settings
    inputs: tuple[Task, ...]
    source: Any
    """For the first step alone: the JSON that names the text."""

    @cached_property
    def key(self) -> str:
        parts = [self.step.name, stored(self.settings), self.source, [t.key for t in self.inputs]]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]

    def with_inputs(self) -> Iterator[Task]:
        """All that it rests on and then itself, with repeats."""
        for task in self.inputs:
            yield from task.with_inputs()
        yield self


def stored(settings: Settings) -> dict[str, Any]:
    """Defaults are left out, so that a setting added in a later release changes no key."""
    return settings.model_dump(mode="json", exclude_defaults=True)
