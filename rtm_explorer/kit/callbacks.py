"""Widget callbacks that run to their end.

Streamlit abandons a callback at its next use of the session state if another click has arrived
meanwhile, which on a busy machine loses the first click. Here the next run takes it up again.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st


@dataclass
class _Call:
    action: Callable[[], object]
    tries_left: int = 3
    """Bounded, since an action that calls `st.rerun` looks just like one that was cut short."""


def lasting(action: Callable[[], object]) -> Callable[[], None]:
    """A callback for `action`, which must do no harm if begun twice."""
    calls = _unfinished()

    def callback() -> None:
        calls.append(_Call(action))
        _run(calls)

    return callback


def finish() -> None:
    _run(_unfinished())


def _unfinished() -> deque[_Call]:
    return st.session_state.setdefault("_unfinished-callbacks", deque())


def _run(calls: deque[_Call]) -> None:
    while calls:
        call = calls[0]
        call.tries_left -= 1
        try:
            if call.tries_left >= 0:
                call.action()
        except Exception:  # Streamlit's interruptions are not Exceptions.
            calls.popleft()
            raise
        calls.popleft()
