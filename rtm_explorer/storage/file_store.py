"""Uploads and results, each in one file that never changes, with the latest kept in memory."""

import re
import threading
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Any
from weakref import WeakValueDictionary

from rtm import archive
from rtm._core.atomic import replacing
from rtm.errors import InputError

MEMORY_BYTES = 600_000_000
"""Results stay in memory while their files add up to less than this."""
_ALWAYS_IN_MEMORY = 8
"""One whole analysis, however large."""
PRIVATE_FILE = 0o600
_NAME = re.compile("[0-9a-f]{40}")


class FileStore:
    """Projects with the same inputs and settings share a file. With no folder, nothing is saved."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._recent: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        # A model keeps its corpus alive; finding that corpus here avoids loading a second one.
        self._alive: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._file_locks: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()

    def path(self, name: str) -> Path:
        if self.folder is None:
            raise RuntimeError("This workspace has no folder.")
        return self.folder / name

    def has(self, name: str) -> bool:
        return name in self._recent if self.folder is None else self.path(name).exists()

    def size(self, name: str) -> int:
        try:
            return 0 if self.folder is None else self.path(name).stat().st_size
        except FileNotFoundError:
            return 0

    def lock(self, name: str, purpose: str) -> Any:
        """Held while a file is made or loaded, so that neither is done twice at once."""
        with self._lock:
            return self._file_locks.setdefault((name, purpose), threading.RLock())

    def names(self) -> set[str]:
        return {path.name for path in self.path("").iterdir() if _NAME.fullmatch(path.name)}

    def writing(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return replacing(self.path(name), PRIVATE_FILE)

    def read(self, name: str) -> bytes:
        try:
            return self.path(name).read_bytes()
        except FileNotFoundError:
            raise self._missing() from None

    def put(self, name: str, value: Any, shared: Mapping[str, Any]) -> None:
        if self.folder is not None:
            with self.writing(name) as file, zipfile.ZipFile(file, "w") as packed:
                archive.write(packed, value, shared)
        self._remember(name, value)

    def get(self, name: str, shared: Callable[[], Mapping[str, Any]]) -> Any:
        with self.lock(name, "load"):
            value = self._alive.get(name)
            if value is None:
                try:
                    value = archive.load(self.path(name), shared())
                except FileNotFoundError:
                    raise self._missing() from None
            self._remember(name, value)
            return value

    def discard(self, name: str) -> bool:
        """Whether the file is gone. Windows cannot delete one that is open."""
        with self._lock:
            self._recent.pop(name, None)
            self._alive.pop(name, None)
        try:
            if self.folder:
                self.path(name).unlink(missing_ok=True)
        except PermissionError:
            return False
        return True

    def _missing(self) -> InputError:
        return InputError("A file of this project has been deleted from the workspace's folder.")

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
