"""A project's subjects, under the names that the user gave them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rtm._core.memo import lazy_property, remembered
from rtm.explore.palette import ink_on, topic_colour
from rtm.explore.styles import TopicStyle
from rtm_explorer.annotations.store import Annotations, Unplaced
from rtm_explorer.annotations.subjects import SubjectName, matched
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from filters import HiddenMarkov

_NAME_WORDS, _KNOWN_BY = 3, 30


class NamedSubjects:
    """Needs `steps.SUBJECTS`."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.model = analysis, analysis[steps.SUBJECTS]
        self.key = analysis.key(steps.SUBJECTS)
        self.words = _words(self.model)
        self._names = Annotations(analysis.project).of(SubjectName)
        self._ids = matched(self._names, self.words)

    def id(self, subject: int) -> str:
        """Of its name, whether or not it has one yet."""
        return self._ids.get(subject, f"{self.key}-{subject}")

    def given_name(self, subject: int) -> str:
        return self._names[self._ids[subject]].name if subject in self._ids else ""

    def automatic_name(self, subject: int) -> str:
        """Its best words. Where another subject has the same, the last is one that it lacks."""
        others = list(map(list, self.words))
        own = others.pop(subject)
        name = own[:_NAME_WORDS]
        twins = [words for words in others if set(words[:_NAME_WORDS]) == set(name)]
        if twins and (apart := [word for word in own if not any(word in twin for twin in twins)]):
            name[-1] = apart[0]
        return ", ".join(name)

    @property
    def n_named(self) -> int:
        return len(self._ids)

    @lazy_property
    def styles(self) -> list[TopicStyle]:
        colours = map(topic_colour, range(self.model.n_states_))
        return [
            TopicStyle(k + 1, self.given_name(k) or self.automatic_name(k), c, ink_on(c), "", False)
            for k, c in enumerate(colours)
        ]

    def unplaced(self) -> list[Unplaced]:
        """The names of earlier subjects that none of these is like."""
        return [
            Unplaced("Subject", named.name, "", "", ", ".join(_best_first(named.words)[:10]))
            for id, named in self._names.items()
            if id not in self._ids.values()
        ]


def _best_first(words: dict[str, float]) -> list[str]:
    return sorted(words, key=words.__getitem__, reverse=True)


@remembered
def _words(model: HiddenMarkov) -> list[dict[str, float]]:
    """Each subject's top words, best first, with weights that fall with their ranks."""
    return [
        {word: round((rank + 3) ** -0.5, 4) for rank, word in enumerate(top)}
        for top in model.top_words(_KNOWN_BY)
    ]
