"""How long computations report, and how they are cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share of the work that is done, 0 to 1. It cancels the work by raising."""


def silent(done: float) -> None:
    """The default `Progress`."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """The `Progress` of a part that covers `start` to `stop` of the whole."""
    return lambda done: progress(start + (stop - start) * done)
