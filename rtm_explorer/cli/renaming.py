"""The flags that rename a column's values and speakers."""

from argparse import ArgumentParser, Namespace

from rtm.executors import connect
from rtm.reading.renaming import Renaming
from rtm_explorer.cli.flags import with_flags
from rtm_explorer.pipeline import renaming, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.sources import TextSource
from rtm_explorer.storage.project import Project


def add_flags(parser: ArgumentParser) -> None:
    for flag, names, what in (
        ("--rename-value", ("COLUMN", "OLD", "NEW"), "a column's value"),
        ("--rename-speaker", ("OLD", "NEW"), "a speaker"),
    ):
        parser.add_argument(
            flag,
            nargs=len(names),
            metavar=names,
            action="append",
            default=[],
            help=f"give {what} a new name. Repeat it for each; two with one name are merged",
        )


def apply(project: Project, source: TextSource, flags: Namespace) -> None:
    """The names are checked against the text as the other flags read it."""
    values: dict[str, dict[str, str]] = {}
    for column, old, new in flags.rename_value:
        values.setdefault(column, {})[old] = new
    if wanted := Renaming.of(values, dict(flags.rename_speaker)):
        settings = with_flags(Analysis(project, source=source).settings(steps.READING), flags)
        analysis = Analysis(project, {steps.READING: settings}, source)
        compute(analysis, [steps.READING], connect(), lambda doing, done: None)
        renaming.rename_as_in(analysis, wanted)
