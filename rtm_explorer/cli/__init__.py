"""The `rtm-explorer` command. docs/command-line.md describes it."""

import sys

from rtm.errors import InputError


def main() -> None:
    try:
        from rtm_explorer.cli import serve

        serve.run(sys.argv[1:])
    except InputError as error:
        sys.exit(f"rtm-explorer: {error}")
