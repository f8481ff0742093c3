"""The steps by which a researcher steers a topic model.

A step is plain data, so it can be stored and replayed. `rtm.topics.draft` carries it out.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from rtm._core.wording import listed, plural
from rtm.errors import InputError
from rtm.settings import Settings
from rtm.storable import storable
from rtm.topics.keywords import quoted
from rtm.topics.settings import Words

Label = Callable[[int], str]
TopicIndex = Annotated[int, Field(ge=0)]


def _from_one(topic: int) -> str:
    return str(topic + 1)


def numbered(topics: Sequence[int], label: Label = _from_one) -> str:
    """Such as "topics 3 and 6"."""
    return f"topic{'s' * (len(topics) > 1)} {listed([label(topic) for topic in topics])}"


class Step(Settings):
    retrains: ClassVar[bool] = True

    def describe(self, label: Label = _from_one) -> str:
        """A clause in the past tense. `label` writes a topic, by default as people count."""
        raise NotImplementedError

    def require_topics(self, n_topics: int) -> None:
        """Raise `InputError` if a model this large lacks a topic that the step names."""
        if (highest := max(self._named())) >= n_topics:
            held = plural(n_topics, "topic")
            raise InputError(f"There is no {numbered([highest])}: the model has {held}.")

    def _named(self) -> tuple[int, ...]:
        raise NotImplementedError


@storable
class Merge(Step):
    """Make one topic of several. It takes the lowest of their numbers."""

    kind: Literal["merge"] = "merge"
    topics: tuple[TopicIndex, ...]

    @field_validator("topics")
    @classmethod
    def _several(cls, topics: tuple[int, ...]) -> tuple[int, ...]:
        if len(set(topics)) < 2:
            raise ValueError("a merge needs at least two different topics")
        return tuple(sorted(set(topics)))

    def describe(self, label: Label = _from_one) -> str:
        return f"merged {numbered(self.topics, label)}"

    def _named(self) -> tuple[int, ...]:
        return self.topics


class _OnTopic(Step):
    topic: TopicIndex
    _wording: ClassVar[str]

    def describe(self, label: Label = _from_one) -> str:
        words = quoted(getattr(self, "words", ()))
        return self._wording.format(topic=numbered([self.topic], label), words=words)

    def _named(self) -> tuple[int, ...]:
        return (self.topic,)


@storable
class Split(_OnTopic):
    """Make two topics of one. The larger keeps its number, and the other comes last."""

    kind: Literal["split"] = "split"
    _wording = "split {topic}"


@storable
class TakeOut(_OnTopic):
    """Forbid a topic these words, so that their uses go to other topics."""

    kind: Literal["take_out"] = "take_out"
    words: Words
    _wording = "took {words} out of {topic}"


@storable
class Pin(_OnTopic):
    """Give a topic every use of these words."""

    kind: Literal["pin"] = "pin"
    words: Words
    _wording = "pinned {words} to {topic}"


@storable
class Release(_OnTopic):
    """Lift a `TakeOut` or a `Pin`."""

    kind: Literal["release"] = "release"
    words: Words
    _wording = "let {words} join or leave {topic} freely again"


@storable
class SetAside(_OnTopic):
    """Leave a topic out of all shares. It goes on taking its words from the others."""

    kind: Literal["set_aside"] = "set_aside"
    retrains = False
    _wording = "set {topic} aside, so that shares are of the remainder"


@storable
class Restore(_OnTopic):
    """Lift a `SetAside`."""

    kind: Literal["restore"] = "restore"
    retrains = False
    _wording = "counted {topic} in the shares again"


_KINDS: dict[str, type[Step]] = {
    step.model_fields["kind"].default: step
    for step in (Merge, Split, TakeOut, Pin, Release, SetAside, Restore)
}


def step_from(values: Mapping[str, Any]) -> Step:
    """The step that gave these values by `model_dump`."""
    if (kind := values.get("kind")) not in _KINDS:
        raise InputError(f"There is no steering step of the kind {kind!r}.")
    return _KINDS[kind](**values)
