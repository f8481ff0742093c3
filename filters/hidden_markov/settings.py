"""The settings of `HiddenMarkov`."""

from typing import Literal

from pydantic import Field

from rtm.settings import EXPERT, Settings
from rtm.storable import storable


@storable
class HiddenMarkovSettings(Settings):
    n_states: int | None = Field(
        default=None,
        ge=1,
        le=200,
        title="Subjects",
        description="How many subjects the segments are sorted into. Automatic: as many as recur.",
    )
    context: Literal["dm", "lda"] = Field(
        default="dm",
        title="Words of a subject",
        description="An urn of words (dm, for HM-DM), or a mix of topics (lda, for HM-LDA).",
        json_schema_extra=EXPERT,
    )
    max_iter: int = Field(
        default=10,
        ge=1,
        le=10_000,
        title="Most rounds",
        description="Training stops sooner once the fit no longer improves.",
        json_schema_extra=EXPERT,
    )
    seed: int = Field(
        default=0,
        ge=0,
        title="Random seed",
        description="The same seed gives the same model.",
        json_schema_extra=EXPERT,
    )
