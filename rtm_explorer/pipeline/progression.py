"""Keeping each topic model's history in step with what the project shows."""

from __future__ import annotations

from rtm._core.wording import listed
from rtm_explorer import models
from rtm_explorer.pipeline import stages, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.history import SUMMARY, History, summary_key
from rtm_explorer.storage.project import Project


def set_out(analysis: Analysis) -> None:
    """Before any training: make sure that it can go on from the topics and names on show."""
    if trained := _trained(analysis):
        adopt(analysis)
        for name in trained:
            analysis.topic_edits(name).settle()


def adopt(analysis: Analysis) -> None:
    """Make the analysis's settings and topic models the project's."""
    trained = _trained(analysis)
    for name in trained:
        keep_summary(analysis, name)
    with analysis.project.transaction():
        analysis.save_changes()
        for name in trained:
            step = steps.TRAINING[name]
            history, stage = analysis.history(step), analysis.stage(name)
            saved = History.of(analysis.project, step.name)
            if saved.visits != history.visits or saved.keys[:1] != [stage.key]:
                history.arrive(stage, done(analysis, name))


def keep_summary(analysis: Analysis, model_name: str) -> None:
    project, step = analysis.project, steps.TRAINING[model_name]
    if not project.holds(key := summary_key(analysis.key(step))):
        with project.making(key, SUMMARY) as file:
            project.store.file_store.put(file, analysis[step].summary(), {})


def release_old_results(project: Project, current: set[str]) -> None:
    """Of the history, only the summaries are sure to stay. A model can be made again from them."""
    summaries = {
        summary_key(key)
        for name in models.TOPIC_MODELS
        for key in History.of(project, steps.TRAINING[name].name).keys
    }
    project.release_old_results(current | summaries)


def _trained(analysis: Analysis) -> list[str]:
    return [name for name in models.TOPIC_MODELS if analysis.has(steps.TRAINING[name])]


def done(analysis: Analysis, model_name: str) -> str:
    """What led from the history's end to this model, naming topics as the user knew them."""
    step, stage = steps.TRAINING[model_name], analysis.stage(model_name)
    history = analysis.history(step)
    latest = history.latest
    if latest is None or stage.key in (each.key for each in history.with_same_topics(latest)):
        return ""
    wanted, clauses = stage.settings[step.name], []
    titles = {name: field.title for name, field in step.settings().model_fields.items()}
    reasons = [
        f"{titles[name]}: {_in_words(wanted[name])}"
        for name in stages.needs_fresh_start(latest.settings[step.name], wanted)
    ]
    if reasons or stage.start is None:
        went = "went back to your earlier topics" if stage.start else "started afresh"
        clauses.append(went + f" with {listed(reasons)}" * bool(reasons))
    if stage.key not in history.keys and (start := history.stage(stage.start)):
        notes = analysis.given_notes(model_name, start)

        def label(topic: int) -> str:
            note = notes.get(start.identities[topic])
            return f"{topic + 1} ({(note and note.name) or start.names[topic]})"

        clauses += stages.changes_to_topics(stage, start, step.name, label)
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "automatic" if value is None else str(value)
