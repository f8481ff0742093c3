"""A grammar of some text alone, which changes nothing in the project."""

from collections.abc import Sequence
from typing import NamedTuple

import rtm
from rtm._core.wording import first_of
from rtm.text import prepare_quietly

MOST_CHARACTERS = 200_000
"""A grammar made on the spot reads this much, so that it is there at once."""


class ShownGrammar(NamedTuple):
    grammar: rtm.Grammar
    units: str
    note: str = ""


def grammar_of(whole: Sequence[rtm.Document], units: str) -> ShownGrammar:
    documents, room = [], MOST_CHARACTERS
    for document in whole:
        documents.append(rtm.Document(document.id, document.text[:room]))
        room -= len(document.text)
        if room <= 0:
            break
    preparation = rtm.Preparation(numbers=True, min_word_count=1, passage_length=0).replace(
        units=units
    )
    note = first_of(MOST_CHARACTERS, sum(len(each.text) for each in whole), "character")
    return ShownGrammar(rtm.repair(prepare_quietly(documents, preparation)), units, note)
