"""The one button's analysis of 50M words beside that of 5M, step by step."""

import threading
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.harness import Options, duration, print_table
from benchmarks.shapes import analysed, measured
from rtm_explorer.pipeline import steps
from rtm_explorer.server import first_use

N_TOPICS = 100
_SAMPLING_SECONDS = 0.02
_ALL = "In all"


class _Meter:
    """Each step's CPU time and peak memory, told from the pipeline's reports of its progress."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.before: dict[str, int] = {}
        self.peak: dict[str, int] = defaultdict(int)
        self._process, self._since = psutil.Process(), time.process_time()
        self._doing = steps.READING.doing
        threading.Thread(target=self._sample, daemon=True).start()

    def report(self, doing: str, done: float) -> None:
        now = time.process_time()
        self.seconds[self._doing] += now - self._since
        self._doing, self._since = doing, now
        if doing not in self.before:
            self.before[doing] = self._process.memory_info().rss

    def _sample(self) -> None:
        while True:
            doing, held = self._doing, self._process.memory_info().rss
            self.peak[doing] = max(self.peak[doing], held)
            time.sleep(_SAMPLING_SECONDS)


def measure(path: Path) -> dict[str, tuple[float, str]]:
    """For each step, its seconds and its memory: the peak, what it added, and the estimate."""
    for part in first_use.PARTS:
        part()
    meter, topics = _Meter(), {"n_topics": N_TOPICS}
    analysis = analysed(path, {steps.LDA: topics, steps.RTM: topics}, meter.report)
    meter.report(_ALL, 1)
    rows = {}
    for task in analysis.tasks(steps.EVERY_MODEL):
        doing, estimate = task.step.doing, task.step.memory
        memory = f"{meter.peak[doing] / 1e9:.2f} GB"
        if estimate:
            needed = estimate(task.settings, *map(analysis.result, task.inputs))
            added = max(meter.peak[doing] - meter.before[doing], 0)
            memory += f" ({added / 1e9:.2f} of {needed / 1e9:.2f})"
        rows[doing] = meter.seconds[doing], memory
    peak = max(meter.peak[doing] for doing in rows)
    size = f"{peak / 1e9:.2f} GB; {len(analysis.corpus.forms):,} types"
    return rows | {_ALL: (sum(meter.seconds.values()), size)}


def report(options: Options) -> None:
    names = ("1,000 words",) * 2 if options.quick else ("5M", "50M")
    (_, small), (_, large) = measured(measure, names)
    header = ["", *names, "Ratio", *(f"Peak at {name} (added, of the estimate)" for name in names)]
    rows = (
        [step, duration(less), duration(more), f"{more / less:.1f}", low, high]
        for step, (less, low), (more, high) in zip(
            small, small.values(), large.values(), strict=True
        )
    )
    print_table(f"The one button with {N_TOPICS} topics, in CPU time", header, rows)
