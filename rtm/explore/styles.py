"""A topic's one number, name and colour."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.explore.palette import ink_on, topic_colour
from rtm.explore.topic_names import automatic_names as automatic_names

if TYPE_CHECKING:
    from rtm.topics import TopicModel


@dataclass(frozen=True)
class TopicStyle:
    number: int
    """As it is shown: from 1 in the app, and from 0 in Python."""
    name: str
    colour: str
    ink: str
    """For text on `colour`."""
    note: str
    hidden: bool

    @property
    def label(self) -> str:
        return f"{self.number} · {self.name}"


Names = Sequence[str] | Mapping[int, str] | Sequence[TopicStyle] | None
"""A name for every topic, or for some. The app gives its styles, which number topics from 1."""
Topics = int | Iterable[int] | None


def styles_of(
    model: TopicModel, names: Names = None, topics: Topics = None, unused: bool = True
) -> dict[int, TopicStyle]:
    """The style of each of `topics`. By default that is all, with or without the `unused`."""
    require_model(model)
    listed = names if isinstance(names, Sequence) else ()
    given = [name for name in listed if isinstance(name, TopicStyle)]
    styles = {style.number - 1: style for style in given} or _python_styles(model, names)
    if topics is None:
        is_idle = model.unused_ | model.set_aside_
        return {k: style for k, style in styles.items() if unused or not is_idle[k]}
    chosen = _checked(model, topics)
    if not chosen:
        raise InputError("Choose at least one topic.")
    return {topic: styles[topic] for topic in chosen}


def require_model(model: object) -> None:
    # Not `isinstance`, as importing the models would load numba for a first page.
    if not hasattr(type(model), "topics_at"):
        raise InputError(f"This needs a fitted LDA or RTM, not a {type(model).__name__}.")


def _python_styles(model: TopicModel, names: Names) -> dict[int, TopicStyle]:
    named: dict[int, object] = dict(enumerate(automatic_names(model)))
    if isinstance(names, Mapping):
        named.update(zip(_checked(model, names), names.values(), strict=True))
    elif names is not None:
        if isinstance(names, str) or not isinstance(names, Sized) or len(names) != len(named):
            count = plural(len(named), "name")
            raise InputError(f"Give a list of {count}, or name some topics as in {{0: 'Trade'}}.")
        named.update(enumerate(names))
    return {
        k: TopicStyle(k, str(name), topic_colour(k), ink_on(topic_colour(k)), "", False)
        for k, name in named.items()
    }


def _checked(model: TopicModel, topics: int | Iterable[int]) -> list[int]:
    listed = [*topics] if isinstance(topics, Iterable) and not isinstance(topics, str) else [topics]
    for topic in listed:
        if not isinstance(topic, Integral) or int(topic) not in range(model.n_topics_):
            last = model.n_topics_ - 1
            raise InputError(f"There is no topic {topic!r}: topics count from 0 to {last}.")
    return [int(topic) for topic in listed]
