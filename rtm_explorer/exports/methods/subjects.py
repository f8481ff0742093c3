"""The sentences on learning a collection's subjects."""

from collections.abc import Iterator

from rtm._core.wording import plural
from rtm_explorer import models
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_subjects import NamedSubjects
from rtm_explorer.pipeline.step import stored


def subject_sentences(analysis: Analysis) -> Iterator[str]:
    task, named = analysis.task(steps.SUBJECTS), NamedSubjects(analysis)
    automatic = analysis.automatic(task)
    training = models.Training(task.record.method, stored(task.settings) | automatic, automatic)
    yield from models.SUBJECTS.sentences(named.model, training)
    if named.n_named:
        yield f"We named {plural(named.n_named, 'subject')}."
