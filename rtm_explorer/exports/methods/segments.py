"""The sentences on finding changes of subject, and on the user's corrections."""

from collections.abc import Iterator

from rtm._core.wording import listed, plural
from rtm_explorer import models
from rtm_explorer.exports.methods.subjects import subject_sentences
from rtm_explorer.exports.methods.topics import training_sentences
from rtm_explorer.exports.methods.wording import quoted
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.features.changes.methods import title_of
from rtm_explorer.features.changes.tally import Tally
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import project_method


def segment_sentences(analysis: Analysis, described: models.Model) -> Iterator[str]:
    settings, method = (
        analysis.settings(steps.SEGMENTS),
        analysis.task(steps.SEGMENTS).record.method,
    )
    context = models.CONTEXTS.get(settings.context)
    if context:
        method += f" over {context.name}"
    if settings.n_segments:
        method += f", asked for {plural(settings.n_segments, 'segment')} per document"
    elif settings.detail:
        method += f", asked for {2.0**settings.detail:g} times as many segments as it suggests"
    places = " at any word" if settings.any_word and context else ""
    yield f"Changes of subject were sought{places} by {method}."
    if encoder := analysis[steps.SEGMENTS].encoder:
        yield (
            "Its evidence included a Gaussian mean shift model over the sentences' vectors, from "
            f"the encoder {encoder}."
        )
    if context and context is not described:
        yield from training_sentences(analysis, context)
    if settings.context == models.SUBJECTS.id:
        yield from subject_sentences(analysis)
    found = collection(analysis)
    yield from _corrections(found.tally, title_of(project_method(analysis)))
    yield f"The text has {plural(len(found.edges) - 1, 'segment')}."


def _corrections(tally: Tally, method: str) -> Iterator[str]:
    if tally.resized:
        yield f"We chose the number of segments of {plural(tally.resized, 'document')}."
    counts = {
        "placed": tally.placed,
        "accepted": tally.accepted,
        "moved": tally.moved,
        "removed": tally.removed,
    }
    done = [f"{verb} {plural(n, 'boundary', 'boundaries')}" for verb, n in counts.items() if n]
    if tally.labelled:
        done.append(f"labelled or annotated {plural(tally.labelled, 'segment')}")
    if done:
        yield f"In {plural(tally.documents, 'document')}, we {listed(done)}."
    if tally.methods:
        by = "" if tally.methods == (method,) else f", from {quoted(tally.methods)}"
        yield f"A corrected document keeps the suggestions that it had when first corrected{by}."
