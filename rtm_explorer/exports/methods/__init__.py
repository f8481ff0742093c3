"""A paragraph that says exactly what was done, for a paper's methods section.

Releases, settings and algorithms come from the records that are stored with the results.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rtm._core.wording import listed
from rtm_explorer import models
from rtm_explorer.exports.methods import agreement, effects
from rtm_explorer.exports.methods.coding import coding_sentences
from rtm_explorer.exports.methods.corpus import preparation_sentences, text_sentences
from rtm_explorer.exports.methods.segments import segment_sentences
from rtm_explorer.exports.methods.settings import settings_lines
from rtm_explorer.exports.methods.topics import topic_sentences, training_sentences
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.step import Task

_REFERENCES = {
    **agreement.REFERENCES,
    "IPSJ SIGNL 2005-NL-165": "IPSJ SIGNL 2005-NL-165: Mochihashi, D. and Matsumoto, Y. (2005). "
    "Particle Filterによる文脈の動的ベイズ推定 [Dynamic Bayesian estimation of context by a "
    "particle filter]. Slides, Information Processing Society of Japan, 12 January. In English: "
    "Context as filtering. Advances in Neural Information Processing Systems 18, 907–914.",
    "Larsson and Moffat 2000": "Larsson, N. J. and Moffat, A. (2000). Off-line dictionary-based "
    "compression. Proceedings of the IEEE, 88.",
    "Sievert and Shirley 2014": "Sievert, C. and Shirley, K. (2014). LDAvis: a method for "
    "visualizing and interpreting topics. Proceedings of the Workshop on Interactive Language "
    "Learning, Visualization, and Interfaces, 63–70.",
    **effects.REFERENCES,
} | {cited: full for model in models.MODELS.values() for cited, full in model.references.items()}


class Methods(NamedTuple):
    paragraph: str
    references: list[str]
    settings: list[str]
    """A line for each step, with its release and every setting."""

    @property
    def text(self) -> str:
        parts = [self.paragraph, "\n".join(self.references), "\n".join(self.settings)]
        return "\n\n".join(filter(None, parts))


def methods(analysis: Analysis, model_name: str = models.FIRST.id) -> Methods:
    """Describes the steps that have been run, with the values that automatic settings took."""
    wanted = steps.CORPUS, steps.TRAINING[model_name], STABILITY[model_name], steps.SEGMENTS
    tasks = analysis.tasks(filter(analysis.has, wanted))
    paragraph = " ".join(_sentences(analysis, models.MODELS[model_name], tasks))
    references = sorted(full for cited, full in _REFERENCES.items() if f"({cited})" in paragraph)
    lines = settings_lines(analysis, tasks)
    if analysis.has(steps.TRAINING[model_name]):
        lines += effects.later_changes(NamedModel(analysis, model_name))
    return Methods(paragraph, references, lines)


def _sentences(analysis: Analysis, model: models.Model, tasks: list[Task]) -> Iterator[str]:
    done_by: dict[str, dict[str, None]] = {}
    for task in tasks:
        doing = task.step.doing
        done_by.setdefault(task.record.release, {})[doing[0].lower() + doing[1:]] = None
    releases = [
        release + f" ({listed(list(done))})" * (len(done_by) > 1)
        for release, done in done_by.items()
    ]
    yield from text_sentences(analysis, f"RTM Explorer {listed(releases)}")
    yield from preparation_sentences(analysis, model)
    if analysis.has(steps.TRAINING[model.id]):
        yield from training_sentences(analysis, model)
        named = NamedModel(analysis, model.id)
        yield from topic_sentences(named)
        yield from effects.effect_sentences(named)
    if analysis.has(steps.SEGMENTS):
        yield from segment_sentences(analysis, described=model)
    yield from coding_sentences(analysis)
