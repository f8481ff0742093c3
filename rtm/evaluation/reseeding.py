"""Would another seed find the same topics?"""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from rtm._core.arrays import Bools, Floats
from rtm.evaluation.matching import TopicWords, match_topics, topic_words
from rtm.executors import Executor, Local, task_progress
from rtm.progress import Progress, silent
from rtm.settings import Settings
from rtm.storable import storable
from rtm.topics import LDA, RTM
from rtm.topics.runs import SAME_TOPIC

_SEEDS = 2**31


@storable
class StabilitySettings(Settings):
    n_seeds: int = Field(
        default=5,
        ge=1,
        le=50,
        title="Other seeds",
        description="How many more times to train the model.",
    )


@storable
@dataclass(frozen=True, eq=False)
class Stability:
    """Topics are numbered as in the model that was tested."""

    seeds: list[int]
    is_used: Bools
    similarity: Floats
    """(seeds, topics): to its partner by `match_topics`, or 0 if it has none."""
    partner_words: list[list[list[str]]]
    """[seed][topic]: that partner's top words."""

    @property
    def per_topic(self) -> Floats:
        """The mean similarity: 1 if every seed finds exactly this topic."""
        return self.similarity.mean(axis=0)

    @property
    def times_found(self) -> list[int]:
        return (self.similarity >= SAME_TOPIC).sum(axis=0).tolist()


def stability(
    model: LDA | RTM,
    n_seeds: int = 5,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Stability:
    """Train a fitted model again from other seeds, and look for each of its topics."""
    settings = model.settings.replace(n_topics=model.n_topics_)
    runs = range(1, StabilitySettings(n_seeds=n_seeds).n_seeds + 1)
    # The best of several starts takes as many seeds in a row.
    stride = 1 if settings.pools else settings.n_runs
    seeds = [(settings.seed + run * stride) % _SEEDS for run in runs]
    shared = model.training_data, model.meanings_, topic_words(model)
    tasks = [type(model)(**dict(settings.replace(seed=seed))) for seed in seeds]
    results = (executor or Local()).map(_retrain, shared, tasks, progress)
    similarity, words = zip(*results, strict=True)
    return Stability(seeds, ~model.unused_, np.array(similarity), list(words))


def _retrain(
    shared: tuple[Any, Any, TopicWords], unfitted: LDA | RTM
) -> tuple[Floats, list[list[str]]]:
    data, meanings, original = shared
    # A copy, so that the list of tasks does not keep every fitted model alive.
    model = copy(unfitted).fit(data, meanings=meanings, progress=task_progress)
    partners, similarity = match_topics(original, model)
    words = model.top_words()
    return similarity, [words[partner] if partner >= 0 else [] for partner in partners]
