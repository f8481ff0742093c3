"""What the catalogue knows about one sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rtm._core.arrays import Floats, Ints
    from rtm.document import Document


@dataclass(frozen=True)
class Truth:
    """What generated a text. Positions count all of a document's tokens."""

    vocabulary: list[str]
    topic_names: list[str]
    topic_word: Floats
    """(topics, vocabulary), rows summing to 1."""
    starts: Sequence[Ints]
    """Per document, the first token of each segment, starting with 0."""
    mixes: Sequence[Floats]
    """Per document, (segments, topics), rows summing to 1."""

    def word_distributions(self, document: int) -> Floats:
        """(segments, vocabulary): how often each segment is expected to use each word."""
        return self.mixes[document] @ self.topic_word


@dataclass(frozen=True)
class Sample:
    title: str
    shows: str
    """One line on what the sample is good for."""
    credit: str
    load: Callable[[], list[Document]]
    preparation: dict[str, Any] = field(default_factory=dict)
    """The `rtm.Preparation` fields that differ from the defaults."""
    n_topics: int | None = None
    first_shown: int = 0
    """The document on which the views open."""
    truth: Callable[[], Truth] | None = None
