"""How a project's topic model came to be what it is.

Retraining goes on from the topics that the user has, so settings alone do not say which result is
theirs. Each training is a `Stage`, which names the one that it went on from. The `History` lists
the stages that the user has lately been at, and its last is where they are.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from rtm_explorer.storage.project import RESULTS_KEPT, Project

PREFIX, STAGE_PREFIX = "history/", "stage/"
STEPS_KEPT = 30
"""So many steps can be undone. Each costs a summary of the topics, and no corpus."""
SUMMARY = "topic-summary"
"""The kind of the held file from which training can go on."""


class Stage(BaseModel):
    """One training. It outlasts its result, for the methods paragraph and for a replay."""

    model_config = ConfigDict(frozen=True)

    key: str
    """Its result's."""
    root: str
    """The key of the fresh training that it descends from, or its own."""
    start: str | None
    """The key of the stage that it went on from."""
    steering: dict[str, Any] | None
    """The step of `rtm.topics.steering` that led here."""
    release: str
    method: str
    settings: dict[str, dict[str, Any]]
    """By step: the model's own, and those of all that it rests on."""
    source: str
    """A digest of the files that it was trained on."""
    inputs: dict[str, str]
    """The keys of its corpus or grammar."""
    parents: list[list[NonNegativeInt]]
    """For each topic, those of `start` that it came from."""
    identities: list[NonNegativeInt]
    """For each topic, a number that stays with it through the stages of one root. Notes keep it."""
    names: list[str]
    """The topics' automatic names."""


class Visit(BaseModel):
    """The user's arrival at a stage."""

    id: str
    key: str
    done: str
    """What they did, in words. Nothing, if the topics merely went on."""


@dataclass(frozen=True)
class History:
    project: Project
    step: str
    visits: Sequence[Visit]

    @classmethod
    def of(cls, project: Project, step: str) -> History:
        return cls(project, step, [Visit(**visit) for visit in project.get(PREFIX + step, [])])

    @property
    def keys(self) -> list[str]:
        """The latest first."""
        return list(dict.fromkeys(visit.key for visit in reversed(self.visits)))

    @property
    def latest(self) -> Stage | None:
        return self.stage(self.visits[-1].key) if self.visits else None

    @property
    def steps(self) -> list[Visit]:
        """The visits that can be undone, the earliest first."""
        return [visit for visit in self.visits[1:] if visit.done][-STEPS_KEPT:]

    def stage(self, key: str | None) -> Stage | None:
        found = key and self.project.get(f"{STAGE_PREFIX}{self.step}/{key}")
        return Stage(**found) if found else None

    def recent(self) -> Iterator[Stage]:
        return filter(None, map(self.stage, self.keys))

    def ancestry(self, stage: Stage | None) -> Iterator[Stage]:
        """The stage, and then each that it went on from."""
        seen = set()
        while stage and stage.key not in seen:
            yield stage
            seen.add(stage.key)
            stage = self.stage(stage.start)

    def with_same_topics(self, stage: Stage) -> Iterator[Stage]:
        """The stage, and the recent ones before it from which the topics merely went on."""
        keys = self.keys
        for earlier in self.ancestry(stage):
            if earlier.key not in keys or self._topics(earlier) != self._topics(stage):
                return
            yield earlier
            if earlier.steering:
                return

    def _topics(self, stage: Stage) -> tuple[list[int], Any]:
        return stage.identities, stage.settings[self.step].get("keywords")

    def before(self, visit_id: str) -> History | None:
        """None if there is no such visit, or none before it."""
        ids = [visit.id for visit in self.visits]
        if visit_id not in ids[1:]:
            return None
        return replace(self, visits=self.visits[: ids.index(visit_id)])

    def arrive(self, stage: Stage, done: str = "") -> History:
        """Save this as the project's history, ending at `stage`."""
        visits = list(self.visits)
        if self.keys[:1] != [stage.key]:
            visits.append(Visit(id=secrets.token_hex(6), key=stage.key, done=done))
        history, prefix = (
            replace(self, visits=_worth_keeping(visits)),
            f"{STAGE_PREFIX}{self.step}/",
        )
        with self.project.transaction():
            self.project.set(prefix + stage.key, stage.model_dump())
            self.project.set(PREFIX + self.step, [visit.model_dump() for visit in history.visits])
            starts = {key: entry["start"] for key, entry in self.project.items(prefix).items()}
            used = history.keys
            for key in used:
                used += filter(None, [starts.pop(key, None)])
            self.project.update({prefix + key: None for key in starts})
        return history

    def has_summary(self, key: str | None) -> bool:
        return key is not None and self.project.holds(summary_key(key))


def _worth_keeping(visits: Sequence[Visit]) -> list[Visit]:
    """The latest, and each step with the two before: what its undo shows, and that one's start."""
    steps = [place for place, visit in enumerate(visits) if visit.done][-STEPS_KEPT:]
    kept = {*range(len(visits) - RESULTS_KEPT, len(visits))}
    kept.update(place - back for place in steps for back in range(3))
    return [visit for place, visit in enumerate(visits) if place in kept]


def summary_key(result_key: str) -> str:
    return f"{result_key}-summary"
