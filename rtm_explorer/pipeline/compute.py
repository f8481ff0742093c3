"""Computing the results that an analysis lacks."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import psutil

from rtm.errors import InputError
from rtm.progress import Progress
from rtm_explorer.pipeline import meaning
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Start, Step, Task, Work

if TYPE_CHECKING:
    from rtm.executors import Executor

Report = Callable[[str, float], None]
"""Called with what is being done and the share of the whole that is done. It cancels by raising."""

_USABLE_MEMORY = 0.8


def compute(
    analysis: Analysis, targets: Collection[Step[Any]], executor: Executor, report: Report
) -> None:
    """Store each target's result. What is already stored is not computed again."""
    project = analysis.project
    missing = {t.key: t for step in targets for t in _missing(analysis, analysis.task(step))}
    analysis.keep_defaults()
    total, done = sum(task.step.share for task in missing.values()), 0.0
    for task in missing.values():
        if task.start and not task.start.steering and _is_of_another_text(analysis, task.start):
            analysis.renew(task.step)
            compute(analysis, targets, executor, report)
            return

        def progress(part: float, step: Step[Any] = task.step, before: float = done) -> None:
            report(step.doing, (before + step.share * part) / total)

        made = time.time()
        analysis.records.save(task.record, made=made)  # First, so that no result is without one.
        with project.making(task.key, task.step.name), meaning.working(project, executor, report):
            _store(analysis, task, Work(progress, executor))
            analysis.records.save(task.record, made=made, automatic=analysis.automatic(task))
        done += task.step.share


def _is_of_another_text(analysis: Analysis, start: Start) -> bool:
    """As after choosing another column. Going on would leave the names on unrelated topics."""
    return not analysis.summary(start.key).fits(analysis.corpus)


def _missing(analysis: Analysis, task: Task) -> Iterator[Task]:
    """Inputs first. What only started a stored result is not needed again."""
    if not analysis.project.holds(task.key):
        for needed in filter(None, [*task.inputs, task.start and task.start.whole]):
            yield from _missing(analysis, needed)
        yield task


def _store(analysis: Analysis, task: Task, work: Work) -> None:
    file_store, name = analysis.project.store.file_store, analysis.project.file_name(task.key)
    with _acquired(file_store.lock(name, "make"), work.progress):
        if file_store.has(name):
            return
        work.progress(0.0)
        inputs = [analysis.result(needed) for needed in task.inputs] or [analysis.source]
        _require_memory(task, inputs)
        if start := task.start:
            earlier = analysis.result(start.whole) if start.whole else analysis.summary(start.key)
            inputs += [earlier, start.steering]
        result = task.step.run(work, task.settings, *inputs)
        file_store.put(name, result, analysis.referred_to_by(task))


@contextmanager
def _acquired(lock: Any, progress: Progress) -> Iterator[None]:
    """Wait for another project's job that is making the same result, and stay cancellable."""
    while not lock.acquire(timeout=0.2):
        progress(0.0)
    try:
        yield
    finally:
        lock.release()


def _require_memory(task: Task, inputs: list[Any]) -> None:
    if task.step.memory is None:
        return
    needed = task.step.memory(task.settings, *inputs)
    free = psutil.virtual_memory().available * _USABLE_MEMORY
    if needed > free:
        raise InputError(
            f"{task.step.doing} would need about {needed / 1e9:,.1f} GB of memory, and "
            f"{free / 1e9:,.1f} GB can be spared. {task.step.to_save_memory}."
        )
