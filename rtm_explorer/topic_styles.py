"""A topic's one number, name and colour, with what the user has changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rtm_explorer.memo import remembered
from rtm_explorer.palette import ink_on, topic_colour
from rtm_explorer.storage.project import Project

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


def topic_styles(project: Project, model_key: str, model: TopicModel) -> list[TopicStyle]:
    edits = project.items(f"topic/{model_key}/")
    return [
        TopicStyle(
            index + 1,
            edits.get(f"{index}/name", name),
            topic_colour(index),
            ink_on(topic_colour(index)),
            edits.get(f"{index}/note", ""),
            edits.get(f"{index}/hidden", False),
        )
        for index, name in enumerate(automatic_names(model))
    ]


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
