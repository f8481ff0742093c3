"""What a topic model hands on to the one that continues it."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from rtm import archive
from rtm._core.arrays import Floats
from rtm._core.memo import lazy_property
from rtm.corpus import Corpus
from rtm.storable import storable
from rtm.topics.history import History
from rtm.topics.leading_words import LeadingWords
from rtm.topics.settings import TopicSettings
from rtm.topics.steering import Merge, Split, Step

AnySettings = TypeVar("AnySettings", bound=TopicSettings)

_WORDS_KEPT = 2500


def as_anchor(topics: Floats, vocabulary: list[str]) -> LeadingWords:
    """(topics, words) counts, as training goes on from them. It finds the rarer words again."""
    return LeadingWords.of(topics, vocabulary, _WORDS_KEPT)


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

    @lazy_property
    def digest(self) -> str:
        """Equal summaries, and no others, have equal digests."""
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as file:
            archive.write(file, self)
        with zipfile.ZipFile(saved) as file:
            return hashlib.sha256(b"".join(map(file.read, file.namelist()))).hexdigest()[:32]

    def fits(self, corpus: Corpus) -> bool:
        """Whether a text still holds half of these topics' words, counted by their uses."""
        written = self.topics.found_in(corpus)
        is_modelled = written.in_words_of(corpus)[:, np.flatnonzero(~corpus.is_stop)].nnz > 0
        return is_modelled and bool(2 * written.counts.sum() >= self.topics.counts.sum())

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
