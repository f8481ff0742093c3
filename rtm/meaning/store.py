"""Vectors that have been computed, by model and text, so that none is computed twice."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from rtm._core.atomic import not_saved

_MOST_IN_MEMORY = 200_000
_KEYS_A_QUERY = 500
_WAIT_SECONDS = 60


def keys_of(model: str, texts: Sequence[str]) -> list[bytes]:
    return [
        hashlib.sha256(f"{model}\0{text}".encode(errors="surrogatepass")).digest()[:16]
        for text in texts
    ]


class Store(Protocol):
    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """The vectors of those keys that have one."""

    def add(self, vectors: dict[bytes, bytes]) -> None: ...


class MemoryStore:
    """Once it is full, it forgets the oldest."""

    def __init__(self) -> None:
        self._vectors: dict[bytes, bytes] = {}
        self._lock = threading.Lock()

    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with self._lock:
            return {key: self._vectors[key] for key in keys if key in self._vectors}

    def add(self, vectors: dict[bytes, bytes]) -> None:
        with self._lock:
            self._vectors.update(vectors)
            if len(self._vectors) > _MOST_IN_MEMORY:
                self._vectors = dict(list(self._vectors.items())[_MOST_IN_MEMORY // 4 :])


class FileStore:
    """An SQLite file, which threads and processes may share. It holds none of the texts."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if self._path.exists():
            with self._database() as database:
                for first in range(0, len(keys), _KEYS_A_QUERY):
                    some = keys[first : first + _KEYS_A_QUERY]
                    query = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                    found.update(database.execute(query, some))
        return found

    def add(self, vectors: dict[bytes, bytes]) -> None:
        with self._database() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, _WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
                yield database
        except sqlite3.OperationalError as error:
            raise not_saved(str(error)) from error
        except sqlite3.DatabaseError as error:
            self._path.unlink(missing_ok=True)
            raise not_saved("the file of vectors was damaged; try again to make it anew") from error
