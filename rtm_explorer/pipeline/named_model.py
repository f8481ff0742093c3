"""One of a project's topic models, with what the user has made of it."""

from dataclasses import dataclass

import rtm
from rtm._core.arrays import Floats
from rtm._core.memo import lazy_property
from rtm.explore.estimates import sizes
from rtm.explore.styles import TopicStyle
from rtm.topics import TopicModel
from rtm_explorer.annotations.topics import TopicEdits
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.storage.history import Stage


@dataclass
class NamedModel:
    analysis: Analysis
    model_name: str

    @lazy_property
    def model(self) -> TopicModel:
        return self.analysis[steps.TRAINING[self.model_name]]

    @property
    def corpus(self) -> rtm.Corpus:
        return self.model.corpus_

    @lazy_property
    def stage(self) -> Stage:
        return self.analysis.stage(self.model_name)

    @lazy_property
    def styles(self) -> list[TopicStyle]:
        return self.edits.styles

    @lazy_property
    def used(self) -> list[int]:
        """The topics that hold any words and are not set aside, largest first."""
        largest = (-sizes(self.model)).argsort(kind="stable").tolist()
        is_out = self.model.unused_ | self.model.set_aside_
        return [topic for topic in largest if not is_out[topic]]

    @lazy_property
    def set_aside(self) -> list[int]:
        return self.model.set_aside_.nonzero()[0].tolist()

    @lazy_property
    def shown(self) -> list[int]:
        """`used`, less the hidden."""
        return [topic for topic in self.used if not self.styles[topic].hidden]

    @lazy_property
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

    @lazy_property
    def edits(self) -> TopicEdits:
        return self.analysis.topic_edits(self.model_name)
