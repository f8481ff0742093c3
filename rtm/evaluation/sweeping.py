"""How many topics? Train with several numbers, and suggest one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field, model_validator

from rtm._core.arrays import Floats, Ints
from rtm.errors import InputError
from rtm.evaluation.likelihood import nats_given_trees, nats_of_shapes
from rtm.evaluation.quality import mean_npmi
from rtm.evaluation.splitting import Split, hold_out
from rtm.executors import Executor, Local, task_progress
from rtm.grammar import Grammar
from rtm.progress import Progress, silent
from rtm.settings import Settings
from rtm.storable import storable
from rtm.topics import RTM, RTMSettings
from rtm.topics.completion import TURN
from rtm.topics.settings import MOST_TOPICS
from rtm.topics.topic_count import default_topic_count

_LADDER = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400)
_MOST_TRIED = 100
_RUNS = 6
_ELBOW = 0.1
# Free energies per word this close differ about as much as two seeds do.
_CLOSE = 0.01
# And this close, by rounding alone, as when every model leaves its further topics empty.
_TIED = 1e-4
# A passage's own prior comes from the words that it then explains, which flatters the free energy.
_WITHOUT_NEIGHBOURS: dict[str, Any] = {"short_texts": False, "meaning": False}


@storable
class SweepSettings(Settings):
    """The numbers of topics to try."""

    fewest: int | None = Field(
        default=None, ge=1, le=MOST_TOPICS, title="From", description="The fewest topics to try."
    )
    most: int | None = Field(
        default=None,
        ge=1,
        le=MOST_TOPICS,
        title="To",
        description="The most topics to try. Automatic: three times this text's usual number.",
    )
    step: int | None = Field(
        default=None,
        ge=1,
        le=MOST_TOPICS,
        title="In steps of",
        description="Automatic: steps that grow with the number.",
    )
    preset: Literal["themes", "paper"] = Field(
        default="themes", title="Preset", description="Which of RTM's presets to train."
    )

    @model_validator(mode="after")
    def _in_order(self) -> "SweepSettings":
        if self.fewest and self.most and self.fewest > self.most:
            raise ValueError("The fewest topics to try must not be more than the most")
        return self

    def model_settings(self) -> RTMSettings:
        """What is trained for each number. A few pooled runs steady the curves, and are quick."""
        n_starts = _RUNS if self.preset == "themes" else None
        return RTMSettings(preset=self.preset, n_starts=n_starts, **_WITHOUT_NEIGHBOURS)

    def topic_counts(self, grammar: Grammar) -> list[int]:
        corpus = grammar.corpus
        usual = default_topic_count(len(corpus.content.words))
        fewest = self.fewest or min(max(usual // 4, 2), self.most or MOST_TOPICS)
        roomy = min(3 * usual, max(corpus.n_passages, 3))
        most = self.most or min(max(roomy, 2 * fewest), MOST_TOPICS)
        if self.step:
            return list(range(fewest, most + 1, self.step))
        inner = [n for n in _LADDER if fewest <= n <= most]
        return sorted({*inner, fewest, *([most] if self.most else [])})


@storable
@dataclass(frozen=True, eq=False)
class Sweep:
    """An entry for each number of topics, in rising order."""

    topic_counts: Ints
    free_energy: Floats
    """The paper's criterion, per modelled word of the training text. Higher is better."""
    nats: Floats
    """Per held-out word, given the trees. Lower is better."""
    shape_nats: float
    """The cost of the trees' shapes, which is the same for any number of topics."""
    coherence: Floats
    topics_used: Ints

    @property
    def suggested(self) -> int:
        """Where the free energy peaks, unless it all but levels off before that.

        That is where each further topic gains under a tenth of what the last one did.
        """
        counts, energy = self.topic_counts, self.free_energy
        for at in range(1, np.searchsorted(counts, self.peak)):
            gained = (energy[at] - energy[:at].max()) / (counts[at] - counts[at - 1])
            to_gain = (energy[at + 1 :] - energy[at]) / (counts[at + 1 :] - counts[at])
            if to_gain.max() < _ELBOW * gained:
                return int(counts[at])
        return self.peak

    @property
    def peak(self) -> int:
        """The fewest topics at which the free energy is as high as any."""
        return int(self.topic_counts[self.free_energy >= self.free_energy.max() - _TIED][0])

    @property
    def close(self) -> Ints:
        """The run of numbers around the peak whose free energy is about as high."""
        is_close = self.free_energy >= self.free_energy.max() - _CLOSE
        runs = np.cumsum(~is_close)
        return self.topic_counts[is_close & (runs == runs[self.free_energy.argmax()])]


def sweep(
    grammar: Grammar,
    topic_counts: Sequence[int] | None = None,
    settings: RTMSettings | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Train RTM on nine tenths of the text with each number of topics, and else `settings`.

    The models read words alone, and no passage learns from its neighbours.
    """
    split = hold_out(grammar, TURN)
    counts = sorted(
        set(SweepSettings().topic_counts(grammar) if topic_counts is None else topic_counts)
    )
    if not 0 < len(counts) <= _MOST_TRIED:
        raise InputError(f"Try from 1 to {_MOST_TRIED} numbers of topics, not {len(counts)}.")
    settings = settings or SweepSettings().model_settings()
    # The longest first, so that no worker is left with a long one at the end.
    tasks = [settings.replace(n_topics=int(n), **_WITHOUT_NEIGHBOURS) for n in reversed(counts)]
    results = (executor or Local()).map(_try, split, tasks, progress)[::-1]
    free_energy, nats, coherence, used = map(np.array, zip(*results, strict=True))
    return Sweep(np.array(counts), free_energy, nats, nats_of_shapes(split), coherence, used)


def _try(split: Split, settings: RTMSettings) -> tuple[float, float, float, int]:
    model = RTM(**dict(settings)).fit(split.training, progress=task_progress)
    return (
        model.free_energy_[-1] / model.topic_sizes_.sum(),
        nats_given_trees(model, split),
        mean_npmi(model.top_word_ids(), model.corpus_),
        int(np.count_nonzero(~model.unused_)),
    )
