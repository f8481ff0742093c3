"""What users can choose about LDA and RTM."""

from typing import Literal

from pydantic import Field

from rtm.settings import EXPERT, Settings
from rtm.storable import storable

MOST_TOPICS = 500


class TopicSettings(Settings):
    """The choices that LDA and RTM share."""

    n_topics: int | None = Field(
        default=None,
        ge=1,
        le=MOST_TOPICS,
        title="Topics",
        description="How many themes to look for. Automatic: more for longer texts.",
    )
    alpha: float | None = Field(
        default=None,
        ge=1e-4,
        le=1000,
        title="Topic mixing (α)",
        description="Higher values let a passage mix more topics. Automatic: learned from the "
        "text, or 0.1 with the paper's method.",
        json_schema_extra=EXPERT,
    )
    beta: float | None = Field(
        default=None,
        ge=1e-4,
        le=1000,
        title="Word smoothing (β)",
        description="Higher values spread a topic over more words. Automatic: learned from the "
        "text, or 0.01 with the paper's method.",
        json_schema_extra=EXPERT,
    )
    max_iter: int = Field(
        default=300,
        ge=1,
        le=100_000,
        title="Most iterations",
        description="Training stops here if it has not converged.",
        json_schema_extra=EXPERT,
    )
    tolerance: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Convergence",
        description="Stop when an iteration gains fewer nats per word than this. "
        "0 never stops early.",
        json_schema_extra=EXPERT,
    )
    n_starts: int = Field(
        default=1,
        ge=1,
        le=100,
        title="Starts",
        description="Train from this many seeds and keep the best fit.",
        json_schema_extra=EXPERT,
    )
    seed: int = Field(
        default=0,
        ge=0,
        le=2**31 - 1,
        title="Seed",
        description="The same seed gives the same topics.",
        json_schema_extra=EXPERT,
    )


@storable
class LDASettings(TopicSettings):
    method: Literal["cvb0", "variational"] = Field(
        default="cvb0",
        title="Method",
        description="cvb0 is faster and fits better. variational is the paper's baseline.",
        json_schema_extra=EXPERT,
    )
    keep_stop_words: bool = Field(
        default=False,
        title="Model stop words too",
        description="As the paper does. Topics become harder to read.",
        json_schema_extra=EXPERT,
    )


@storable
class RTMSettings(TopicSettings):
    preset: Literal["themes", "paper"] = Field(
        default="themes",
        title="Preset",
        description=(
            "themes starts from LDA and gives subjects with their phrases. paper starts at random "
            "on all words, so it learns word classes such as “the, a, his” instead."
        ),
    )
    gamma: float | None = Field(
        default=None,
        ge=1e-4,
        le=1000,
        title="Transition smoothing (γ)",
        description="The weight of the prior on how topics follow one another inside a phrase. "
        "Automatic: 1 for themes, 0.1 for paper.",
        json_schema_extra=EXPERT,
    )

    def start_settings(self) -> LDASettings | None:
        """The LDA that training starts from, if it starts from one."""
        if self.preset == "paper":
            return None
        return LDASettings(
            **self.model_dump(include={"n_topics", "alpha", "beta", "n_starts", "seed"})
        )
