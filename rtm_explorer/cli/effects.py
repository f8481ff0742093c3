"""The flags that ask for effects, which `effects` and `export` share."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import numpy as np

from rtm.errors import InputError
from rtm.executors import connect
from rtm_explorer.cli.command import TOPIC_STEPS, Command, run_steps
from rtm_explorer.cli.printing import print_table
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute

if TYPE_CHECKING:
    import pandas as pd


def add_question_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("effects").add_argument
    add("--compare", metavar="COLUMN", help="the column whose groups to compare, or date")
    for flag, name, described in (
        ("--control", "COLUMN", "hold this constant"),
        ("--categories", "COLUMN", "treat these numbers as categories"),
        ("--line", "COLUMN", "give these numbers a straight line, not a curve"),
        ("--curve", "COLUMN", "give these numbers a curve, though they have few values"),
        ("--search", "WORDS", "also compare the use of this word or phrase"),
    ):
        add(flag, action="append", default=[], metavar=name, help=f"{described}; may be repeated")
    add("--moderator", metavar="COLUMN", help="compare within each of its groups")
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--cluster", metavar="COLUMN", help="names the person or place behind several documents")
    add("--baseline", metavar="VALUE", help="the group to compare with (default: the first)")


def add_flags(parser: ArgumentParser) -> None:
    add_question_flags(parser)
    parser.add_argument(
        "--on",
        choices=["topics", "searches", "codes"],
        help="what to compare (default: searches if --search is given, or else topics)",
    )


def adopt(analysis: Analysis, flags: Namespace) -> None:
    """The flags' question replaces a saved project's. A wrong column fails before any training."""
    from rtm.explore.adjusting.rows import rows_for
    from rtm_explorer.pipeline.effects import Choice, choose

    kinds = "categories", "line", "curve"
    given = {
        "controls": flags.control,
        "searches": flags.search,
        "treat_as": {name: kind for kind in kinds for name in getattr(flags, kind)},
    } | {name: getattr(flags, name) for name in ("moderator", "weights", "cluster", "baseline")}
    if flags.compare is None:
        if any(given.values()):
            raise InputError("Say which groups to compare: --compare COLUMN.")
        return
    choice = Choice(compare=flags.compare, **given)
    compute(analysis, [steps.CORPUS], connect(flags.scheduler), lambda doing, done: None)
    rows_for(analysis.corpus, choice.question, np.ones(len(analysis.corpus), np.bool_))
    choose(analysis.project, choice)


def found(analysis: Analysis, flags: Namespace) -> tuple[pd.DataFrame, list[str]]:
    """The effects, and those of their columns that are printed to be read."""
    from rtm_explorer.pipeline.effects import Subject, chosen, effects
    from rtm_explorer.pipeline.named_model import NamedModel

    adopt(analysis, flags)
    if (choice := chosen(analysis.project)) is None:
        raise InputError("Say which groups to compare: --compare COLUMN.")
    subject: Subject = flags.on or ("searches" if flags.search else "topics")
    run_steps(
        analysis, [steps.TRAINING[flags.model] if subject == "topics" else steps.CORPUS], flags
    )
    result = effects(NamedModel(analysis, flags.model), choice, subject)
    for note in result.answer.notes:
        print(note, file=sys.stderr)
    table = result.table()
    brief = "level", "within", "within_baseline", "estimate", "low", "high", "flagged", "sentence"
    return table, [table.columns[0], *brief]


def _print(analysis: Analysis, flags: Namespace) -> None:
    table, brief = found(analysis, flags)
    print_table("effects", table, flags, brief)


COMMAND = Command(TOPIC_STEPS, _print, add_flags, has_topics=True)
