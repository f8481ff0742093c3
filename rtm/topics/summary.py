"""What a topic model hands on to the one that continues it."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from rtm import archive
from rtm._core import integrity
from rtm._core.arrays import Bools, Floats
from rtm.errors import InputError
from rtm.storable import storable
from rtm.topics.leading_words import LeadingWords
from rtm.topics.runs import Runs
from rtm.topics.settings import TopicSettings
from rtm.topics.steering import Merge, Restore, SetAside, Split, Step

AnySettings = TypeVar("AnySettings", bound=TopicSettings)

_WORDS_KEPT = 2500


def as_anchor(topics: Floats, vocabulary: list[str]) -> LeadingWords:
    """(topics, words) counts, as training goes on from them. It finds the rarer words again."""
    return LeadingWords.of(topics, vocabulary, _WORDS_KEPT)


@storable
@dataclass(frozen=True)
class Marks:
    """What the researcher has laid down for one topic. Words are spelt as a vocabulary had them."""

    guide: str | None = None
    """Its name in the setting `keywords`."""
    pinned: tuple[str, ...] = ()
    taken_out: tuple[str, ...] = ()
    is_set_aside: bool = False


@storable
@dataclass(frozen=True, eq=False)
class History:
    """How a model came about. The last three fields describe only the latest change."""

    marks: list[Marks]
    runs: Runs | None = None
    anchor: LeadingWords | None = None
    """The topics that training was held near, if any."""
    steps: tuple[Step, ...] = ()
    n_continued: int = 0
    lineage: list[tuple[int, ...]] | None = None
    heirs: list[int | None] | None = None
    changes: tuple[str, ...] = ()

    def describes(self, n_topics: int) -> bool:
        return (
            integrity.are_all(self.marks, Marks)
            and integrity.are_all(list(self.steps), Step)
            and isinstance(self.runs, Runs | None)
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


@storable
@dataclass(frozen=True, eq=False, repr=False)
class TopicSummary:
    """All that `fit(start=...)` takes from a model. It holds no text, only lists of words."""

    topics: LeadingWords
    """The model's anchor, so that the same text gives the same model; or else its own topics."""
    history: History

    def __repr__(self) -> str:
        return f"<TopicSummary {self.digest}>"

    def is_consistent(self) -> bool:
        return isinstance(self.topics, LeadingWords) and self.history.describes(self.n_topics)

    @property
    def n_topics(self) -> int:
        return len(self.topics)

    @cached_property
    def digest(self) -> str:
        """Equal summaries, and no others, have equal digests."""
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as file:
            archive.write(file, self)
        with zipfile.ZipFile(saved) as file:
            return hashlib.sha256(b"".join(map(file.read, file.namelist()))).hexdigest()[:32]

    def settings_after(self, settings: AnySettings, step: Step) -> AnySettings:
        """`settings`, with the number of topics and the keywords that a step leaves."""
        step.require_topics(self.n_topics)
        if not isinstance(step, Merge):
            return settings.replace(n_topics=self.n_topics + isinstance(step, Split))
        keywords = dict(settings.keywords)
        guides = (self.history.marks[topic].guide for topic in step.topics)
        names = [name for name in guides if name in keywords]
        for name in names[1:]:
            keywords[names[0]] += keywords.pop(name)
        return settings.replace(n_topics=self.n_topics - len(step.topics) + 1, keywords=keywords)
