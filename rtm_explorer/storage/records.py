"""The record of what made each stored result.

A project finds its results through their records, and describes them from there. So no later
default, setting or algorithm hides, changes or relabels one.
"""

import time
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict

from rtm_explorer.storage.project import Project

PREFIX = "result/"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str
    step: str
    release: str
    method: str
    """The algorithm, in that release's words."""
    settings: dict[str, Any]
    """Every one that the step then had. None is automatic."""
    inner: dict[str, dict[str, Any]]
    """The settings of each model that the step trained and did not keep."""
    inputs: dict[str, str]
    """Their keys by step. The first step has a digest of the text's identity, as "source"."""
    start: str | None = None
    """The key of the topic model that it went on from. That one's `Stage` describes it."""
    steering: dict[str, Any] | None = None
    """The step of `rtm.topics.steering` that was applied to `start`."""
    automatic: dict[str, Any] = {}
    """The values that automatic settings took. None where there was no one value."""
    made: float = 0
    preferred: float = 0
    """When the user last asked for it in place of an earlier release's result."""


@dataclass(frozen=True)
class Records:
    project: Project

    def get(self, step: str, key: str) -> Record | None:
        found = self.project.get(f"{PREFIX}{step}/{key}")
        return None if found is None else Record(**found)

    def of_step(self, step: str) -> list[Record]:
        """In the order of choice among equal settings: a later result displaces none unasked."""
        found = (Record(**entry) for entry in self.project.items(f"{PREFIX}{step}/").values())
        return sorted(found, key=lambda record: (-record.preferred, record.made))

    def save(self, record: Record, **changes: Any) -> None:
        self.project.set(f"{PREFIX}{record.step}/{record.key}", dict(record) | changes)

    def prefer(self, step: str, key: str) -> None:
        if record := self.get(step, key):
            self.save(record, preferred=time.time())

    def drop_unused(self) -> None:
        """Keep those of the held results, and of all that these rest on."""
        entries = self.project.items(PREFIX)
        inputs = {entry["key"]: entry["inputs"].values() for entry in entries.values()}
        used = list(self.project.holdings())
        for key in used:
            used += inputs.pop(key, ())
        self.project.update({PREFIX + n: None for n, e in entries.items() if e["key"] in inputs})
