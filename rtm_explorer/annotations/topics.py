"""Saving a topic's name, note and visibility, and offering them to a retrained model.

An edit is saved with the topic's top words, so it can be matched after its model is gone.
"""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rtm._core.memo import remembered
from rtm.evaluation import TopicWords, match_topics
from rtm.explore.palette import ink_on, topic_colour
from rtm.explore.styles import TopicStyle, automatic_names
from rtm.topics import TopicModel
from rtm_explorer.storage.project import Project

EDITABLE = ("name", "note", "hidden")
LEAST_SIMILARITY = 0.5

_WORDS_KEPT = 50


class Offer(NamedTuple):
    topic: int
    edits: dict[str, Any]
    similarity: float


@dataclass(frozen=True)
class TopicEdits:
    """The edits to one model's topics."""

    project: Project
    model_key: str
    model: TopicModel

    def save(self, topic: int, **edits: str | bool) -> None:
        """An empty name or note, or `hidden=False`, undoes that edit."""
        self.project.update(self._entries(topic, edits))

    def offers(self) -> list[Offer]:
        """Edits to other models' topics that match topics here, the latest edits preferred."""
        answered = self.project.get(f"topic/{self.model_key}/answered", 0)
        models: dict[str, dict[int, dict[str, Any]]] = {}
        for key, value in self.project.items("topic/").items():
            model_key, topic, *field = key.split("/")
            if field:
                models.setdefault(model_key, {}).setdefault(int(topic), {})[field[0]] = value
        own = {k: t for k, t in models.pop(self.model_key, {}).items() if _edits(t)}
        taken = {topic.get("name") for topic in own.values()} - {None}
        earlier = [
            [t for t in topics.values() if _edits(t) and t.get("edited", 0) > answered]
            for topics in models.values()
        ]
        offers: dict[int, Offer] = {}
        for topics in sorted(filter(None, earlier), key=lambda ts: -max(t["edited"] for t in ts)):
            matching = _matching(self.model, tuple(tuple(t["words"].items()) for t in topics))
            for old, partner, similarity in zip(topics, *matching, strict=True):
                is_free = partner not in own and partner not in offers
                if similarity >= LEAST_SIMILARITY and is_free and old.get("name") not in taken:
                    offers[int(partner)] = Offer(int(partner), _edits(old), float(similarity))
                    taken |= {old.get("name")} - {None}
        return sorted(offers.values(), key=lambda offer: offer.topic)

    def answer(self, accepted: list[Offer]) -> None:
        """Take some offers. The rest are not made again."""
        entries = {k: v for o in accepted for k, v in self._entries(o.topic, o.edits).items()}
        self.project.update(entries | {f"topic/{self.model_key}/answered": time.time()})

    def _entries(self, topic: int, edits: dict[str, Any]) -> dict[str, Any]:
        weights, vocabulary = self.model.topic_word_[topic], self.model.corpus_.vocabulary
        top = np.argsort(-weights, kind="stable")[:_WORDS_KEPT]
        fields = {name: value or None for name, value in edits.items()} | {
            "words": {vocabulary[word]: float(weights[word]) for word in top},
            "edited": time.time(),
        }
        return {f"topic/{self.model_key}/{topic}/{name}": value for name, value in fields.items()}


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


def _edits(topic: dict[str, Any]) -> dict[str, Any]:
    return {name: topic[name] for name in EDITABLE if name in topic}


@remembered
def _matching(model: TopicModel, topics: tuple[tuple[tuple[str, float], ...], ...]) -> Any:
    index = {word: None for topic in topics for word, _ in topic}
    weights = [[found.get(word, 0.0) for word in index] for found in map(dict, topics)]
    return match_topics(TopicWords(list(index), np.array(weights)), model)
