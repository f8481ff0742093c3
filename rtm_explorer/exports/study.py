"""An analysis carried out again from its files, by the script in a record for reviewers.

It takes the same steps as the app, in a project of its own that is not kept.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import rtm
from rtm.errors import InputError
from rtm.executors import connect
from rtm.progress import Progress
from rtm.reading import File, Reading
from rtm_explorer.annotations import kinds
from rtm_explorer.exports import catalogue, results
from rtm_explorer.pipeline import effects, meaning, project_file, replay, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.sources import SampleSource, TextSource
from rtm_explorer.pipeline.step import Step
from rtm_explorer.storage.history import History
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

FILES, REPRODUCED = "files", "reproduced"
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class _Originals:
    folder: Path
    names: Sequence[str]

    @property
    def identity(self) -> Any:
        return {"originals": list(self.names)}

    def read(self, settings: rtm.ReadSettings, progress: Progress) -> Reading:
        paths = {name: self.folder / name for name in self.names}
        found = [p if p.is_dir() else File(name, _bytes(p)) for name, p in paths.items()]
        return rtm.read_documents(found, settings, progress)


class Study:
    """`script` is the path of the script, beside which everything lies. Give it the names of
    `files`, or a bundled `sample`, or a saved `project` whose model is taken as it stands.
    """

    def __init__(
        self,
        script: str | Path,
        model: str,
        *,
        files: Sequence[str] = (),
        sample: str | None = None,
        project: str | None = None,
    ) -> None:
        self._folder, self._model = Path(script).resolve().parent, model
        self._source: TextSource | None = None
        self._project: Project
        if project:
            data = BytesIO(_bytes(self._folder / project))
            self._unpacked = TemporaryDirectory(ignore_cleanup_errors=True)
            self._project = project_file.add_to(Workspace.at(Path(self._unpacked.name)), data)
        else:
            self._project = Workspace.in_memory().create("Reproduced")
            originals = _Originals(self._folder / FILES, files)
            self._source = SampleSource(sample) if sample else originals
        self._history = History(self._project, steps.TRAINING[model].name, [])

    @property
    def analysis(self) -> Analysis:
        return Analysis(self._project, source=self._source)

    def annotate(self, name: str) -> None:
        """Take the renamings, codes and corrected boundaries in a JSON file."""
        entries = json.loads(_bytes(self._folder / name))
        kinds.check(entries)
        self._project.update(entries)

    def train(
        self, settings: Mapping[str, Mapping[str, Any]], steering: dict[str, Any] | None = None
    ) -> None:
        """Train the model, or go on from the last. `settings` are by step, and the rest stay."""
        self._history = replay.advance(
            self._history,
            self._model,
            self._changes(settings),
            steering,
            lambda analysis: self._compute(analysis, steps.TRAINING[self._model]),
            self._source,
        )

    def compute(self, step: str, settings: Mapping[str, Mapping[str, Any]]) -> None:
        """Any further step, such as finding where the subject changes."""
        analysis = Analysis(self._project, self._changes(settings), self._source)
        self._compute(analysis, self._steps()[step])
        analysis.save_changes()

    def name(self, topic: int, name: str = "", note: str = "", hidden: bool = False) -> None:
        """Topics count from 1, as in the app."""
        edits = self.analysis.topic_edits(self._model)
        if topic > edits.model.n_topics_:
            raise InputError(f"There is no topic {topic} to name: the model came out otherwise.")
        edits.save(topic - 1, name=name, note=note, hidden=hidden)

    def effects(self, compare: str, **arguments: Any) -> None:
        """The arguments are those of `rtm.explore.effects`."""
        effects.choose(self._project, effects.Choice(compare=compare, **arguments))

    def write(self, quotes: bool = True) -> None:
        """The tables, figures, report and methods, into a folder beside the script."""
        for name, data in results.files(self.analysis, self._model, quotes).items():
            path = self._folder / REPRODUCED / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def check(self) -> None:
        """Compare each table with the record's, and exit with an error if any differs."""
        verdicts = {
            path.name: _difference(path, self._folder / REPRODUCED / results.TABLES / path.name)
            for path in sorted((self._folder / results.TABLES).glob("*.csv"))
        }
        for name, difference in verdicts.items():
            print(f"{name}: {difference or 'reproduced'}")
        if any(verdicts.values()):
            raise SystemExit("Some tables differ from the record's. See README.txt.")

    def _steps(self) -> dict[str, Step[Any]]:
        needed = (step for table in catalogue.TABLES.values() for step in table.needs)
        every = steps.READING, *steps.TRAINING.values(), *STABILITY.values(), *needed
        return {step.name: step for step in every}

    def _changes(self, settings: Mapping[str, Mapping[str, Any]]) -> dict[Step[Any], Any]:
        now, known = self.analysis, self._steps()
        return {
            known[name]: now.task(known[name]).settings.replace(**values)
            for name, values in settings.items()
        }

    def _compute(self, analysis: Analysis, step: Step[Any]) -> None:
        def report(doing: str, done: float) -> None:
            pass

        compute(analysis, [steps.CORPUS], connect(), report)
        if choice := getattr(analysis.settings(step), "meaning", False):
            meaning.fetch(choice, analysis.corpus, report)
        compute(analysis, [step], connect(), report)


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise SystemExit(f"{path} is missing. README.txt lists the files that the script needs.")
    return path.read_bytes()


def _difference(recorded: Path, reproduced: Path) -> str:
    """Numbers may differ in their last digits, as they do between processors."""
    if not reproduced.exists():
        return "was not reproduced"
    old, new = pd.read_csv(recorded), pd.read_csv(reproduced)
    if old.shape != new.shape or list(old.columns) != list(new.columns):
        return "has other rows or columns"
    for column in old:
        try:
            pd.testing.assert_series_equal(
                old[column], new[column], check_dtype=False, rtol=_TOLERANCE, atol=_TOLERANCE
            )
        except AssertionError:
            return f"differs in the column “{column}”"
    return ""
