"""A topic's name, note and hidden mark, which outlast the model that they were written on.

There is one record for each topic that the user has written on, whichever training it is shown in.
Its place is the topic's identity, which holds for as long as training goes on from the same start.
It also keeps the topic's words, by which a fresh start is matched. What has no topic is unplaced.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from rtm._core.memo import lazy_property, remembered
from rtm.explore.palette import ink_on, topic_colour
from rtm.explore.styles import TopicStyle, automatic_names
from rtm_explorer.annotations.store import Annotation, Annotations, Unplaced
from rtm_explorer.storage.project import Project

if TYPE_CHECKING:
    from rtm.topics import TopicModel

LEAST_SIMILARITY = 0.5
_WORDS_KEPT = 50
_WORDS_SHOWN = 10


class TopicNote(Annotation):
    """Its id is `<model's name>/<random>`."""

    kind = "topic"

    name: str = ""
    note: str = ""
    hidden: bool = False
    number: int = 0
    words: dict[str, float] = Field(default_factory=dict)
    edited: float = 0.0
    """These three are of the topic that it was last on."""

    @property
    def is_written(self) -> bool:
        return bool(self.name or self.note or self.hidden)

    @property
    def top_words(self) -> str:
        return ", ".join(sorted(self.words, key=lambda word: -self.words[word])[:_WORDS_SHOWN])


class TopicPlace(Annotation):
    """Where one note is in a fresh training, and in all that went on from that.

    Its id is `<fresh result's key>/<note's id>`.
    """

    kind = "topic-place"

    is_fixed: bool = False
    topic: int | None = Field(default=None, ge=0)
    """Its identity, which in the fresh training is its index. None if it is unplaced."""
    similarity: float | None = None
    """Of a match that the user has not confirmed."""


KINDS = (TopicNote, TopicPlace)


class Training(BaseModel):
    """A model as the user saw it. An edit brings this along, as a retraining may overtake it."""

    model_name: str
    key: str
    matches: dict[str, TopicPlace] = Field(default_factory=dict)
    """The places that are not fixed yet, by their notes' ids."""


class Topic(BaseModel):
    index: int = Field(ge=0)
    identity: int = Field(ge=0)
    words: dict[str, float]


class Placed(NamedTuple):
    id: str
    note: TopicNote
    similarity: float | None


@dataclass(frozen=True)
class TopicEdits:
    """The notes of one model, such as "rtm", as they fall on one of its trainings."""

    project: Project
    model_name: str
    model_key: str
    """That of the fresh training which `model` is, or went on from."""
    model: TopicModel
    identities: Sequence[int]

    @lazy_property
    def notes(self) -> dict[str, TopicNote]:
        return written(Annotations(self.project), self.model_name)

    @lazy_property
    def training(self) -> Training:
        loose = {id: note for id, note in self.notes.items() if id not in self._fixed}
        matches = matched(loose, self.model, self.identities)
        return Training(model_name=self.model_name, key=self.model_key, matches=matches)

    @lazy_property
    def placed(self) -> dict[int, Placed]:
        """By topic. A place that the user has seen and kept comes before a new match."""
        found: dict[int, Placed] = {}
        topics = {each: k for k, each in enumerate(self.identities) if not self.model.unused_[k]}
        for places in (self._fixed, self.training.matches):
            for identity, placed in _by_topic(self.notes, places).items():
                if identity in topics:
                    found.setdefault(topics[identity], placed)
        return found

    @lazy_property
    def unplaced(self) -> dict[str, TopicNote]:
        shown = {placed.id for placed in self.placed.values()}
        return {id: note for id, note in self.notes.items() if id not in shown}

    @lazy_property
    def styles(self) -> list[TopicStyle]:
        styles = [
            TopicStyle(k + 1, name, topic_colour(k), ink_on(topic_colour(k)), "", False)
            for k, name in enumerate(automatic_names(self.model))
        ]
        for topic, (_, note, _) in self.placed.items():
            name = note.name or styles[topic].name
            styles[topic] = replace(styles[topic], name=name, note=note.note, hidden=note.hidden)
        return styles

    def note_of(self, topic: int) -> TopicNote:
        return self.placed[topic].note if topic in self.placed else TopicNote()

    def topic(self, index: int) -> Topic:
        return Topic(index=index, identity=self.identities[index], words=_words(self.model)[index])

    def settle(self) -> None:
        """Before a retraining: fix the places on show, and note their topics as these now are."""
        annotations = Annotations(self.project)
        with self.project.transaction():
            fix_places(annotations, self.training)
            for index, (id, note, similarity) in self.placed.items():
                words = self.topic(index).words
                if similarity is None and (note.number, note.words) != (index + 1, words):
                    annotations.change(TopicNote, id, number=index + 1, words=words)

    def save(self, topic: int, **fields: str | bool) -> None:
        write(Annotations(self.project), self.training, self.topic(topic), **fields)

    def listed_unplaced(self, title: str) -> list[Unplaced]:
        what = f"Topic of {title}"
        return [
            Unplaced(what + ", hidden" * n.hidden, n.name, n.note, f"Topic {n.number}", n.top_words)
            for n in self.unplaced.values()
        ]

    @lazy_property
    def _fixed(self) -> dict[str, TopicPlace]:
        return _fixed_places(Annotations(self.project), self.model_key)


