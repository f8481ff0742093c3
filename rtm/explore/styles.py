"""A topic's one number, name and colour."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rtm._core.memo import remembered

if TYPE_CHECKING:
    from rtm.topics import TopicModel


@dataclass(frozen=True)
class TopicStyle:
    number: int
    """From 1."""
    name: str
    colour: str
    ink: str
    """For text on `colour`."""
    note: str
    hidden: bool

    @property
    def label(self) -> str:
        return f"{self.number} · {self.name}"


@remembered
def automatic_names(model: TopicModel) -> list[str]:
    return [", ".join(_distinct(words)[:3]) or "unused" for words in model.top_words(6)]


def _distinct(words: list[str]) -> list[str]:
    """Leaves out a word that only adds or drops an ending: "programs, program" says little."""
    kept: list[str] = []
    for word in words:
        pairs = (sorted((word, other), key=len) for other in kept)
        if not any(len(a) >= max(3, len(b) - 2) and b.startswith(a) for a, b in pairs):
            kept.append(word)
    return kept
