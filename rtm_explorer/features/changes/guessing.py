"""A class's own boundaries, placed on the bare text before any method's are shown."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from filters.segmentation.places import find_places
from filters.texttiling import nearest
from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm_explorer.annotations.anchors import tokens_at
from rtm_explorer.annotations.guesses import Guess
from rtm_explorer.annotations.store import Annotations

ACTION = "guess"


class Edit(BaseModel):
    action: Literal["guess"]
    id: str
    offsets: list[NonNegativeInt]
    """The whole guess."""


def apply(annotations: Annotations, sent: dict[str, Any]) -> None:
    edit = Edit(**sent)
    annotations.change(Guess, edit.id, offsets=sorted(set(edit.offsets)))


def guessed(annotations: Annotations, id: str, corpus: Corpus, document: int) -> Ints:
    """Tokens that start sentences, even if the guess was made under another preparation."""
    tokens = corpus.tokens_of(document)
    places = find_places(corpus, tokens.start, tokens.stop)
    found = nearest(places, tokens_at(corpus, document, annotations.get(Guess, id).offsets))
    return np.unique(found[found > tokens.start])
