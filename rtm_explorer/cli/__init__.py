"""The `rtm-explorer` command. docs/reference/command-line.md describes it."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from rtm._core import threads
from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.cli import serve
from rtm_explorer.cli.commands import COMMANDS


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
    subparsers = parser.add_subparsers(dest="command", title="commands, which need no browser")
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.help, description=command.help)
        if name in arguments:  # A command's flags come from its models, which are slow to import.
            command.add_flags(subparser)
    flags = parser.parse_args(arguments)
    with threads.serial_blas:
        if flags.command:
            gc.set_threshold(100_000)  # Or a large corpus's documents are searched over and over.
            COMMANDS[flags.command].run(flags)
        else:
            serve.start(flags)
