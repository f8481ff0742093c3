"""The sentences on finding changes of subject, and on the user's corrections."""

from collections.abc import Iterator

from rtm._core.wording import plural
from rtm_explorer import models
from rtm_explorer.exports.methods.topics import training_sentences
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis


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
    if context and context is not described:
        yield from training_sentences(analysis, context)
    found = collection(analysis)
    if found.edits:
        yield f"We edited the boundaries of {plural(len(found.edits), 'document')}."
    yield f"The text has {plural(len(found.edges) - 1, 'segment')}."
