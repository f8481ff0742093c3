"""Long work, run outside any page's rerun on one bounded pool."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from rtm.errors import InputError
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.server.private_log import log_failure
from rtm_explorer.storage.store import LOCAL_OWNER

MAX_JOBS_PER_OWNER = 4
"""Running and waiting."""
_SECONDS_TO_JUDGE = 5


class _CancelledError(Exception):
    pass


@dataclass(eq=False)
class Job:
    owner: str
    project_id: str
    work: Callable[[Report], None] | None
    """Dropped when it ends, with the uploads that it holds."""
    doing: str = "Waiting for its turn"
    done: float = 0.0
    since: tuple[float, float] | None = None
    """When the bar last set out, and from what share."""
    error: str | None = None
    cancelled: bool = False
    was_stopped: bool = False
    """A cancel may come too late to stop anything."""
    forgotten: bool = False
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def seconds_left(self) -> float | None:
        """None until there is enough to go on."""
        if self.since is None:
            return None
        began, share = self.since
        seconds, gained = time.monotonic() - began, self.done - share
        if gained < (0.05 if seconds < _SECONDS_TO_JUDGE else 0.001):
            return None
        return seconds * (1 - self.done) / gained


class Jobs:
    """Each owner has one job running at a time, and owners take turns, so none starves the rest."""

    def __init__(self, workers: int, max_seconds: float | None = None) -> None:
        self._max_seconds = max_seconds
        self._changed = threading.Condition()
        self._jobs: dict[str, list[Job]] = {}
        self._turns: deque[str] = deque()
        for _ in range(workers):
            # Daemons, unlike an executor's threads, do not hold up Ctrl+C.
            threading.Thread(target=self._serve, name="rtm-job", daemon=True).start()

    def submit(self, owner: str, project_id: str, work: Callable[[Report], None]) -> Job:
        with self._changed:
            active = self.active(owner)
            if len(active) >= MAX_JOBS_PER_OWNER:
                raise InputError(
                    f"You have {len(active)} jobs under way. Wait for one to end, or cancel one."
                )
            job = Job(owner, project_id, work)
            self._jobs[owner] = [*active, job]  # A new try replaces the last one's error.
            if not active:
                self._turns.append(owner)
                self._changed.notify()
        return job

    def active(self, owner: str) -> list[Job]:
        return [job for job in self._jobs.get(owner, []) if not job.finished.is_set()]

    def failed(self, owner: str) -> list[Job]:
        return [job for job in self._jobs.get(owner, []) if job.error]

    def cancelled(self, owner: str) -> list[Job]:
        """Those that have ended after a cancel, whether or not it stopped them."""
        ended = (job for job in self._jobs.get(owner, []) if job.finished.is_set())
        return [job for job in ended if job.cancelled and not (job.forgotten or job.error)]

    def cancel(self, job: Job) -> None:
        """A running job stops at its next report, and a waiting one when its turn comes."""
        job.cancelled = True

    def forget(self, owner: str, project_id: str) -> None:
        """Cancel the jobs of a project that is being deleted, and say no more of them."""
        for job in self._jobs.get(owner, []):
            if job.project_id == project_id:
                job.cancelled, job.forgotten, job.error = True, True, None

    def dismiss(self, owner: str) -> None:
        with self._changed:
            self._jobs[owner] = self.active(owner)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._turns)
                job = self.active(self._turns.popleft())[0]
            self._run(job)
            with self._changed:
                job.work = None
                job.finished.set()
                if self.active(job.owner):
                    self._turns.append(job.owner)

    def _run(self, job: Job) -> None:
        started = time.monotonic()
        job.since = (started, 0.0)
        limit = None if job.owner == LOCAL_OWNER else self._max_seconds

        def report(doing: str, done: float) -> None:
            if job.cancelled:
                raise _CancelledError
            if limit and time.monotonic() - started > limit:
                raise InputError(
                    f"A job may run for {limit / 60:g} minutes here. Use less text or fewer topics."
                )
            if doing != job.doing and done < job.done:  # Work with a bar of its own begins or ends.
                job.since, job.done = (time.monotonic(), done), done
            job.doing, job.done = doing, max(job.done, done)

        try:
            if job.work:
                job.work(report)
        except Exception as error:
            # Whatever a cancelled job raises is no fault: its project may have been deleted.
            if job.cancelled:
                job.was_stopped = True
            else:
                job.error = _explain(error, job.doing)


def _explain(error: Exception, doing: str) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{doing} ran out of memory. Use less text or fewer topics."
    log_failure(error)
    return f"{doing} failed through a fault in RTM Explorer. Your work is intact."
