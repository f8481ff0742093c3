"""Independent tasks, run on this machine's threads or on a Dask cluster, with the same results."""

import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar

from rtm._core import threads
from rtm.errors import InputError
from rtm.progress import Progress, silent

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_running: ContextVar[Progress] = ContextVar("running", default=silent)


class Executor(Protocol):
    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        progress: Progress = silent,
        keep: Callable[[int, Result], None] | None = None,
    ) -> list[Result]:
        """`[function(shared, task) for task in tasks]`.

        `function` is defined at the top of a module, and changes nothing in `shared`. `keep` is
        given each task's index and result as it ends, on this machine, so that cancelling loses
        little.
        """

    def check(self) -> None:
        """Raise `InputError` unless tasks could run now."""


def connect(address: str | None = None) -> Executor:
    """The Dask cluster whose scheduler is at `address`, or else local threads. Contacts nothing."""
    return Cluster(address) if address else Local()


def task_progress(done: float) -> None:
    """The `Progress` for use inside a task. On local threads it lets a long task be cancelled."""
    _running.get()(done)


@dataclass(frozen=True)
class Local:
    """The threads of `rtm._core.threads`."""

    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        progress: Progress = silent,
        keep: Callable[[int, Result], None] | None = None,
    ) -> list[Result]:
        shares = [0.0] * len(tasks)
        whole = 0.0
        lock = threading.Lock()
        # Inside another task, `progress` may be `task_progress`, which must mean that task's.
        caller = copy_context()

        def report(index: int, done: float) -> None:
            nonlocal whole
            with lock:
                whole += max(done - shares[index], 0)
                shares[index] = max(done, shares[index])
                caller.run(progress, min(whole / len(tasks), 1.0))

        def run(index: int) -> Result:
            _running.set(partial(report, index))
            result = function(shared, tasks[index])
            if keep:
                keep(index, result)
            report(index, 1.0)
            return result

        # Each task sees the caller's context variables, on whichever thread it runs.
        contexts = [caller.copy() for _ in tasks]
        return threads.run(lambda index: contexts[index].run(run, index), range(len(tasks)))

    def check(self) -> None:
        threads.count()


@dataclass(frozen=True)
class Cluster:
    """An existing Dask cluster, whose workers have this package installed."""

    address: str
    patience: float = 15.0
    """Seconds to wait for the scheduler, or for a worker when there is none."""

    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        progress: Progress = silent,
        keep: Callable[[int, Result], None] | None = None,
    ) -> list[Result]:
        with self._client() as client:
            from distributed import KilledWorker

            # Scattered data dies with its worker. As a task, it is sent once and the scheduler
            # can hand it out again.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                held = client.submit(partial(pickle.loads, pickle.dumps(shared)), pure=False)
            futures = [
                client.submit(partial(_call, function, task), held, pure=False) for task in tasks
            ]
            try:
                for index in self._finishing(client, futures, progress):
                    if keep:
                        keep(index, futures[index].result())
                return client.gather(futures)
            except KilledWorker:
                raise InputError(
                    "A task ended every cluster worker that ran it; they may lack memory."
                ) from None

    def check(self) -> None:
        with self._client():
            pass

    @contextmanager
    def _client(self) -> Iterator[Any]:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A cluster needs Dask: pip install 'rtm-explorer[cluster]'.") from None
        try:
            client = Client(self.address, timeout=self.patience, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"No Dask scheduler answers at {self.address}.") from None
        with client:
            yield client

    def _finishing(self, client: Any, futures: list[Any], progress: Progress) -> Iterator[int]:
        """The index of each task, as it ends."""
        pending = dict(enumerate(futures))
        staffed = time.monotonic()
        while True:
            for index in [index for index, task in pending.items() if task.status == "finished"]:
                del pending[index]
                yield index
            if not pending:
                break
            progress(1 - len(pending) / len(futures))
            if client.status != "running" or any(task.cancelled() for task in pending.values()):
                raise InputError(f"The connection to the cluster at {self.address} was lost.")
            for task in pending.values():
                if task.status == "error":
                    task.result()
            if client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > self.patience:
                raise InputError(f"The cluster at {self.address} has no workers.")
            time.sleep(_POLL_SECONDS)
        progress(1.0)


def _call(function: Callable[[Shared, Task], Result], task: Task, shared: Shared) -> Result:
    return function(shared, task)