def written(annotations: Annotations, model_name: str) -> dict[str, TopicNote]:
    """A model's notes, in the order of their topics' numbers."""
    notes = annotations.of(TopicNote, f"{model_name}/").items()
    return {id: note for id, note in sorted(notes, key=lambda n: n[1].number) if note.is_written}


def given_notes(annotations: Annotations, model_name: str, key: str) -> dict[int, TopicNote]:
    """By their topics' identities, under the fresh training that has this key."""
    placed = _by_topic(written(annotations, model_name), _fixed_places(annotations, key))
    return {identity: each.note for identity, each in placed.items()}


def matched(
    notes: Mapping[str, TopicNote], model: TopicModel, identities: Sequence[int]
) -> dict[str, TopicPlace]:
    """The place that its words give each note, one to a topic."""
    if not notes:
        return {}
    found = _matching(model, tuple(tuple(note.words.items()) for note in notes.values()))
    return {
        id: TopicPlace(topic=identities[topic], similarity=float(similarity))
        if similarity >= LEAST_SIMILARITY
        else TopicPlace()
        for id, topic, similarity in zip(notes, *found, strict=True)
    }


def write(annotations: Annotations, seen: Training, topic: Topic, **fields: str | bool) -> None:
    """Set a topic's name, note or hidden mark. An empty value takes it away."""
    with annotations.project.transaction():
        fix_places(annotations, seen)
        notes = annotations.of(TopicNote, f"{seen.model_name}/")
        there = _by_topic(notes, _fixed_places(annotations, seen.key)).get(topic.identity)
        id = there.id if there else f"{seen.model_name}/{secrets.token_hex(6)}"
        annotations.change(TopicNote, id, **fields)
        _put_on(annotations, seen, id, topic)


def place(annotations: Annotations, seen: Training, id: str, topic: Topic | None) -> None:
    """Put a note on a topic, or on none. The note that was there becomes unplaced."""
    fix_places(annotations, seen)
    for other, old in _fixed_places(annotations, seen.key).items():
        if other == id or (topic and old.topic == topic.identity):
            _fix(annotations, seen, other, TopicPlace())
    if topic:
        _put_on(annotations, seen, id, topic)


def delete(annotations: Annotations, seen: Training, id: str) -> None:
    fix_places(annotations, seen)
    annotations.remove(TopicNote, id)


def confirm(annotations: Annotations, seen: Training) -> None:
    fix_places(annotations, seen)
    for id, old in _fixed_places(annotations, seen.key).items():
        _fix(annotations, seen, id, TopicPlace(topic=old.topic))


def copy(annotations: Annotations, seen: Training, ids: list[str]) -> None:
    """Take over another model's notes. The copies are edited apart from them."""
    for id in ids:
        own = f"{seen.model_name}/{id.rpartition('/')[2]}"
        annotations.change(TopicNote, own, **dict(annotations.get(TopicNote, id)))


def fix_places(annotations: Annotations, seen: Training) -> None:
    """Keep the matches as they were shown, or an edit to one note could move another."""
    fixed = _fixed_places(annotations, seen.key)
    notes = written(annotations, seen.model_name)
    taken = _by_topic(notes, fixed)
    for id, match in seen.matches.items():
        if id not in fixed:
            _fix(annotations, seen, id, TopicPlace() if match.topic in taken else match)


def _put_on(annotations: Annotations, seen: Training, id: str, topic: Topic) -> None:
    annotations.change(TopicNote, id, number=topic.index + 1, words=topic.words, edited=time.time())
    _fix(annotations, seen, id, TopicPlace(topic=topic.identity))


def _fix(annotations: Annotations, seen: Training, id: str, place: TopicPlace) -> None:
    annotations.change(TopicPlace, f"{seen.key}/{id}", **dict(place) | {"is_fixed": True})


def _fixed_places(annotations: Annotations, key: str) -> dict[str, TopicPlace]:
    places = annotations.of(TopicPlace, f"{key}/")
    return {id.removeprefix(f"{key}/"): place for id, place in places.items()}


def _by_topic(
    notes: Mapping[str, TopicNote], places: Mapping[str, TopicPlace]
) -> dict[int, Placed]:
    """Of two notes on one topic, the one edited last, unless it has been emptied."""
    ranked = sorted(notes.keys() & places, key=lambda id: (notes[id].is_written, notes[id].edited))
    return {
        topic: Placed(id, notes[id], places[id].similarity)
        for id in ranked
        if (topic := places[id].topic) is not None
    }


@remembered
def _words(model: TopicModel) -> list[dict[str, float]]:
    vocabulary, weights = model.corpus_.vocabulary, model.topic_word_
    kept = min(_WORDS_KEPT, len(vocabulary))
    return [
        {vocabulary[w]: float(f"{weights[k, w]:.4g}") for w in top.tolist()}
        for k, top in enumerate(np.argpartition(-weights, kept - 1)[:, :kept])
    ]


@remembered
def _matching(model: TopicModel, topics: tuple[tuple[tuple[str, float], ...], ...]) -> Any:
    from rtm.evaluation import TopicWords, match_topics

    index = {word: None for topic in topics for word, _ in topic}
    weights = [[found.get(word, 0.0) for word in index] for found in map(dict, topics)]
    return match_topics(TopicWords(list(index), np.array(weights)), model)
