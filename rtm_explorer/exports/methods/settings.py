"""Every setting of every step that was run, and the release that ran it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from rtm.settings import Settings
from rtm_explorer import models
from rtm_explorer.exports.methods.wording import shown
from rtm_explorer.pipeline import keyword_lists, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import COMPARE, STABILITY, SWEEP
from rtm_explorer.pipeline.step import Task

_LONGEST_VALUE = 100


class _Row(NamedTuple):
    step: str
    release: str
    setting: str
    name: str
    value: Any
    automatic: bool


def settings_table(analysis: Analysis) -> pd.DataFrame:
    every = steps.CORPUS, *steps.EVERY_MODEL, steps.SUBJECTS, COMPARE, SWEEP, *STABILITY.values()
    rows = _rows(analysis, analysis.tasks(filter(analysis.has, every)))
    return pd.DataFrame([row._replace(value=shown(row.value)) for row in rows])


def settings_lines(analysis: Analysis, tasks: Iterable[Task]) -> list[str]:
    return [
        f"{step} (version {release}). {'; '.join(map(_phrase, rows))}."
        for (step, release), rows in groupby(_rows(analysis, tasks), lambda row: row[:2])
    ]


def _rows(analysis: Analysis, tasks: Iterable[Task]) -> Iterator[_Row]:
    inner_titles = {
        name: title
        for model in models.TOPIC_MODELS.values()
        for name, title in _titles(model.settings()).items()
    }
    for task in tasks:
        record, step = task.record, _title(analysis, task)
        titles = _titles(task.step.settings())
        automatic = analysis.automatic(task)
        values = record.settings | automatic
        if values.get("keywords"):
            values["keywords"] = keyword_lists.written(values["keywords"]).replace("\n", " | ")
        for name, value in values.items():
            yield _Row(step, record.release, titles.get(name, name), name, value, name in automatic)
        for model, settings in record.inner.items():
            for name, value in settings.items():
                title = inner_titles.get(name, name)
                yield _Row(f"{step}: {model}", record.release, title, name, value, value is None)


def _titles(settings: type[Settings]) -> dict[str, str]:
    return {name: field.title or name for name, field in settings.model_fields.items()}


def _title(analysis: Analysis, task: Task) -> str:
    if task.key != analysis.key(task.step):
        return f"{task.step.doing}, as the starting model"
    if task.step in STABILITY.values():
        return f"{task.inputs[0].step.doing} again from other seeds"
    return task.step.doing


def _phrase(row: _Row) -> str:
    value = shown(row.value)
    if len(value) > _LONGEST_VALUE and ", " in value[:_LONGEST_VALUE]:
        start = value[:_LONGEST_VALUE].rpartition(", ")[0]
        value = f"{start} and {value[len(start) :].count(', '):,} more in the Settings table"
    return f"{row.setting}: {value}{' (automatic)' * (row.automatic and row.value is not None)}"
