"""The workspace's SQLite file. Every change is one transaction, so a crash loses none in part."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rtm._core.atomic import not_saved
from rtm.errors import InputError

_SCHEMA_BY_VERSION = (
    """
    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        owner TEXT NOT NULL,
        name TEXT NOT NULL,
        state TEXT NOT NULL,
        origin TEXT NOT NULL,
        opened REAL NOT NULL
    );
    CREATE INDEX projects_by_owner ON projects (owner, opened);
    CREATE TABLE entries (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (project, key)
    ) WITHOUT ROWID;
    CREATE TABLE holdings (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        key TEXT NOT NULL,
        kind TEXT NOT NULL,
        file TEXT NOT NULL,
        used REAL NOT NULL,
        PRIMARY KEY (project, key)
    ) WITHOUT ROWID
    """,
    """
    ALTER TABLE projects ADD revision INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE projects ADD shared_from TEXT;
    ALTER TABLE projects ADD shared_page TEXT NOT NULL DEFAULT '';
    CREATE TABLE class_days (day INTEGER PRIMARY KEY)
    """,
    "",  # The same tables. Its entries and backups would seem damaged to an earlier release.
)
VERSION = len(_SCHEMA_BY_VERSION)

# NORMAL spares each click a wait for the disk. The backups cover its small risk in a power cut.
_PRAGMAS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = NORMAL")
_SIGNS_OF_DAMAGE = (
    "SQLITE_CORRUPT",
    "SQLITE_NOTADB",
    "SQLITE_ERROR",  # Such as a table that is gone.
    "SQLITE_READONLY_DBMOVED",
)


class DamagedDatabaseError(InputError):
    """`Workspace.repair` mends it."""

    def __init__(self) -> None:
        super().__init__(
            "The list of projects, workspace.sqlite, has been damaged, moved or replaced. "
            "Reload, and the projects will be restored from their backups."
        )


class Database:
    """One connection, shared by all threads. With no path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.lock = threading.RLock()
        self.is_damaged = False
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._after_commit: dict[str, Callable[[], None]] = {}

    def connect(self) -> None:
        self.close()
        with self._explaining_errors():
            self._connection = sqlite3.connect(
                self.path or ":memory:", timeout=30, check_same_thread=False, isolation_level=None
            )
        for pragma in _PRAGMAS:
            self.rows(f"PRAGMA {pragma}")

    def close(self) -> None:
        self._connection.close()

    @property
    def version(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def upgrade_tables(self) -> None:
        with self.transaction():
            for script in _SCHEMA_BY_VERSION[self.version :]:
                for statement in script.split(";"):
                    self.change(statement)
                self.change(f"PRAGMA user_version = {self.version + 1}")

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.lock, self._explaining_errors():
            return self._connection.execute(query, values).fetchall()

    def change(self, query: str, *values: Any) -> None:
        with self.transaction():
            self.rows(query, *values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All changes inside, or none. An inner transaction is part of the outer one."""
        with self.lock, self._explaining_errors():
            if self._connection.in_transaction:
                yield
                return
            actions = self._after_commit = {}
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield
            for action in actions.values():
                action()

    def after_commit(self, name: str, action: Callable[[], None]) -> None:
        """Do this once for each name, if the transaction under way succeeds."""
        self._after_commit[name] = action

    def damage(self) -> DamagedDatabaseError:
        """Note that the database needs repair, and give the error to raise."""
        self.is_damaged = True
        return DamagedDatabaseError()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # Python's own errors, such as for text that is not UTF-8, have no name.
            if getattr(error, "sqlite_errorname", "SQLITE_ERROR").startswith(_SIGNS_OF_DAMAGE):
                raise self.damage() from error
            raise not_saved(str(error)) from error
