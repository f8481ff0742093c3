"""How a topic model came about: its runs, its steering, and the model that it went on from."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rtm._core import integrity
from rtm._core.arrays import Bools
from rtm._core.memo import lazy_property
from rtm.errors import InputError
from rtm.storable import storable
from rtm.topics.leading_words import LeadingWords
from rtm.topics.runs import Runs
from rtm.topics.steering import Restore, SetAside, Step

CountedBy = Literal["variance", "groups", "length", "keywords"]
"""See `rtm.topics.topic_count`."""


@storable
@dataclass(frozen=True)
class Marks:
    """What the researcher has laid down for one topic. Words are spelt as a vocabulary had them."""

    guide: str | None = None
    """Its name in the setting `keywords`."""
    pinned: tuple[str, ...] = ()
    taken_out: tuple[str, ...] = ()
    is_set_aside: bool = False
    is_merged: bool = False
    """It was made by merging, which the pooled runs say nothing about."""


@storable
@dataclass(frozen=True)
class Origin:
    """How the topics were first found."""

    is_grouped: bool = False
    """The runs grouped whole passages, as for short texts."""
    counted_by: CountedBy | None = None
    """What decided the number of topics, if it was chosen from the text."""


@storable
@dataclass(frozen=True, eq=False)
class History:
    """How a model came about. `lineage`, `heirs` and `changes` are of the latest change."""

    marks: list[Marks]
    runs: Runs | None = None
    anchor: LeadingWords | None = None
    """The topics that training was held near, if any."""
    steps: tuple[Step, ...] = ()
    n_continued: int = 0
    lineage: list[tuple[int, ...]] | None = None
    heirs: list[int | None] | None = None
    changes: tuple[str, ...] = ()
    origin: Origin = Origin()

    def describes(self, n_topics: int) -> bool:
        return (
            integrity.are_all(self.marks, Marks)
            and integrity.are_all(list(self.steps), Step)
            and isinstance(self.runs, Runs | None)
            and isinstance(self.origin, Origin)
            and (self.anchor is None or len(self.anchor) == n_topics)
            and len(self.marks) == len(self.lineage or self.marks) == n_topics
        )

    def setting_aside(self, step: SetAside | Restore, is_used: Bools) -> "History":
        """The history after a step that leaves every topic as it is."""
        marks = list(self.marks)
        marks[step.topic] = replace(marks[step.topic], is_set_aside=isinstance(step, SetAside))
        if all(marks[topic].is_set_aside for topic in np.flatnonzero(is_used)):
            raise InputError("The last topic cannot be set aside: no share would be left.")
        same = range(len(marks))
        latest: dict[str, Any] = {"lineage": [(k,) for k in same], "heirs": list(same)}
        return replace(self, marks=marks, steps=(*self.steps, step), changes=(), **latest)


def unsteered(n_topics: int) -> History:
    """The history of one run from a random start."""
    return History([Marks()] * n_topics)


class WithHistory:
    """A fitted model's history, under the names that users read it by."""

    history_: History

    @lazy_property
    def set_aside_(self) -> Bools:
        """Topics with no share in `topics_at`, `passage_words_`, `doc_topic_` or `transform`."""
        return np.array([marks.is_set_aside for marks in self.history_.marks])

    @property
    def pinned_(self) -> list[list[str]]:
        return [list(marks.pinned) for marks in self.history_.marks]

    @property
    def taken_out_(self) -> list[list[str]]:
        return [list(marks.taken_out) for marks in self.history_.marks]

    @property
    def steps_(self) -> tuple[Step, ...]:
        """All steering since the topics were found afresh."""
        return self.history_.steps

    @property
    def n_continued_(self) -> int:
        """How many times training has gone on since then."""
        return self.history_.n_continued

    @property
    def lineage_(self) -> list[tuple[int, ...]] | None:
        """For each topic, those of the start that it came from. None if there was no start."""
        return self.history_.lineage

    @property
    def heirs_(self) -> list[int | None] | None:
        """For each topic of the start, the one that goes on as it. An empty one may have none."""
        return self.history_.heirs

    @property
    def changes_(self) -> list[str]:
        """Sentences that say which topics of the start were merged, split or renumbered."""
        return list(self.history_.changes)

    @property
    def n_runs_(self) -> int:
        """How many runs were pooled: 1 if none were."""
        return self.history_.runs.n_runs if self.history_.runs else 1
