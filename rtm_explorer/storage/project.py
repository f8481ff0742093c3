"""One project: its entries (source, settings, names, notes, edits) and the files that it holds."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rtm._core.atomic import replacing

if TYPE_CHECKING:
    from rtm_explorer.storage.workspace import Workspace

UPLOAD = "upload"
"""The kind of a held file that is not a step's result."""
RESULTS_KEPT = 4
"""Of each step, so that going back to recent settings is free."""


@dataclass(frozen=True)
class Project:
    """Every change is saved before the call returns.

    Give each thing that a user edits its own key. Two tabs then never overwrite each other, unless
    they edit the very same thing.
    """

    workspace: Workspace
    id: str
    name: str
    origin: str
    """Results are shared only among projects of one origin: the release that made the project, or
    the file that it came from. So a file cannot pass its results off as anyone else's."""
    opened: float

    def get(self, key: str, default: Any = None) -> Any:
        rows = self.workspace.database.rows(
            "SELECT value FROM entries WHERE project = ? AND key = ?", self.id, key
        )
        return json.loads(rows[0][0]) if rows else default

    def items(self, prefix: str = "") -> dict[str, Any]:
        """The entries whose keys start with `prefix`, by the rest of the key."""
        rows = self.workspace.database.rows(
            "SELECT key, value FROM entries WHERE project = ? AND key >= ? AND key < ?",
            *(self.id, prefix, prefix + "\U0010ffff"),
        )
        return {key[len(prefix) :]: json.loads(value) for key, value in rows}

    def set(self, key: str, value: Any) -> None:
        """Save a JSON value. None deletes the entry."""
        self.update({key: value})

    def update(self, entries: Mapping[str, Any]) -> None:
        """Set several entries, all or none."""
        database = self.workspace.database
        with database.transaction():
            for key, value in entries.items():
                if value is None:
                    database.change(
                        "DELETE FROM entries WHERE project = ? AND key = ?", self.id, key
                    )
                else:
                    database.change(
                        "REPLACE INTO entries VALUES (?, ?, ?)", self.id, key, json.dumps(value)
                    )

    def rename(self, name: str) -> None:
        self.workspace.database.change("UPDATE projects SET name = ? WHERE id = ?", name, self.id)

    def open(self) -> None:
        """List the project, and make it the one that a new tab shows."""
        self.workspace.database.change(
            "UPDATE projects SET state = 'listed', opened = ? WHERE id = ?", time.time(), self.id
        )

    def delete(self) -> None:
        self.workspace.database.change("DELETE FROM projects WHERE id = ?", self.id)
        self.workspace.tidy()

    def file_name(self, key: str) -> str:
        return hashlib.sha256(f"{self.origin}/{key}".encode()).hexdigest()[:40]

    def hold(self, key: str, kind: str) -> None:
        """Claim a file before it is written, so that tidying never takes it away."""
        self.workspace.database.change(
            "REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)",
            *(self.id, key, kind, self.file_name(key), time.time()),
        )

    def holds(self, key: str) -> bool:
        return bool(
            self.workspace.database.rows(
                "SELECT 1 FROM holdings WHERE project = ? AND key = ?", self.id, key
            )
        ) and self.workspace.file_store.has(self.file_name(key))

    def holdings(self) -> dict[str, str]:
        """The kind of each held file by its key, the latest used first."""
        rows = self.workspace.database.rows(
            "SELECT key, kind, file FROM holdings WHERE project = ? ORDER BY used DESC", self.id
        )
        return {key: kind for key, kind, file in rows if self.workspace.file_store.has(file)}

    def release(self, keys: Collection[str]) -> None:
        with self.workspace.database.transaction():
            for key in keys:
                self.workspace.database.change(
                    "DELETE FROM holdings WHERE project = ? AND key = ?", self.id, key
                )
        if keys:
            self.workspace.tidy()

    def release_old_results(self, current: Collection[str], kept: int = RESULTS_KEPT) -> None:
        by_kind: dict[str, list[str]] = {}
        for key, kind in self.holdings().items():
            by_kind.setdefault(kind, []).append(key)
        by_kind.pop(UPLOAD, None)
        self.release([k for keys in by_kind.values() for k in keys[kept:] if k not in current])

    def add_upload(self, data: bytes) -> str:
        """Keep a user's file, and return its key."""
        key = hashlib.sha256(data).hexdigest()
        self.workspace.require_room(len(data))
        self.hold(key, UPLOAD)
        if not self.workspace.file_store.has(self.file_name(key)):
            with replacing(self.workspace.file_store.path(self.file_name(key))) as file:
                file.write(data)
        return key

    def upload(self, key: str) -> bytes:
        return self.workspace.file_store.path(self.file_name(key)).read_bytes()

    def size(self) -> int:
        return sum(self.workspace.file_store.size(self.file_name(key)) for key in self.holdings())
