"""The sentences on training a model, and on what the user made of its topics."""

from collections.abc import Iterator

import numpy as np

from rtm._core.wording import listed, percent, plural
from rtm.evaluation.reseeding import SAME_TOPIC
from rtm.explore import summary
from rtm.topics.ranking import RELEVANCE
from rtm_explorer.exports.methods.steering import steering_sentences
from rtm_explorer.models import Model, Training
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.step import stored


def training_sentences(analysis: Analysis, model: Model) -> Iterator[str]:
    if model.learns_from == "grammar":
        yield _grammar(analysis)
    task = analysis.task(steps.TRAINING[model.id])
    automatic = analysis.automatic(task)
    training = Training(task.record.method, stored(task.settings) | automatic, automatic)
    yield from model.sentences(analysis.result(task), training)
    if model.has_topics:
        yield from steering_sentences(analysis, model)


def topic_sentences(named: NamedModel) -> Iterator[str]:
    model = named.model
    if unused := model.unused_.sum():
        yield f"{plural(unused, 'topic')} received no words."
    yield (
        f"Topic words are ranked by a form of relevance (Sievert and Shirley 2014) with λ = "
        f"{RELEVANCE}, weighted by how widely they spread over the topic's passages."
    )
    coherence = summary.coherences(model)
    if np.isfinite(coherence).any():
        yield (
            "The mean coherence of the topics (NPMI of their best ten words, over passages) is "
            f"{np.nanmean(coherence):.3f}."
        )
    yield from _firmness(named)
    if stability := named.analysis.get(STABILITY[named.model_name]):
        yield (
            f"Their mean stability over {plural(len(stability.seeds), 'other seed')} is "
            f"{stability.per_topic[named.used].mean():.2f}."
        )
    yield from _edits(named)
    if len(named.corpus) > 1:
        yield (
            "A document's share of a topic is the expected share of its modelled words. Prevalence "
            "is the mean of documents' shares, with 95% t intervals on the log-odds scale that "
            "take the topics as given."
        )


def _firmness(named: NamedModel) -> Iterator[str]:
    model = named.model
    if model.firmness_ is None or (is_merged := np.isnan(model.firmness_[named.used])).all():
        return
    yield (
        f"On average a topic{' that was not merged' * bool(is_merged.any())} was found by "
        f"{percent(np.nanmean(model.firmness_[named.used]))} of the {model.n_runs_} pooled runs"
        f"{' of the first model' * bool(model.n_continued_)} (a cosine of at least {SAME_TOPIC} "
        "between their words)."
    )


def _grammar(analysis: Analysis) -> str:
    grammar, record = analysis[steps.GRAMMAR], analysis.task(steps.GRAMMAR).record
    most, barrier = record.settings["max_rules"], analysis.settings(steps.CORPUS).barriers
    limit = "" if most is None else f", of at most {most:,},"
    return (
        f"{record.method} built {plural(len(grammar.rules), 'rule')}{limit} from pairs that occur "
        f"at least {grammar.min_count:,} times, none of which crosses the end of a "
        f"{'passage' if barrier == 'document' else f'{barrier} or passage'}."
    )


def _edits(named: NamedModel) -> Iterator[str]:
    with_names = [placed for placed in named.edits.placed.values() if placed.note.name]
    if with_names:
        yield f"We named {plural(len(with_names), 'topic')}."
    if carried := sum(placed.similarity is not None for placed in with_names):
        yield (
            f"For {plural(carried, 'topic')}, the name was carried over from an earlier training "
            "by the similarity of the words, and has not been confirmed."
        )
    if unplaced := len(named.edits.unplaced):
        yield f"What we wrote on {plural(unplaced, 'earlier topic')} has no place in this model."
    if hidden := [str(style.number) for style in named.styles if style.hidden]:
        yield f"We hid {_numbered(hidden)} from view, without rescaling the rest."
    if aside := [str(topic + 1) for topic in named.set_aside]:
        yield f"Shares leave out {_numbered(aside)}, and are of the remaining topics' words."


def _numbered(numbers: list[str]) -> str:
    return f"topic{'s' * (len(numbers) > 1)} {listed(numbers)}"
