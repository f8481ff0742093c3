"""The `rtm-explorer` command. docs/reference/command-line.md describes it."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import NoReturn

from rtm._core import threads
from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.cli import serve

COMMANDS = {
    "read": ("commands:READ", "Show the documents and words found in files."),
    "search": ("search:COMMAND", "Find exact words, or passages by meaning."),
    "grammar": ("commands:GRAMMAR", "List Re-Pair's rules."),
    "topics": ("commands:TOPICS", "Train a topic model and list its topics."),
    "effects": ("effects:COMMAND", "Compare groups, with other columns held constant."),
    "segment": ("commands:SEGMENT", "Find where each document changes subject."),
    "subjects": ("commands:SUBJECTS", "Learn the subjects that recur across documents."),
    "compare": ("commands:COMPARING", "Score RTM and LDA on held-out text."),
    "sweep": ("commands:SWEEPING", "Try several numbers of topics."),
    "stability": ("commands:RESEEDING", "Retrain from other seeds, and score each topic."),
    "export": (
        "export:COMMAND",
        "Write tables, a report, the methods or a record for reviewers.",
    ),
    "lesson": ("lesson:COMMAND", "Save the teaching views as files that play offline."),
    "project": ("project:COMMAND", "List or change a saved project's files, names and codings."),
}
"""Where each is in this package, and its help. Only the one that is run is imported."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(arguments)
        sys.stdout.flush()
    except InputError as error:
        message = " ".join([str(error), *getattr(error, "__notes__", ())])
        sys.exit(f"rtm-explorer: {' '.join(message.splitlines())}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Keep the last flush at exit quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: Sequence[str]) -> None:
    parser = _Parser("rtm-explorer", description="With no command, starts the app.")
    parser.add_argument("--version", action="version", version=__version__)
    serve.add_flags(parser)
    parser.set_defaults(run=serve.start)
    subparsers = parser.add_subparsers(dest="command", title="commands, which need no browser")
    for name, (place, about) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=about, description=about)
        if name in arguments:
            command = resolve_name(f"{__name__}.{place}")
            command.add_flags(subparser)
            subparser.set_defaults(run=command.run)
    flags = parser.parse_args(arguments)
    with threads.serial_blas:
        flags.run(flags)
