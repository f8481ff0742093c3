"""Vectors that have been computed, by model and text, so that none is computed twice."""

import hashlib
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.atomic import not_saved
from rtm._core.memo import lazy_property
from rtm.storable import storable

_KEY_BYTES = 16
_MOST_IN_MEMORY = 200_000
_KEYS_A_QUERY = 500
_WAIT_SECONDS = 60


def keys_of(model: str, texts: Iterable[str]) -> list[bytes]:
    return [
        hashlib.sha256(f"{model}\0{text}".encode(errors="surrogatepass")).digest()[:_KEY_BYTES]
        for text in texts
    ]


class Store(Protocol):
    name: str
    """The same for stores that hold the same vectors."""

    def find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """The vectors of those keys that have one."""

    def add(self, vectors: dict[bytes, bytes]) -> None: ...


@storable
@dataclass(eq=False)
class VectorBlock:
    """Some vectors of one width, as arrays that `rtm.save` can write."""

    keys: Ints
    vectors: Floats

    @classmethod
    def of(cls, vectors: dict[bytes, bytes]) -> Iterator[Self]:
        for size in set(map(len, vectors.values())):
            keys = [key for key, vector in vectors.items() if len(vector) == size]
            yield cls(
                np.frombuffer(b"".join(keys), np.uint8).reshape(len(keys), -1),
                np.frombuffer(b"".join(map(vectors.__getitem__, keys)), "f4").reshape(
                    len(keys), -1
                ),
            )

    def is_consistent(self) -> bool:
        return (
            (self.keys.dtype, self.vectors.dtype, self.vectors.ndim) == (np.uint8, np.float32, 2)
            and self.keys.shape == (len(self.vectors), _KEY_BYTES)
            and bool(np.isfinite(self.vectors).all())
        )

    def find(self, keys: Collection[bytes]) -> dict[bytes, bytes]:
        return {key: self.vectors[self._rows[key]].tobytes() for key in self._rows.keys() & keys}

    @lazy_property
    def _rows(self) -> dict[bytes, int]:
        return {key.tobytes(): row for row, key in enumerate(self.keys)}


class MemoryStore:
    """Once it is full, it forgets the oldest."""

    def __init__(self) -> None:
        self.name = f"memory {id(self)}"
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
        self.name, self._path = str(path), path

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
