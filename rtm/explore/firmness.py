"""How firm each topic is, in plain words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rtm.topics import TopicModel

_LEAST_SHARES = {"Firm": 3 / 4, "Fairly firm": 2 / 5, "Shaky": 0}
MEANING = (
    "Training makes several runs from different random starts. A firm topic was found by at least "
    "three in four of them, and a shaky one by under two in five. Being found again does not make "
    "it a theme, so read its passages. A topic that you have steered is compared with the same "
    "runs, so it may be shaky and still be what you want."
)


class Firmness(NamedTuple):
    grade: str
    reason: str

    def __str__(self) -> str:
        return f"{self.grade}: {self.reason}"


def firmness_of(model: TopicModel, topic: int) -> Firmness | None:
    """None if no runs were pooled, or if the topic holds no words."""
    if model.firmness_ is None or model.unused_[topic]:
        return None
    share = float(model.firmness_[topic])
    if math.isnan(share):
        return Firmness("Merged", "not found by the runs themselves")
    grade = next(grade for grade, least in _LEAST_SHARES.items() if share >= least)
    return Firmness(grade, f"found in {round(share * model.n_runs_)} of {model.n_runs_} runs")
