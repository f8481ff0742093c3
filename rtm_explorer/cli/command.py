"""What the commands share: their input, their settings and their progress."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rtm.errors import InputError
from rtm.executors import connect
from rtm.reading import File
from rtm.settings import SettingError, Settings
from rtm_explorer import models
from rtm_explorer.cli import flags as setting_flags
from rtm_explorer.cli import meaning, renaming, steering
from rtm_explorer.cli.flags import bytes_of
from rtm_explorer.cli.progress import progress_lines
from rtm_explorer.pipeline import progression, project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.meaning import working
from rtm_explorer.pipeline.sources import PathSource, SampleSource, UploadSource
from rtm_explorer.pipeline.step import Step
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE

Steps = Sequence[Step[Any]]

TOPIC_STEPS = (steps.GRAMMAR, *(steps.TRAINING[name] for name in models.TOPIC_MODELS))
_CONTEXT_STEPS = tuple(steps.TRAINING[name] for name in models.CONTEXTS)
SEGMENT_STEPS = (steps.SEGMENTS, *_CONTEXT_STEPS, steps.SUBJECTS)

_LISTS = {
    "--stop-list": ("stop_words", "a file of stop words"),
    "--term-list": ("terms", "a file of phrases to keep as one word, one a line"),
    "--synonym-list": ("synonyms", "a file of synonyms, one group a line"),
}


@dataclass(frozen=True)
class Command:
    steps: Steps
    """Those after the preparation whose settings are flags."""
    act: Callable[[Analysis, argparse.Namespace], None]
    own_flags: Callable[[argparse.ArgumentParser], None] = lambda parser: None
    has_topics: bool = False
    """It is about one topic model, which flags choose and steer."""

    def add_flags(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="files, folders, zips or a project")
        add("--sample", choices=list(CATALOGUE), help="a bundled sample, in place of files")
        add("--json", action="store_true", help="print JSON")
        for flag, (setting, described) in _LISTS.items():
            add(flag, dest=f"{setting}_file", type=Path, metavar="FILE", help=described)
        add("--scheduler", metavar="ADDRESS", help="run independent tasks on this Dask cluster")
        renaming.add_flags(parser)
        self.own_flags(parser)
        if self.has_topics:
            steering.add_flags(parser)
        setting_flags.add_settings(parser, self._all_steps())
        if any("meaning" in step.settings().model_fields for step in self.steps):
            meaning.add_flags(parser)

    def run(self, flags: argparse.Namespace) -> None:
        lines = progress_lines()
        with _opened(flags) as given, working(given.project, connect(flags.scheduler), lines):
            renaming.apply(given.project, given.source, flags)
            if given.project.holdings():  # A new one has no topics, and need not import the models.
                progression.set_out(given)
            chosen = [steps.TRAINING[flags.model]] if self.has_topics else []
            if chosen and flags.replay:
                steering.replay_project(given, flags, lambda each: _train(each, chosen, flags))
            changes = self._changes(given, flags)
            if meaning.asked_for(flags):  # The text's language chooses the model.
                prepared = Analysis(given.project, changes, given.source)
                compute(prepared, [steps.CORPUS], connect(), lambda doing, done: None)
                meaning.settle(flags, prepared.corpus)
                changes = self._changes(given, flags)
            if chosen and (keywords := steering.keywords(flags)) is not None:
                changes[chosen[0]] = changes[chosen[0]].replace(keywords=keywords)
            afresh = chosen if chosen and flags.afresh else []
            self.act(Analysis(given.project, changes, given.source, afresh), flags)

    def _changes(self, given: Analysis, flags: argparse.Namespace) -> dict[Step[Any], Settings]:
        changes = {
            step: setting_flags.with_flags(given.settings(step), flags)
            for step in self._all_steps()
        }
        return changes | {steps.CORPUS: _with_lists(changes[steps.CORPUS], flags)}

    def _all_steps(self) -> Steps:
        return [steps.READING, steps.CORPUS, *self.steps]


def _with_lists(preparation: Settings, flags: argparse.Namespace) -> Settings:
    """A file replaces the stop list, and adds to the other lists."""
    for setting, _ in _LISTS.values():
        if path := getattr(flags, f"{setting}_file"):
            from rtm.text.list_files import read_list

            kept = () if setting == "stop_words" else getattr(preparation, setting)
            entries = dict.fromkeys(kept + read_list(setting, bytes_of(path)))
            try:
                preparation = preparation.replace(**{setting: tuple(entries)})
            except SettingError as error:
                raise InputError(f"In {path}, {error.reason}.") from None
    return preparation


def run_steps(analysis: Analysis, targets: Steps, flags: argparse.Namespace) -> None:
    """Reading is silent until it has worked, so that bad input gives one line and no more."""
    first = steps.READING if list(targets) == [steps.READING] else steps.CORPUS
    compute(analysis, [first], connect(flags.scheduler), lambda doing, done: None)
    if report := str(analysis[steps.READING].report):
        print(report, file=sys.stderr)
    if first is steps.CORPUS:
        from rtm.text import notices

        for notice in notices(analysis.corpus):
            print(notice, file=sys.stderr)
    _train(analysis, targets, flags)
    if "model" in flags and (model := analysis.get(steps.TRAINING[flags.model])):
        for sentence in filter(None, [progression.done(analysis, flags.model), *model.notes_]):
            print(sentence, file=sys.stderr)


def _train(analysis: Analysis, targets: Steps, flags: argparse.Namespace) -> None:
    compute(analysis, targets, connect(flags.scheduler), progress_lines())


def require_writable(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Add --overwrite to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")


@contextmanager
def opened_project(path: Path) -> Iterator[Project]:
    """In a workspace of its own, which is deleted afterwards."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workspace = Workspace.at(Path(folder))
        with closing(workspace.database):  # Or Windows cannot delete it.
            if path.suffix.lower() != project_file.REFI_PROJECT:
                yield project_file.add_to(workspace, BytesIO(bytes_of(path)))
                return
            project, file = workspace.create(path.stem), File(path.name, bytes_of(path))
            project.set("source", UploadSource.keep(project, [file]).identity)
            _take_in_codings(project, [path])
            compute(Analysis(project), [steps.CORPUS], connect(), lambda doing, done: None)
            yield project


def _take_in_codings(project: Project, paths: Sequence[Path]) -> None:
    if coded := [path for path in paths if path.suffix.lower() == project_file.REFI_PROJECT]:
        from rtm_explorer.pipeline.exchange.files import take_in_sources

        take_in_sources(project, [File(path.name, bytes_of(path)) for path in coded])


@contextmanager
def _opened(flags: argparse.Namespace) -> Iterator[Analysis]:
    if bool(flags.files) == bool(flags.sample):
        raise InputError("Give either files or --sample.")
    if [path.suffix for path in flags.files] == [project_file.SUFFIX]:
        with opened_project(flags.files[0]) as project:
            yield Analysis(project)
    elif flags.sample:
        source = SampleSource(flags.sample)
        project = Workspace.in_memory().create(source.sample.title)
        yield Analysis(project, steps.suited_to(source.sample), source)
    else:
        project = Workspace.in_memory().create(flags.files[0].stem)
        _take_in_codings(project, flags.files)
        yield Analysis(project, source=PathSource(flags.files))
