"""One of a project's topic models, with what the user has made of it."""

from dataclasses import dataclass
from functools import cached_property

import rtm
from rtm._core.arrays import Floats
from rtm.explore.estimates import sizes
from rtm.explore.styles import TopicStyle
from rtm.topics import TopicModel
from rtm_explorer.annotations.topics import TopicEdits
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY


@dataclass
class NamedModel:
    analysis: Analysis
    model_name: str

    @cached_property
    def model(self) -> TopicModel:
        return self.analysis[steps.TRAINING[self.model_name]]

    @property
    def corpus(self) -> rtm.Corpus:
        return self.model.corpus_

    @cached_property
    def styles(self) -> list[TopicStyle]:
        return self.edits.styles

    @cached_property
    def used(self) -> list[int]:
        """The topics that hold any words, largest first."""
        largest = (-sizes(self.model)).argsort(kind="stable").tolist()
        return [topic for topic in largest if not self.model.unused_[topic]]

    @cached_property
    def shown(self) -> list[int]:
        """`used`, less the hidden."""
        return [topic for topic in self.used if not self.styles[topic].hidden]

    @cached_property
    def stability(self) -> Floats | None:
        """Per topic, once the user has asked for it."""
        found = self.analysis.get(STABILITY[self.model_name])
        return None if found is None else found.per_topic

    @property
    def names(self) -> list[str]:
        return [style.name for style in self.styles]

    @property
    def labels(self) -> list[str]:
        return [style.label for style in self.styles]

    @cached_property
    def edits(self) -> TopicEdits:
        key = self.analysis.key(steps.TRAINING[self.model_name])
        return TopicEdits(self.analysis.project, self.model_name, key, self.model)
