"""An earlier model's topics, brought over to a text and reshaped before training goes on."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.memo import lazy_property
from rtm.corpus import REMOVED
from rtm.errors import InputError
from rtm.progress import Progress
from rtm.topics import steering
from rtm.topics.collapsed import Collapsed
from rtm.topics.guidance import Guides, banned_cells
from rtm.topics.history import Marks
from rtm.topics.keywords import look_up, quoted, why_missing
from rtm.topics.leading_words import word_ids
from rtm.topics.merging import merge_plan
from rtm.topics.ordering import OrderedText
from rtm.topics.pairs import Pairs
from rtm.topics.priors import Priors
from rtm.topics.splitting import Halves, halve
from rtm.topics.steering import numbered
from rtm.topics.summary import TopicSummary

# To gain a topic, this many of the largest are tried, and the one that gains most is split.
_TRIED_FOR_A_SPLIT = 6


@dataclass(eq=False)
class Topic:
    counts: Floats
    """For each word of the ordered text."""
    marks: Marks
    parents: tuple[int, ...] = ()
    """The earlier topics that it comes from, largest first."""
    number: int | None = None
    """The number that it keeps if it can. None for a new topic, or a part that was split off."""
    part: Pairs | None = None
    """The pairs that are mainly its own, once they are needed."""
    seed: int = 0

    @lazy_property
    def halves(self) -> Halves | None:
        return halve(self.part, self.seed) if self.part else None

    @property
    def size(self) -> float:
        return float(self.counts.sum(dtype=np.float64))


class Draft:
    """`names` and `guides` are the guided topics that the new model is to have."""

    def __init__(
        self, start: TopicSummary, text: OrderedText, names: list[str], guides: Guides, seed: int
    ) -> None:
        self.text, self.names, self.guides, self.seed = text, names, guides, seed
        self.start = start
        counts = text.counts_of(start.topics).T.copy()
        self.topics = [
            Topic(counts[k], marks, (k,), k) for k, marks in enumerate(start.history.marks)
        ]

    def apply(self, step: steering.Step) -> None:
        step.require_topics(len(self.topics))
        match step:
            case steering.Merge():
                self._merge([self.topics[topic] for topic in step.topics])
            case steering.Split():
                self._share_out_text()
                if not self.topics[step.topic].halves:
                    name = numbered([step.topic]).capitalize()
                    raise InputError(f"{name} holds too little of the text to be split.")
                self._split(self.topics[step.topic])
            case steering.Pin() | steering.TakeOut() | steering.Release():
                self._mark_words(step)
            case steering.SetAside() | steering.Restore():
                history = self.start.history.setting_aside(step, self.is_filled())
                self.topics[step.topic].marks = history.marks[step.topic]

    def follow_keywords(self) -> None:
        """Give each name a topic: its own, or one that holds most of its keywords, or a new one."""
        totals = self.counts().sum(axis=1).clip(np.finfo(np.float32).tiny)

        def held(topic: Topic, name: str) -> Floats:
            keywords = self._keywords(name)
            return topic.counts[keywords] / totals[keywords]

        for topic in self.topics:
            name = topic.marks.guide
            if name not in self.names or held(topic, name).max(initial=-1) == 0:
                topic.marks = replace(topic.marks, guide=None)
        for name, seed in zip(self.names, self.guides.seeds.T, strict=True):
            if any(topic.marks.guide == name for topic in self.topics):
                continue
            free = (topic for topic in self.topics if topic.marks.guide is None)
            holder = next((topic for topic in free if held(topic, name).mean() > 0.5), None)
            if holder is None:
                self.topics.append(Topic(seed.astype(np.float32), Marks(name)))
            else:
                holder.marks = replace(holder.marks, guide=name, is_set_aside=False)

    def resize(self, n_topics: int, most_filled: int, progress: Progress) -> None:
        """Merge or split to this many topics. Empty ones are the first to go, or to be filled."""
        idle = [topic for topic in self.topics if not topic.size and not topic.marks.guide]
        self.topics = [topic for topic in self.topics if topic not in idle]
        if len(self.topics) > n_topics:
            self._merge_down_to(n_topics)
        wanted = min(n_topics, most_filled)
        if len(self.topics) < wanted:
            self._split_up_to(wanted, progress)
        idle += [Topic(np.zeros_like(self.topics[0].counts), Marks()) for _ in range(n_topics)]
        self.topics += [replace(topic) for topic in idle[: n_topics - len(self.topics)]]

    def arrange(self) -> None:
        """Guided topics come first. Others keep their numbers if they can, or fill the gaps."""
        n, guided = len(self.topics), {topic.marks.guide: topic for topic in self.topics}
        placed = {place: guided[name] for place, name in enumerate(self.names)}
        moving = []
        for topic in self.topics:
            if topic.marks.guide is not None:
                continue
            if topic.number is not None and topic.number < n and topic.number not in placed:
                placed[topic.number] = topic
            else:
                moving.append(topic)
        placed |= zip((place for place in range(n) if place not in placed), moving, strict=True)
        self.topics = [placed[place] for place in range(n)]

    def counts(self) -> Floats:
        """(words, topics)."""
        return np.column_stack([topic.counts for topic in self.topics])

    def is_filled(self) -> Bools:
        return np.array([topic.size > 0 for topic in self.topics])

    def banned(self) -> Bools:
        """(words, topics). A word that every filled topic would refuse is left free."""
        banned = self._refused()
        banned[banned[:, self.is_filled()].all(axis=1)] = False
        return banned

    def _refused(self) -> Bools:
        marks = [topic.marks for topic in self.topics]
        reserved = [np.append(self._numbers(m.pinned), self._keywords(m.guide)) for m in marks]
        taken_out = [self._numbers(own.taken_out) for own in marks]
        return banned_cells(self.text.pairs.n_symbols, len(marks), reserved, taken_out)

    def _merge(self, members: list[Topic]) -> None:
        """A word that was taken out of one stays out, unless another is that word's main topic."""
        main = np.where(self.banned(), -1, self.counts()).argmax(axis=1)
        returning = np.flatnonzero(np.isin(main, [self.topics.index(one) for one in members]))
        marks = [member.marks for member in members]
        by_size = sorted(members, key=lambda member: -member.size)
        merged = Topic(
            np.sum([member.counts for member in members], axis=0),
            Marks(
                next((own.guide for own in marks if own.guide in self.names), None),
                _distinct(own.pinned for own in marks),
                self._without(_distinct(own.taken_out for own in marks), returning),
                all(own.is_set_aside for own in marks),
                is_merged=True,
            ),
            tuple(dict.fromkeys(parent for member in by_size for parent in member.parents)),
            min((member.number for member in members if member.number is not None), default=None),
        )
        self.topics[self.topics.index(members[0])] = merged
        self.topics = [topic for topic in self.topics if topic not in members]

    def _merge_down_to(self, n_topics: int) -> None:
        state, topics = self._settled(), list(self.topics)
        # Free topics go first, then those set aside. Two guided ones are never merged.
        reluctance = np.array([2 if t.marks.guide else t.marks.is_set_aside for t in topics], int)
        by_passage = state.passage_counts[:, : len(topics)]
        # By loss alone, a dozen small topics of one period would pile up into one.
        most = 2 * math.ceil(len(topics) / n_topics)
        plan = merge_plan(by_passage, state.own_word_counts(), n_topics, reluctance, most)
        for group in np.flatnonzero(np.bincount(plan) > 1):
            self._merge([topics[member] for member in np.flatnonzero(plan == group)])

    def _split(self, topic: Topic) -> None:
        """The half with more of the topic's reserved words goes on as it, or else the larger."""
        halves, marks = topic.halves, topic.marks
        assert halves is not None
        counts = halves.counts * float(topic.size / halves.counts.sum())
        reserved = np.append(self._numbers(marks.pinned), self._keywords(marks.guide))
        first = int(counts[reserved if len(reserved) else slice(None)].sum(axis=0).argmax())
        kept, other = (
            replace(topic, counts=counts[:, half], part=halves.parts[half])
            for half in (first, 1 - first)
        )
        other.number, other.marks = None, replace(marks, guide=None, pinned=())
        self.topics[self.topics.index(topic)] = kept
        self.topics.append(other)

    def _split_up_to(self, n_topics: int, progress: Progress) -> None:
        self._share_out_text()
        before = len(self.topics)
        while len(self.topics) < n_topics:
            progress((len(self.topics) - before) / (n_topics - before))
            best = self._best_to_split(
                [t for t in self.topics if not t.marks.guide and not t.marks.is_set_aside]
            ) or self._best_to_split(self.topics)
            if best is None:
                return
            self._split(best)

    def _best_to_split(self, topics: list[Topic]) -> Topic | None:
        gains: dict[Topic, float] = {}
        for topic in sorted(topics, key=lambda topic: -topic.size):
            if len(gains) < _TRIED_FOR_A_SPLIT and topic.size and topic.halves:
                gains[topic] = topic.halves.gain
        return max(gains, key=gains.__getitem__, default=None)

    def _share_out_text(self) -> None:
        parts = self._settled().parts()
        self.topics = [
            replace(topic, part=part if topic.size else None, seed=self.seed)
            for topic, part in zip(self.topics, parts, strict=True)
        ]

    def _settled(self) -> Collapsed:
        priors = Priors.of(len(self.topics), None, None)
        return Collapsed.started_from(self.text.pairs, self.counts(), self.banned(), priors)

    def _mark_words(self, step: steering.Pin | steering.TakeOut | steering.Release) -> None:
        corpus, topic = self.text.corpus, self.topics[step.topic]
        ids, missing = look_up(corpus, step.words, self.text.modelled)
        words, spelt = self.text.numbers(ids), tuple(sorted(corpus.vocabulary[id_] for id_ in ids))
        if isinstance(step, steering.Release):
            # A word that has left the text since it was marked can still be released.
            marked = topic.marks.pinned + topic.marks.taken_out
            missing = [word for word in missing if word not in marked]
        else:
            self._require_no_keyword(step, words)
        if missing:
            raise InputError(f"{why_missing(corpus, missing)}.")

        def rest(marked: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(word for word in self._without(marked, words) if word not in step.words)

        pinned, taken_out = rest(topic.marks.pinned), rest(topic.marks.taken_out)
        if isinstance(step, steering.Pin):
            for other in self.topics:
                other.marks = replace(other.marks, pinned=rest(other.marks.pinned))
            pinned += spelt
        elif isinstance(step, steering.TakeOut):
            taken_out += spelt
        topic.marks = replace(topic.marks, pinned=pinned, taken_out=taken_out)
        if len(homeless := words[self._refused()[words][:, self.is_filled()].all(axis=1)]):
            raise InputError(
                f"No topic would be left for {quoted(self._spelt(homeless))}. "
                "To leave a word out of every topic, exclude it from the text."
            )

    def _require_no_keyword(self, step: steering.Pin | steering.TakeOut, words: Ints) -> None:
        """A keyword cannot be taken out of its own topic, nor pinned to another."""
        own = self.topics[step.topic].marks.guide
        for name in self.names:
            clashes = np.intersect1d(words, self._keywords(name))
            if len(clashes) and (name == own) == isinstance(step, steering.TakeOut):
                raise InputError(
                    f"The keywords of “{name}” include {quoted(self._spelt(clashes))}. "
                    "Change them first."
                )

    def _keywords(self, name: str | None) -> Ints:
        if name not in self.names:
            return np.zeros(0, np.int32)
        return self.guides.keywords[self.names.index(name)]

    def _numbers(self, spellings: Sequence[str]) -> Ints:
        numbers = self.text.numbers(word_ids(self.text.corpus, list(spellings)))
        return numbers[numbers != REMOVED]

    def _spelt(self, words: Ints) -> list[str]:
        return [self.text.corpus.vocabulary[word] for word in self.text.words[words]]

    def _without(self, spellings: tuple[str, ...], words: Ints) -> tuple[str, ...]:
        return tuple(one for one in spellings if not np.isin(self._numbers([one]), words).any())


def _distinct(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for words in lists for word in words))
