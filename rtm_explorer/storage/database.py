"""The workspace's SQLite file. Every change is one transaction, so a crash loses none in part."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rtm._core.atomic import not_saved
from rtm.errors import InputError

VERSION = 1

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS projects (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    origin TEXT NOT NULL,
    opened REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS projects_by_owner ON projects (owner, opened);
CREATE TABLE IF NOT EXISTS entries (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (project, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS holdings (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    file TEXT NOT NULL,
    used REAL NOT NULL,
    PRIMARY KEY (project, key)
) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Database:
    """One connection, shared by all threads. With no path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._lock = threading.RLock()
        try:
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=30, check_same_thread=False, isolation_level=None
            )
            [(version,)] = self.rows("PRAGMA user_version")
            if version > VERSION:
                raise InputError("This workspace is from a newer RTM Explorer. Update to open it.")
            for pragma in _PRAGMAS:
                self.rows(f"PRAGMA {pragma}")
            if version < VERSION:
                self._connection.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            raise InputError(f"The workspace file {path} cannot be opened: {error}.") from error

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def change(self, query: str, *values: Any) -> None:
        with self.transaction():
            self._connection.execute(query, values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All changes inside, or none. An inner transaction is part of the outer one."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                with self._connection:
                    yield
            except sqlite3.IntegrityError as error:
                raise InputError("This project has been deleted.") from error
            except sqlite3.OperationalError as error:
                raise not_saved(str(error)) from error
