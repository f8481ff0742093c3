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
    return [", ".join(words) or "unused" for words in model.top_words(3)]
