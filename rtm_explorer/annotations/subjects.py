"""The names that a user gives to a collection's subjects.

A name is stored with its subject's words, and belongs to whichever subject is most like them. So it
outlasts a refit, another number of subjects and added documents.
"""

import math
from collections.abc import Mapping, Sequence

from pydantic import Field

from rtm_explorer.annotations.store import Annotation

Words = Mapping[str, float]

SAME_SUBJECT = 0.35
"""The least cosine between two subjects' words."""


class SubjectName(Annotation):
    kind = "subject"

    name: str = ""
    words: dict[str, float] = Field(default_factory=dict)


KINDS = (SubjectName,)


def matched(names: Mapping[str, SubjectName], subjects: Sequence[Words]) -> dict[int, str]:
    """By subject, the id of its name: one to one, the most alike first."""
    pairs = [
        (-_cosine(named.words, words), id, subject)
        for id, named in names.items()
        for subject, words in enumerate(subjects)
    ]
    found: dict[int, str] = {}
    for unlikeness, id, subject in sorted(pairs):
        if -unlikeness >= SAME_SUBJECT and subject not in found and id not in found.values():
            found[subject] = id
    return found


def _cosine(first: Words, second: Words) -> float:
    product = sum(weight * second.get(word, 0.0) for word, weight in first.items())
    return product and product / math.hypot(*first.values()) / math.hypot(*second.values())
