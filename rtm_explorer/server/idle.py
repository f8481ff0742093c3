"""Work that nobody waits for, done in the pauses between clicks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rtm.errors import InputError
from rtm_explorer.private_log import log_failure

_PAUSE_SECONDS = 0.3
"""Long enough for the browser, which may share this machine, to have drawn the last page."""


class Idle:
    """Each owner has at most one piece of work waiting: an iterator, advanced step by step."""

    def __init__(self, is_busy: Callable[[], bool]) -> None:
        self._is_busy = is_busy
        self._changed = threading.Condition()
        self._waiting: dict[str, Iterator[object]] = {}
        self._pages = 0
        self._last_page = 0.0
        threading.Thread(target=self._serve, name="rtm-idle", daemon=True).start()

    def submit(self, owner: str, work: Iterator[object]) -> None:
        with self._changed:
            self._waiting[owner] = work
            self._changed.notify()

    @contextmanager
    def drawing_page(self) -> Iterator[None]:
        with self._changed:
            self._pages += 1
        try:
            yield
        finally:
            with self._changed:
                self._pages -= 1
                self._last_page = time.monotonic()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
            while (
                self._pages
                or self._is_busy()
                or self._last_page + _PAUSE_SECONDS > time.monotonic()
            ):
                time.sleep(_PAUSE_SECONDS / 3)
            self._step()

    def _step(self) -> None:
        with self._changed:
            owner, work = next(iter(self._waiting.items()))
        try:
            next(work)
            return
        except (StopIteration, InputError):  # The page that needs the result gives the message.
            pass
        except Exception as error:
            log_failure(error)
        with self._changed:
            if self._waiting[owner] is work:
                del self._waiting[owner]
