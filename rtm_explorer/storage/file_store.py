"""Uploads and results, each in one file that never changes, with the latest kept in memory."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from rtm import archive
from rtm._core.atomic import PARTIAL

MEMORY_BYTES = 600_000_000
"""Results stay in memory while their files add up to less than this."""
_ALWAYS_IN_MEMORY = 8
"""One whole analysis, however large."""
_ABANDONED_SECONDS = 600


class FileStore:
    """Projects with the same inputs and settings share a file. With no folder, nothing is saved."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._recent: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        # A model keeps its corpus alive; finding that corpus here avoids loading a second one.
        self._alive: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._file_locks: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()

    def path(self, name: str) -> Path:
        if self._folder is None:
            raise RuntimeError("This workspace has no folder.")
        return self._folder / name

    def has(self, name: str) -> bool:
        return name in self._recent if self._folder is None else self.path(name).exists()

    def size(self, name: str) -> int:
        try:
            return 0 if self._folder is None else self.path(name).stat().st_size
        except FileNotFoundError:
            return 0

    def lock(self, name: str, purpose: str) -> Any:
        """Held while a file is made or loaded, so that neither is done twice at once."""
        with self._lock:
            return self._file_locks.setdefault((name, purpose), threading.RLock())

    def put(self, name: str, value: Any, shared: Mapping[str, Any]) -> None:
        if self._folder is not None:
            archive.save(value, self.path(name), shared)
        self._remember(name, value)

    def get(self, name: str, shared: Callable[[], Mapping[str, Any]]) -> Any:
        with self.lock(name, "load"):
            value = self._alive.get(name)
            if value is None:
                value = archive.load(self.path(name), shared())
            self._remember(name, value)
            return value

    def discard(self, name: str) -> None:
        with self._lock:
            self._recent.pop(name, None)
            self._alive.pop(name, None)
        self.path(name).unlink(missing_ok=True)

    def keep_only(self, names: Collection[str]) -> None:
        """Delete the other files, and those that a crash left half written."""
        for path in list(self._folder.iterdir()) if self._folder else []:
            if path.suffix == PARTIAL:
                if path.name.split(".")[0] not in names or _abandoned(path):
                    path.unlink(missing_ok=True)
            elif path.name not in names:
                self.discard(path.name)

    def _remember(self, name: str, value: Any) -> None:
        with self._lock:
            if name in self._recent:
                self._recent.move_to_end(name)
                return
            self._alive[name] = value
            self._recent[name] = (value, self.size(name))
            while (
                len(self._recent) > _ALWAYS_IN_MEMORY
                and sum(size for _, size in self._recent.values()) > MEMORY_BYTES
            ):
                self._recent.popitem(last=False)


def _abandoned(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
    except FileNotFoundError:
        return False
