"""The `project` command: list a saved project's files, or change them and its names."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from rtm._core.atomic import replacing
from rtm.errors import InputError
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.cli import renaming
from rtm_explorer.cli.command import opened_project, require_writable
from rtm_explorer.cli.flags import bytes_of
from rtm_explorer.cli.progress import progress_lines
from rtm_explorer.pipeline import file_list, growth, project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.file_list import FileChange, uploads_of
from rtm_explorer.pipeline.sources import source_of
from rtm_explorer.storage.project import Project


class ProjectCommand:
    def add_flags(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project", type=Path, metavar="PROJECT", help=f"{project_file.SUFFIX} or .qdpx")
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        add("--add", type=Path, metavar="FILE", help="files, folders or zips", **several)
        add(
            "--remove", metavar="NAME", help="listed files, or ZIP/FILE for one in a zip", **several
        )
        add("--replace", action="store_true", help="an added file replaces one of the same name")
        add(
            "--take-in",
            type=Path,
            metavar="FILE",
            help="a colleague's .rtmproject or .qdpx, or a codebook (.qdc)",
            **several,
        )
        renaming.add_flags(parser)
        add("--to", type=Path, metavar="FILE", help="where to write the changed project")
        add("--overwrite", action="store_true", help="replace that file if it exists")

    def run(self, flags: Namespace) -> None:
        changes = flags.add, flags.remove, flags.take_in, flags.rename_value, flags.rename_speaker
        if flags.to or any(changes):
            if flags.to is None or flags.to.suffix != project_file.SUFFIX:
                raise InputError(f"Say where to write the result: --to NAME{project_file.SUFFIX}.")
            require_writable(flags.to, flags.overwrite)
        added = [file for path in flags.add for file in _files_at(path)]
        with opened_project(flags.project) as project:
            if added or flags.remove:
                _change_files(project, FileChange(added, flags.remove, flags.replace))
            renaming.apply(project, source_of(project), flags)
            for path in flags.take_in:
                _take_in(Analysis(project), File(path.name, bytes_of(path)))
            if flags.to:
                with replacing(flags.to) as file:
                    file.write(project_file.to_bytes(project))
            _list_files(Analysis(project))


def _files_at(path: Path) -> list[File]:
    """A folder's name is part of its files' names, as when it is uploaded."""
    if not path.is_dir():
        return [File(path.name, bytes_of(path))]
    folder = path.resolve()
    inside = sorted(each for each in folder.rglob("*") if each.is_file())
    if not inside:
        raise InputError(f"The folder {path} holds no files.")
    return [File(each.relative_to(folder.parent).as_posix(), bytes_of(each)) for each in inside]


def _change_files(project: Project, change: FileChange) -> None:
    from rtm_explorer.exports.catalogue import unplaced_notice
    from rtm_explorer.pipeline.unplaced import unplaced

    staying = [row for row in uploads_of(source_of(project)) if row[0] not in change.removed]
    remarks = file_list.plan(staying, replace(change, removed=())).remarks if change.added else []
    growth.change_files(project, change, connect(), progress_lines())
    analysis = Analysis(project)
    if count := len(unplaced(analysis)):
        remarks.append(unplaced_notice(count))
    for line in filter(None, [str(analysis[steps.READING].report), *remarks]):
        print(line, file=sys.stderr)


def _take_in(analysis: Analysis, file: File) -> None:
    from rtm_explorer.pipeline.exchange.files import take_in_file

    compute(analysis, [steps.CORPUS], connect(), lambda doing, done: None)
    print(*take_in_file(analysis, file), sep="\n", file=sys.stderr)


def _list_files(analysis: Analysis) -> None:
    if analysis.sample:
        print(f"{analysis.sample.title}\ta sample")
        return
    compute(analysis, [steps.READING], connect(), lambda doing, done: None)
    for name, documents in growth.documents_by_file(analysis).items():
        print(name, documents, sep="\t")


COMMAND = ProjectCommand()
