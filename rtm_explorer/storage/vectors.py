"""The vectors of a project's texts, in files that it holds like its results.

So they travel with a copy or a project file, count towards its storage, and are deleted with it.
Their keys are random, so no other project comes upon them.
"""

import secrets
import threading
import time
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import Self

from rtm.archive import DamagedError
from rtm.errors import InputError
from rtm.meaning.store import VectorBlock
from rtm_explorer.storage.project import VECTORS, Project

_SAVE_SECONDS = 15


class ProjectVectors:
    """A `rtm.meaning.store.Store`. It saves as it goes, and when its `with` block ends."""

    def __init__(self, project: Project) -> None:
        self.name, self._project = project.id, project
        self._lock = threading.Lock()
        self._unsaved: dict[bytes, bytes] = {}
        self._due = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            self._save()  # After a cancel too, so that the next try goes on from here.
        except InputError:
            if error_type is None:
                raise

    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with self._lock:
            found = {key: self._unsaved[key] for key in keys if key in self._unsaved}
            for block, _ in self._blocks():
                found |= block.find(keys)
                if len(found) == len(keys):
                    break
        return found

    def add(self, vectors: dict[bytes, bytes]) -> None:
        with self._lock:
            if not self._unsaved:
                self._due = time.monotonic() + _SAVE_SECONDS
            self._unsaved |= vectors
            if time.monotonic() > self._due:
                self._save()

    def keep_only(self, keys: Set[bytes]) -> None:
        """Delete every other vector, even if there is no room to write the rest of its file."""
        for block, held in self._blocks():
            if len(kept := block.find(keys)) < len(block.keys):
                self._project.release([held])
                with suppress(InputError):
                    self._write(kept)

    def _blocks(self) -> Iterator[tuple[VectorBlock, str]]:
        """With their keys. One that is damaged is deleted, and its texts are encoded again."""
        for held, kind in self._project.holdings().items():
            if kind == VECTORS:
                block = None
                with suppress(DamagedError):
                    block = self._project.store.file_store.get(self._project.file_name(held), dict)
                if isinstance(block, VectorBlock):
                    yield block, held
                else:
                    self._project.release([held])

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        self._write(unsaved)

    def _write(self, vectors: dict[bytes, bytes]) -> None:
        for block in VectorBlock.of(vectors):
            with self._project.making(secrets.token_hex(16), VECTORS) as name:
                self._project.store.file_store.put(name, block, {})
