"""Each project's rows, copied to a file of its own whenever they change.

The database can be rebuilt from these files, and deleting one removes a project from them all.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from rtm._core.atomic import not_saved, replacing
from rtm_explorer.storage.database import Database
from rtm_explorer.storage.file_store import PRIVATE_FILE

_KEPT, _DELETED = ".json", ".gone"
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
    def of(cls, database: Database, project_id: str) -> Self:
        rows = database.rows("SELECT * FROM projects WHERE id = ?", project_id)
        entries = database.rows("SELECT key, value FROM entries WHERE project = ?", project_id)
        holdings = database.rows(
            "SELECT key, kind, file, used FROM holdings WHERE project = ?", project_id
        )
        version = database.version
        try:
            return cls(
                version=version,
                **dict(zip(_COLUMNS, rows[0], strict=False)),  # Format 1 has fewer.
                entries={key: json.loads(value) for key, value in entries},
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


class Backups:
    """With no folder, nothing is saved."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.revisions: dict[str, int] = {}
        """Of each project's backup, as last read or written."""

    def __iter__(self) -> Iterator[Backup]:
        """One that cannot be read is passed over, and left where it is."""
        for path in self.folder.glob(f"*{_KEPT}") if self.folder else ():
            try:
                backup = Backup(**json.loads(path.read_bytes()))
            except (OSError, ValueError, TypeError):
                continue
            if backup.id == path.stem:
                self.revisions[backup.id] = backup.revision
                yield backup

    def write(self, backup: Backup) -> None:
        if self.folder:
            with replacing(self.folder / f"{backup.id}{_KEPT}", PRIVATE_FILE) as file:
                file.write(json.dumps(dict(backup)).encode())
            self.revisions[backup.id] = backup.revision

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
