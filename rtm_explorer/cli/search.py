"""The command that searches: for exact words, or by meaning."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from rtm import explore
from rtm.errors import InputError
from rtm_explorer.cli import meaning
from rtm_explorer.cli.command import Command, run_steps
from rtm_explorer.cli.printing import print_table
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.meaning import chosen

if TYPE_CHECKING:
    import pandas as pd


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--exact", metavar="WORDS", help="list every use of a word or phrase")
    add("--question", metavar="TEXT", help="list the passages about this; add --meaning")
    add("--like", metavar="DOCUMENT", help="list the passages most like the document of this id")
    parser.add_argument(
        "--passages", type=int, default=10, metavar="N", help="how many passages (default: 10)"
    )
    meaning.add_flags(parser)


def found(analysis: Analysis, flags: argparse.Namespace) -> tuple[pd.DataFrame, list[str]]:
    """The results, and those of their columns that are printed to be read."""
    if flags.passages < 1:
        raise InputError("--passages must be at least 1.")
    run_steps(analysis, [steps.CORPUS], flags)
    corpus, choice = analysis.corpus, meaning.asked_for(flags)
    if flags.exact is not None:
        table = explore.concordance(corpus, flags.exact)
        for note in table.attrs["notes"]:
            print(note, file=sys.stderr)
        return table, ["document", "before", "match", "after"]
    cite = cited_columns(analysis.project, corpus)
    if flags.like is not None:
        choice = choice or chosen(analysis.project) or True
        table = explore.more_like_this(
            corpus, flags.like, n=flags.passages, meaning=choice, cite=cite
        )
    else:
        if not choice:
            print("Without --meaning, the question's own words decide.", file=sys.stderr)
        table = explore.search_by_meaning(
            corpus, flags.question, flags.passages, meaning=choice, cite=cite
        )
    if not flags.json:
        table["text"] = [" ".join(text.split()) for text in table["text"]]
    return table, ["rank", "document", "start", "end", "text"]


def _print(analysis: Analysis, flags: argparse.Namespace) -> None:
    table, brief = found(analysis, flags)
    print_table("results", table, flags, brief)


COMMAND = Command((), _print, add_flags)
