"""What users can choose about LDA and RTM."""

import os
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from rtm._core.wording import plural
from rtm.settings import EXPERT, Formerly, Settings
from rtm.storable import storable

MOST_TOPICS = 500
# Clustering takes time and memory as the square of all the runs' topics, so many topics get fewer.
_MOST_RUNS, _FEWEST_RUNS, _POOLED_TOPICS = 24, 8, 1200


def _tidied(words: Any) -> Any:
    """Distinct words without spaces around them. One string may list them with commas."""
    words = words.split(",") if isinstance(words, str) else words
    if not isinstance(words, Iterable):
        raise ValueError("words must be given as a list")
    listed = sorted(words) if isinstance(words, set | frozenset) else list(words)
    if not all(isinstance(word, str) for word in listed):
        raise ValueError("each word must be text")
    if not (distinct := tuple(dict.fromkeys(filter(None, map(str.strip, listed))))):
        raise ValueError("a list of words is empty")
    return distinct


Words = Annotated[tuple[str, ...], BeforeValidator(_tidied)]
Keywords = tuple[tuple[str, Words], ...]


class TopicSettings(Settings):
    """The choices that LDA and RTM share."""

    n_topics: int | None = Field(
        default=None,
        ge=1,
        le=MOST_TOPICS,
        title="Topics",
        description="How many themes to look for. Automatic: chosen from the groups that like "
        "passages form.",
    )
    meaning: Annotated[bool | str, SkipJsonSchema(), Formerly(False)] = Field(
        default=False, title="Meaning"
    )
    """Whether a sentence encoder says which passages are alike: True, or its name or folder."""
    short_texts: Annotated[bool | None, Formerly(False)] = Field(
        default=None,
        title="Short texts",
        description="Start from groups of like texts, and let each text lean towards the topics of "
        "those most like it. Automatic: yes for many texts of a few sentences or less.",
        json_schema_extra=EXPERT,
    )
    alpha: float | None = Field(
        default=None,
        ge=1e-4,
        le=1000,
        title="Topic mixing (α)",
        description="Higher values let a passage mix more topics. Automatic: learned from the "
        "text, or 0.1 for short texts and with the paper's method.",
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
    n_starts: int | None = Field(
        default=None,
        ge=1,
        le=100,
        title="Starts",
        description="How many runs to train from different random starts. Automatic: "
        f"{_MOST_RUNS} where they are pooled, or fewer with very many topics, and otherwise 1.",
        json_schema_extra=EXPERT,
    )
    pooled: Annotated[bool, Formerly(False)] = Field(
        default=True,
        title="Pool the starts",
        description="Build the topics from what the runs agree on, so that they come back under "
        "another seed. Otherwise keep the best run, as the paper's method always does.",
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
    keywords: Annotated[Keywords, SkipJsonSchema(), Formerly(())] = Field(
        default=(), title="Keywords"
    )
    """The first topics, each as a name and the words that define it. It may be given as a dict."""

    @field_validator("meaning", mode="before")
    @classmethod
    def _as_name(cls, meaning: Any) -> Any:
        named = os.fspath(meaning) if isinstance(meaning, os.PathLike) else meaning
        if not isinstance(named, bool | str | None):
            raise ValueError("it must be True, False, a model's name or a folder")
        return named or False

    @field_validator("keywords", mode="before")
    @classmethod
    def _in_order(cls, keywords: Any) -> Any:
        listed = tuple(keywords.items()) if isinstance(keywords, Mapping) else keywords or ()
        if not isinstance(listed, list | tuple) or any(isinstance(one, str) for one in listed):
            raise ValueError('it must name each topic, as in {"Health": ["doctor", "clinic"]}')
        return listed

    @model_validator(mode="after")
    def _keywords_fit(self) -> Self:
        names = [name for name, _ in self.keywords]
        if len(set(names)) < len(names) or not all(map(str.strip, names)):
            raise ValueError("Each topic that keywords define needs a name of its own")
        if len(names) > (most := self.n_topics or MOST_TOPICS):
            raise ValueError(
                f"The keywords define {plural(len(names), 'topic')}, "
                f"but the model has room for {most}"
            )
        if names and self.as_in_paper:
            raise ValueError("The paper's method starts at random, so it takes no keywords")
        if self.meaning and self.as_in_paper:
            raise ValueError("The paper's method reads words alone, so it cannot use meaning")
        return self

    @property
    def as_in_paper(self) -> bool:
        """Whether training is the paper's, which neither pools, continues nor can be steered."""
        raise NotImplementedError

    @property
    def n_runs(self) -> int:
        """`n_starts`, or its automatic value."""
        if self.n_starts or self.as_in_paper or not self.pooled:
            return self.n_starts or 1
        return min(max(_POOLED_TOPICS // (self.n_topics or 1), _FEWEST_RUNS), _MOST_RUNS)

    @property
    def pools(self) -> bool:
        return self.pooled and not self.as_in_paper and self.n_runs > 1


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

    @property
    def as_in_paper(self) -> bool:
        return self.method == "variational"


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

    @property
    def as_in_paper(self) -> bool:
        return self.preset == "paper"

    def start_settings(self) -> LDASettings | None:
        """The LDA that training starts from, if it starts from one."""
        if self.as_in_paper:
            return None
        shared = TopicSettings.model_fields.keys() - {"max_iter", "tolerance"}
        return LDASettings(**self.model_dump(include=shared))
