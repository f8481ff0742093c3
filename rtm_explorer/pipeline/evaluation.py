"""The steps that judge models: the comparison, the sweep over topic counts, and stability."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

import rtm
from rtm import evaluation
from rtm._core import threads
from rtm.settings import Settings
from rtm_explorer import models
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.step import Step, Work, stored

if TYPE_CHECKING:
    from rtm.evaluation import Comparison, Stability, StabilitySettings, Sweep, SweepSettings

_ONE_AT_A_TIME = "Use fewer topics, or set RTM_THREADS=1 to train one model at a time"


class CompareSettings(Settings):
    """The number of topics is that of the project's RTM."""

    seed: int = Field(
        default=0,
        ge=0,
        le=2**31 - 1,
        title="Seed",
        description="Try another to see how much of a difference is chance.",
    )


def _compare(work: Work, settings: CompareSettings, model: rtm.RTM) -> Comparison:
    return evaluation.compare(model.grammar_, model.n_topics_, settings.seed, work.progress)


def _compared(settings: CompareSettings, model: rtm.RTMSettings) -> dict[str, Any]:
    trained = evaluation.compared_settings(seed=settings.seed)
    return {title: stored(own, "n_topics") for title, own in trained.items()}


def _start(model: Any, *varied: str) -> dict[str, Any]:
    """The settings of what a model starts from, if anything, but for those that vary."""
    start = model.start_settings() if hasattr(model, "start_settings") else None
    return {} if start is None else {"Starting model": stored(start, *varied)}


def _swept(settings: SweepSettings, grammar: rtm.GrammarSettings) -> dict[str, Any]:
    model = settings.model_settings()
    return {"RTM": stored(model, "n_topics"), **_start(model, "n_topics")}


def _sweep_values(result: Sweep, grammar: rtm.Grammar) -> dict[str, Any]:
    counts = result.topic_counts.tolist()
    return {
        "fewest": counts[0],
        "most": counts[-1],
        "step": f"giving {', '.join(map(str, counts))}",
    }


def _sweep(work: Work, settings: SweepSettings, grammar: rtm.Grammar) -> Sweep:
    counts, model = settings.topic_counts(grammar), settings.model_settings()
    return evaluation.sweep(grammar, counts, model, work.executor, work.progress)


def _sweep_memory(settings: SweepSettings, grammar: rtm.Grammar) -> int:
    largest = settings.topic_counts(grammar)[-threads.count() :]
    tried = (rtm.RTM(**dict(settings.model_settings().replace(n_topics=n))) for n in largest)
    return sum(model.memory_needed(grammar) for model in tried)


def _stability(work: Work, settings: StabilitySettings, model: rtm.LDA | rtm.RTM) -> Stability:
    return evaluation.stability(model, settings.n_seeds, work.executor, work.progress)


def _stability_memory(settings: StabilitySettings, model: Any) -> int:
    return min(settings.n_seeds, threads.count()) * model.memory_needed(model.training_data)


COMPARE = Step(
    "compare",
    "Comparing models",
    lambda: CompareSettings,
    (steps.RTM,),
    _compare,
    memory=lambda _, model: 2 * rtm.RTM(model.n_topics_).memory_needed(model.grammar_),
    to_save_memory="Lower the number of topics",
    inner=_compared,
)
SWEEP = Step(
    "sweep",
    "Trying numbers of topics",
    lambda: evaluation.SweepSettings,
    (steps.GRAMMAR,),
    _sweep,
    memory=_sweep_memory,
    to_save_memory=_ONE_AT_A_TIME,
    inner=_swept,
    automatic=_sweep_values,
)
STABILITY: dict[str, Step[Stability]] = {
    name: Step(
        f"stability-{name}",
        "Training again from other seeds",
        lambda: evaluation.StabilitySettings,
        (steps.TRAINING[name],),
        _stability,
        memory=_stability_memory,
        to_save_memory=_ONE_AT_A_TIME,
        inner=lambda settings, model: _start(model, "n_topics", "seed"),
    )
    for name in models.TOPIC_MODELS
}
