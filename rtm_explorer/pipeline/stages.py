"""What a training made of the topics before it: which is which, and the change in words."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from rtm._core.wording import listed, plural
from rtm.explore.styles import automatic_names
from rtm_explorer.annotations.topics import TopicNote
from rtm_explorer.pipeline.step import Task, stored
from rtm_explorer.storage.history import History, Stage

if TYPE_CHECKING:
    from rtm.topics import TopicModel

_OF_THE_START = ("preset", "method", "seed", "n_starts", "pooled", "meaning", "short_texts")
"""These say how topics are first found, so they would change nothing in a model that goes on."""


def needs_fresh_start(earlier: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """The changed settings that only a fresh start can honour."""
    changed = [name for name in _OF_THE_START if earlier.get(name) != wanted.get(name)]
    is_count_freed = wanted["n_topics"] is None and earlier["n_topics"] is not None
    return changed + ["n_topics"] * is_count_freed


def with_preset(history: History, preset: str) -> dict[str, Any]:
    """The change to a preset. Keywords and meaning stay with the one that they were given under."""
    used = (stage.settings[history.step] for stage in history.recent())
    last = next((settings for settings in used if settings["preset"] == preset), {})
    return {
        "preset": preset,
        "keywords": last.get("keywords", ()),
        "meaning": last.get("meaning", False),
    }


def stage_of(
    task: Task, model: TopicModel, start: Stage | None, notes: Mapping[int, TopicNote]
) -> Stage:
    """`notes` are what the user wrote on the topics of `start`, by identity."""
    parents = [list(each) for each in model.lineage_ or ()] if start else []
    identities = _identities(task.key, model, start, notes) if start else range(model.n_topics_)
    return Stage(
        key=task.key,
        root=start.root if start else task.key,
        start=task.record.start,
        steering=task.record.steering,
        release=task.record.release,
        method=task.record.method,
        settings={each.step.name: stored(each.settings) for each in (*task.foundations(), task)},
        source=next(task.foundations()).record.inputs["source"],
        inputs={each.step.name: each.key for each in task.inputs if each.step in task.step.needs},
        parents=parents,
        identities=list(identities),
        names=automatic_names(model),
    )


def _identities(
    key: str, model: TopicModel, start: Stage, notes: Mapping[int, TopicNote]
) -> Iterator[int]:
    """Merged topics go on as the first that is shown and named. New keywords bring their name."""
    hidden = {identity for identity, note in notes.items() if note.hidden}
    named = {identity: note.name for identity, note in notes.items() if note.name}
    guided = [name for name, _ in model.settings.keywords]
    for topic in range(model.n_topics_):
        merged = [start.identities[k] for k, heir in enumerate(model.heirs_ or ()) if heir == topic]
        if topic < len(guided) and guided[topic] not in start.names:
            merged = [each for each in merged if named.get(each, guided[topic]) == guided[topic]]
        new = int(hashlib.sha256(f"{key}/{topic}".encode()).hexdigest()[:12], 16)
        yield min(merged, key=lambda each: (each in hidden, each not in named), default=new)


def changes_to_topics(
    stage: Stage, start: Stage, step: str, label: Callable[[int], str]
) -> Iterator[str]:
    """Clauses such as "split topic 3 into topics 3 and 9". `label` writes a topic of `start`."""
    from rtm.topics import steering

    if stage.steering:
        done = steering.step_from(stage.steering)
        if not isinstance(done, steering.Merge | steering.Split):
            yield done.describe(label)
    else:
        yield from changes_to_keywords(start.settings[step], stage.settings[step])
    children: dict[int, list[int]] = {}
    for topic, parents in enumerate(stage.parents):
        if len(parents) > 1:
            yield f"merged {steering.numbered(sorted(parents), label)} into topic {topic + 1}"
        elif parents:
            children.setdefault(parents[0], []).append(topic)
    for parent, topics in children.items():
        if len(topics) > 1:
            yield f"split topic {label(parent)} into {steering.numbered(topics)}"
    heirless = set(range(len(start.identities))).difference(*stage.parents)
    if heirless:
        yield f"dropped {steering.numbered(sorted(heirless), label)}, which held no words"
    moved = [
        f"topic {label(parent)} as {topics[0] + 1}"
        for parent, topics in sorted(children.items())
        if len(topics) == 1 and topics != [parent]
    ]
    if moved:
        yield f"renumbered {listed(moved)}"


def changes_to_keywords(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> Iterator[str]:
    before, now = dict(earlier.get("keywords", ())), dict(later.get("keywords", ()))
    for topic, (name, words) in enumerate(now.items()):
        if before.get(name) != words:
            yield f"defined topic {topic + 1} as “{name}” by {_keywords(words)}"
    for name, words in before.items():
        if name not in now:
            yield f"freed “{name}” from {_keywords(words)}"


def _keywords(words: list[str]) -> str:
    return f"{plural(len(words), 'keyword')} ({', '.join(words)})"
