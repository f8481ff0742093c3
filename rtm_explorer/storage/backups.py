"""Each project's rows, copied to a file of its own whenever they change.

The database can be rebuilt from these files, and deleting one removes a project from them all.
A file's first line has every row. A large project's changes are added as further lines, so that an
edit costs the same however much has been written before.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from rtm._core.atomic import not_saved, replacing
from rtm_explorer.storage.database import Database
from rtm_explorer.storage.file_store import PRIVATE_FILE

_KEPT, _DELETED = ".json", ".gone"
_REWRITTEN_BYTES = 250_000
"""A smaller file is written whole at every change."""
_COLUMNS = (
    *("id", "owner", "name", "state", "origin", "opened"),
    *("revision", "shared_from", "shared_page"),
)


class Backup(BaseModel):
    version: int
    id: str
    owner: str
    name: str
    state: str
    origin: str
    opened: float
    revision: int = 0
    """How often the project has changed."""
    shared_from: str | None = None
    shared_page: str = ""
    entries: dict[str, Any]
    holdings: list[tuple[str, str, str, float]]

    @classmethod
    def of(cls, database: Database, project_id: str, keys: Collection[str] | None = None) -> Self:
        """With `keys`, only those entries, and None for each that has been deleted."""
        rows = database.rows("SELECT * FROM projects WHERE id = ?", project_id)
        holdings = database.rows(
            "SELECT key, kind, file, used FROM holdings WHERE project = ?", project_id
        )
        version = database.version
        try:
            return cls(
                version=version,
                **dict(zip(_COLUMNS, rows[0], strict=False)),  # Format 1 has fewer.
                entries=dict.fromkeys(keys or ()) | entries_of(database, project_id, keys),
                holdings=holdings,
            )
        except (IndexError, TypeError, ValueError) as error:
            raise database.damage() from error

    def restore(self, database: Database) -> None:
        """In place of whatever the database has of this project."""
        with database.transaction():
            database.change("DELETE FROM projects WHERE id = ?", self.id)
            database.change(
                f"INSERT INTO projects VALUES ({', '.join('?' * len(_COLUMNS))})",
                *(getattr(self, column) for column in _COLUMNS),
            )
            for key, value in self.entries.items():
                database.change(
                    "INSERT INTO entries VALUES (?, ?, ?)", self.id, key, json.dumps(value)
                )
            for holding in self.holdings:
                database.change("INSERT INTO holdings VALUES (?, ?, ?, ?, ?)", self.id, *holding)


@dataclass
class _Changes:
    """What this process has changed in a project since its backup."""

    keys: set[str] = field(default_factory=set)
    revisions: int = 0
    appended_bytes: int = 0


class Backups:
    """With no folder, nothing is saved."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.revisions: dict[str, int] = {}
        """Of each project's backup, as last read or written."""
        self._changes: dict[str, _Changes] = {}

    def __iter__(self) -> Iterator[Backup]:
        """One that cannot be read is passed over, and left where it is."""
        for path in self.folder.glob(f"*{_KEPT}") if self.folder else ():
            try:
                backup, appended_bytes = _read(path)
            except (OSError, ValueError, TypeError):
                continue
            if backup.id == path.stem:
                self.revisions[backup.id] = backup.revision
                if appended_bytes is None:
                    self.start_afresh(backup.id)
                else:
                    self._changes[backup.id] = _Changes(appended_bytes=appended_bytes)
                yield backup

    def note(self, project_id: str, keys: Collection[str], is_revision: bool) -> None:
        if changes := self._changes.get(project_id):
            changes.keys.update(keys)
            changes.revisions += is_revision

    def start_afresh(self, project_id: str) -> None:
        """Have the next backup written whole, with no trace of what has been deleted."""
        self._changes.pop(project_id, None)

    def update(self, database: Database, project_id: str) -> None:
        if self.folder is None:
            return
        path, changes = self.folder / f"{project_id}{_KEPT}", self._changes.pop(project_id, None)
        with suppress(OSError):
            if changes and max(_REWRITTEN_BYTES, 2 * changes.appended_bytes) < path.stat().st_size:
                latest = Backup.of(database, project_id, changes.keys)
                # If not, another process has changed it too, or a change was rolled back.
                if latest.revision == self.revisions[project_id] + changes.revisions:
                    with path.open("ab") as file:
                        written = file.write(b"\n" + json.dumps(dict(latest)).encode())
                    self.revisions[project_id] = latest.revision
                    self._changes[project_id] = _Changes(
                        appended_bytes=changes.appended_bytes + written
                    )
                    return
        self.write(Backup.of(database, project_id))

    def write(self, backup: Backup) -> None:
        if self.folder:
            with replacing(self.folder / f"{backup.id}{_KEPT}", PRIVATE_FILE) as file:
                file.write(json.dumps(dict(backup)).encode())
            self.revisions[backup.id] = backup.revision
            self._changes[backup.id] = _Changes()

    def mark_deleted(self, project_id: str) -> None:
        """This takes no room on a full disk, and holds against an older copy of the database."""
        if self.folder:
            path = self.folder / f"{project_id}{_KEPT}"
            try:
                path.write_bytes(b"")
                path.replace(path.with_suffix(_DELETED))
            except OSError as error:
                raise not_saved(error.strerror or str(error)) from error

    def is_deleted(self, project_id: str) -> bool:
        """Not if its backup has been put back."""
        return (
            self.folder is not None
            and (self.folder / f"{project_id}{_DELETED}").exists()
            and not (self.folder / f"{project_id}{_KEPT}").exists()
        )


def entries_of(
    database: Database, project_id: str, keys: Collection[str] | None = None
) -> dict[str, Any]:
    query, values = "SELECT key, value FROM entries WHERE project = ?", [project_id]
    if keys is not None:
        query += " AND key IN (SELECT value FROM json_each(?))"
        values.append(json.dumps(list(keys)))
    return {key: json.loads(value) for key, value in database.rows(query, *values)}


def _read(path: Path) -> tuple[Backup, int | None]:
    """The latest state, and the size of the added lines. None if a crash cut one short."""
    first, *added = path.read_bytes().splitlines() or [b""]
    backup = Backup(**json.loads(first))
    for line in added:
        try:
            later = Backup(**json.loads(line))
        except (ValueError, TypeError):
            return backup, None
        for key, value in later.entries.items():
            if value is None:
                backup.entries.pop(key, None)
            else:
                backup.entries[key] = value
        later.entries = backup.entries
        backup = later
    return backup, sum(map(len, added))
