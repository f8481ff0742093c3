"""The sentences on keywords, and on the steps from the first topics to the present ones."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rtm._core.wording import listed, plural
from rtm_explorer.exports.methods.wording import quoted, shown
from rtm_explorer.models import Model
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.setting_fields import fields_of
from rtm_explorer.pipeline.stages import changes_to_keywords, changes_to_topics
from rtm_explorer.storage.history import Stage

_MOST_ENTRIES = 20


def steering_sentences(analysis: Analysis, model: Model) -> Iterator[str]:
    step = steps.TRAINING[model.id]
    stages = list(analysis.history(step).ancestry(analysis.stage(model.id)))[::-1]
    first = stages[0]
    if len(stages) > 1:
        release = f" in version {first.release}" * (first.release != stages[-1].release)
        yield (
            f"The first model, with {plural(len(first.names), 'topic')}, was fitted{release} by "
            f"{first.method}."
        )
    if guided := list(changes_to_keywords({}, first.settings[step.name])):
        yield f"From the start we {listed(guided)}."
    done = [listed(_clauses(analysis, model, *pair)) for pair in pairwise(stages)]
    if len(done) == 1:
        yield f"Training went on from it after we {done[0]}."
    elif done:
        numbered = "; ".join(f"({number}) {clause}" for number, clause in enumerate(done, 1))
        yield (
            f"Training went on from it in {len(done)} steps, in which, with topics numbered as "
            f"they were before each, we {numbered}."
        )
    if any(stage.settings[step.name].get("keywords") for stage in stages):
        yield (
            "A topic with keywords started from the passages that hold them, or from the topic "
            "that held most of them, and no other topic could emit them."
        )
    yield from analysis[step].notes_


def _clauses(analysis: Analysis, model: Model, start: Stage, stage: Stage) -> list[str]:
    step = steps.TRAINING[model.id]
    clauses = ["added or removed files"] * (start.source != stage.source)
    for task in (*analysis.task(step).foundations(), analysis.task(step)):
        kind, name = task.step.settings(), task.step.name
        before, now = (kind.restored(each.settings[name]) for each in (start, stage))
        for field in fields_of(kind):
            old, new = getattr(before, field.name), getattr(now, field.name)
            if old != new and not (field.name == "n_topics" and stage.steering):
                clauses += _changed(f"“{field.title}”", old, new)
    clauses += changes_to_topics(stage, start, step.name, lambda topic: str(topic + 1))
    return clauses or ["prepared the text again"]


def _changed(title: str, old: Any, new: Any) -> list[str]:
    if not isinstance(new, tuple):
        return [f"changed {title} from {_value(old)} to {_value(new)}"]
    if not isinstance(old, tuple):
        return [f"gave {title} a list of {plural(len(new), 'entry', 'entries')}"]
    added, removed = [x for x in new if x not in old], [x for x in old if x not in new]
    return [
        *([f"added {_entries(added)} to {title}"] if added else []),
        *([f"removed {_entries(removed)} from {title}"] if removed else []),
    ]


def _value(value: Any) -> str:
    return _entries(list(value)) if isinstance(value, tuple) else shown(value)


def _entries(entries: list[str]) -> str:
    is_short = 0 < len(entries) <= _MOST_ENTRIES
    return quoted(entries) if is_short else plural(len(entries), "entry", "entries")
