"""How many segments a text is cut into, where they may start, and what is read."""

import math
from typing import Annotated

from pydantic import Field

from rtm.settings import EXPERT, Formerly, Settings
from rtm.storable import storable


@storable
class SegmentSettings(Settings):
    detail: int = Field(
        default=0,
        ge=-10,
        le=4,
        title="Coarser or finer",
        description="Each step up doubles the number of segments, and each step down halves it.",
    )
    n_segments: int | None = Field(
        default=None,
        ge=1,
        title="Segments per document",
        description="Takes the place of “Coarser or finer”. Automatic: as the text suggests.",
    )
    any_word: bool = Field(
        default=False,
        title="Change at any word",
        description="Let a trained context change inside a sentence, as in the slides.",
        json_schema_extra=EXPERT,
    )
    meaning: Annotated[bool | str, Formerly(False)] = Field(
        default=False,
        title="Use meaning",
        description="Also read what each sentence means, with a sentence encoder. "
        "A trained context reads words alone.",
    )

    def count(self, suggested: int) -> int:
        """The segments wanted of a text that suggests this many."""
        return self.n_segments or math.ceil(suggested * 2.0**self.detail)
