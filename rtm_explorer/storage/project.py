"""One project: its entries (source, settings, names, notes, edits) and the files that it holds."""

import hashlib
import json
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from rtm_explorer.storage.backups import entries_of
from rtm_explorer.storage.store import Store

UPLOAD = "upload"
"""The kind of a held file that is not a step's result."""
VECTORS = "vectors"
"""The kind of a held file of `storage.vectors`."""
RESULTS_KEPT = 4
"""Of each step, so that going back to recent settings is free."""
_PLACE = "place/"
"""These entries change with every click, and are not worth a backup of their own."""
_NOT_PASSED_ON = ("link", "received", "undo", "undo-list", "changed", "own-coder")
"""The first parts of keys that mean nothing elsewhere. Undo also holds what was deleted."""


@dataclass(frozen=True)
class Project:
    """Every change is saved before the call returns. A deleted project raises `DeletedError`.

    Give each thing that a user edits its own key. Two tabs then never overwrite each other, unless
    they edit the very same thing.
    """

    store: Store
    id: str
    origin: str
    """Results are shared only among projects of one origin: the release that made the project, or
    the file that it came from. So a file cannot pass its results off as anyone else's."""
    opened: float

    @property
    def name(self) -> str:
        return str(self._rows("SELECT name FROM projects WHERE id = ?")[0][0])

    def get(self, key: str, default: Any = None) -> Any:
        rows = self._rows("SELECT value FROM entries WHERE project = ? AND key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def items(self, prefix: str = "") -> dict[str, Any]:
        """The entries whose keys start with `prefix`, by the rest of the key."""
        rows = self._rows(
            "SELECT key, value FROM entries WHERE project = ? AND key >= ? AND key < ?",
            *(prefix, prefix + "\U0010ffff"),
        )
        return {key[len(prefix) :]: json.loads(value) for key, value in rows}

    def some(self, keys: Collection[str]) -> dict[str, Any]:
        """Those of these entries that exist."""
        return entries_of(self.store.database, self.id, keys)

    def items_to_pass_on(self) -> dict[str, Any]:
        """The entries that belong in a copy or a file."""
        return {k: v for k, v in self.items().items() if k.split("/")[0] not in _NOT_PASSED_ON}

    def transaction(self) -> AbstractContextManager[None]:
        """All changes inside, or none; and nobody else's between its reads and its changes."""
        return self.store.database.transaction()

    def set(self, key: str, value: Any) -> None:
        """Save a JSON value. None deletes the entry."""
        self.update({key: value})

    def update(self, entries: Mapping[str, Any]) -> None:
        """Set several entries, all or none."""
        change = self.store.database.change
        is_backed_up = any(not key.startswith(_PLACE) for key in entries)
        with self.store.changing(self.id, entries.keys(), is_backed_up):
            for key, value in entries.items():
                if value is None:
                    change("DELETE FROM entries WHERE project = ? AND key = ?", self.id, key)
                else:
                    change("REPLACE INTO entries VALUES (?, ?, ?)", self.id, key, json.dumps(value))

    def rename(self, name: str) -> None:
        self._change("UPDATE projects SET name = ?2 WHERE id = ?1", name)

    def open(self) -> None:
        """List the project, and make it the one that a new tab shows."""
        self._change("UPDATE projects SET state = 'listed', opened = ?2 WHERE id = ?1", time.time())

    def link_ids(self) -> list[str]:
        """Of the shared copies that end with this project."""
        rows = self.store.database.rows(
            "SELECT id FROM projects WHERE owner = ? AND instr(shared_from, ?)",
            *(self.store.owner, self.id),
        )
        return [link for (link,) in rows if not self.store.backups.is_deleted(link)]

    def delete(self) -> None:
        with self.store.database.lock:
            self.store.delete([*self.link_ids(), self.id])

    def file_name(self, key: str) -> str:
        return hashlib.sha256(f"{self.origin}/{key}".encode()).hexdigest()[:40]

    def hold(self, key: str, kind: str) -> None:
        """Claim a file, so that it stays when other projects let go of it."""
        self._change(
            "REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)",
            *(key, kind, self.file_name(key), time.time()),
        )

    @contextmanager
    def making(self, key: str, kind: str, size: int = 0) -> Iterator[str]:
        """The name of a file to write. It is kept only if the project can still hold it then."""
        self.store.require_room(size)
        self.hold(key, kind)
        try:
            yield self.file_name(key)
            self.store.require_project(self.id)
            self.store.require_room()
        except BaseException:
            self.release([key])
            raise

    def holds(self, key: str) -> bool:
        rows = self._rows("SELECT file FROM holdings WHERE project = ? AND key = ?", key)
        return bool(rows) and self.store.file_store.has(rows[0][0])

    def holdings(self) -> dict[str, str]:
        """The kind of each held file by its key, the latest used first."""
        rows = self._rows(
            "SELECT key, kind, file FROM holdings WHERE project = ? ORDER BY used DESC"
        )
        return {key: kind for key, kind, file in rows if self.store.file_store.has(file)}

    def release(self, keys: Collection[str]) -> None:
        """A file that cannot be deleted yet stays held, so that it is not forgotten."""
        names = {self.file_name(key) for key in keys}
        with self.transaction():
            for name in names - self.store.discard_files(names, [self.id]):
                self._change("DELETE FROM holdings WHERE project = ? AND file = ?", name)
                self.store.backups.start_afresh(self.id)  # Earlier lines may quote the file.

    def release_old_results(self, current: Collection[str], kept: int = RESULTS_KEPT) -> None:
        by_kind: dict[str, list[str]] = {}
        for key, kind in self.holdings().items():
            by_kind.setdefault(kind, []).append(key)
        for kind in (UPLOAD, VECTORS):
            by_kind.pop(kind, None)
        self.release([k for keys in by_kind.values() for k in keys[kept:] if k not in current])

    def add_upload(self, data: bytes) -> str:
        """Keep a user's file, and return its key."""
        key = hashlib.sha256(data).hexdigest()
        with self.making(key, UPLOAD, len(data)) as name:
            if not self.store.file_store.has(name):
                with self.store.file_store.writing(name) as file:
                    file.write(data)
        return key

    def upload(self, key: str) -> bytes:
        return self.store.file_store.read(self.file_name(key))

    def size(self) -> int:
        return sum(self.store.file_store.size(self.file_name(key)) for key in self.holdings())

    def _rows(self, query: str, *values: Any) -> list[Any]:
        """The query's first value is the id."""
        rows = self.store.database.rows(query, self.id, *values)
        if not rows:
            self.store.require_project(self.id)
        return rows

    def _change(self, query: str, *values: Any) -> None:
        """The query's first value is the id."""
        with self.store.changing(self.id):
            self.store.database.change(query, self.id, *values)
