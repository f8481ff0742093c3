"""Progress on the terminal."""

import sys

from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.compute import Report


def progress_lines() -> Report:
    """A few for each step but the reading."""
    shown: set[tuple[str, int]] = set()

    def show(doing: str, done: float) -> None:
        if doing != steps.READING.doing and (doing, int(done * 5)) not in shown:
            shown.add((doing, int(done * 5)))
            print(f"{done:4.0%} {doing}", file=sys.stderr)

    return show
