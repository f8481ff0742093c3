"""The database, the files and the backups, kept in step, as one owner uses them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from rtm.errors import InputError
from rtm_explorer.storage.backups import Backups
from rtm_explorer.storage.database import Database
from rtm_explorer.storage.file_store import FileStore

LOCAL_OWNER = "local"
SET_ASIDE = "workspace-damaged-{}.sqlite"
"""The name under which a damaged database is kept, with the time."""


class DeletedError(InputError):
    def __init__(self) -> None:
        super().__init__("This project has been deleted.")


@dataclass(frozen=True)
class Store:
    """A file is deleted only when its last holder lets go of it, never for having no holder."""

    database: Database
    file_store: FileStore
    backups: Backups
    owner: str = LOCAL_OWNER
    quota: int | None = None
    """Bytes."""

    def bytes_used(self) -> int:
        files = self.database.rows(
            "SELECT DISTINCT file FROM holdings JOIN projects ON id = project WHERE owner = ?",
            self.owner,
        )
        [(entries,)] = self.database.rows(
            "SELECT total(length(key) + length(value)) FROM entries "
            "JOIN projects ON id = project WHERE owner = ?",
            self.owner,
        )
        return sum(self.file_store.size(file) for (file,) in files) + int(entries)

    def require_room(self, more: int = 0) -> None:
        if self.quota is not None and self.bytes_used() + more > self.quota:
            raise InputError(
                f"This would pass your {self.quota / 1e6:,.0f} MB of storage. "
                "Delete a project on the Project page, or use less text."
            )

    def require_project(self, project_id: str) -> None:
        with self.database.lock:
            found = self.database.rows("SELECT revision FROM projects WHERE id = ?", project_id)
            backed_up = self.backups.revisions.get(project_id, 0)
        if self.backups.is_deleted(project_id):
            raise DeletedError
        # Or the next change to an older copy of the database would overwrite a newer backup.
        if (found[0][0] if found else 0) < backed_up:
            raise self.database.damage()
        if not found:
            raise DeletedError

    @contextmanager
    def changing(
        self, project_id: str, keys: Collection[str] = (), backed_up: bool = True
    ) -> Iterator[None]:
        """One transaction on a project's rows. `keys` are those of the entries that it changes."""
        with self.database.transaction():
            self.require_project(project_id)
            yield
            self.backups.note(project_id, keys, backed_up)
            if backed_up:
                self.database.change(
                    "UPDATE projects SET revision = revision + 1 WHERE id = ?", project_id
                )
                self.database.after_commit(project_id, partial(self.back_up, project_id))

    def back_up(self, project_id: str) -> None:
        """A backup for which there is no room is made at the next change, or the next start."""
        with suppress(InputError), self.database.transaction():
            self.require_project(project_id)
            if self._is_backed_up(project_id):
                self.backups.update(self.database, project_id)

    def delete(self, project_ids: Collection[str]) -> None:
        """For good. What cannot be erased at once is out of reach, and a later call erases it."""
        with self.database.transaction():
            for project_id in project_ids:
                if self._is_backed_up(project_id):
                    self.backups.mark_deleted(project_id)
        with suppress(InputError), self.database.transaction():
            listed = (found for (found,) in self.database.rows("SELECT id FROM projects"))
            self._erase({*project_ids, *filter(self.backups.is_deleted, listed)})

    def discard_files(self, names: Collection[str], holders: Collection[str]) -> set[str]:
        """Delete those that only `holders` hold. Returns those in use, which Windows keeps."""
        with self.database.transaction():  # Nobody can claim a file meanwhile.
            holdings = self.database.rows("SELECT project, file FROM holdings")
            kept = {file for project, file in holdings if project not in holders}
            return {name for name in set(names) - kept if not self.file_store.discard(name)}

    def _erase(self, project_ids: Collection[str]) -> None:
        """The files go first, as erasing rows takes room."""
        if not project_ids:
            return
        query = "SELECT file FROM holdings WHERE project = ?"
        files = {held: {f for (f,) in self.database.rows(query, held)} for held in project_ids}
        in_use = self.discard_files(set().union(*files.values()), project_ids)
        self._erase_damaged_databases(project_ids)
        for project_id in project_ids:
            self.database.change("DELETE FROM entries WHERE project = ?", project_id)
            if files[project_id].isdisjoint(in_use):
                self.database.change("DELETE FROM projects WHERE id = ?", project_id)

    def _erase_damaged_databases(self, project_ids: Collection[str]) -> None:
        """Those that hold any of these projects' notes."""
        folder = self.database.path and self.database.path.parent
        for path in folder.glob(SET_ASIDE.format("*") + "*") if folder else ():
            with suppress(OSError):
                content = path.read_bytes()
                if any(project_id.encode() in content for project_id in project_ids):
                    path.unlink()

    def _is_backed_up(self, project_id: str) -> bool:
        """A draft is not, as nobody has seen it."""
        query = "SELECT 1 FROM projects WHERE id = ? AND state != 'draft'"
        return bool(self.database.rows(query, project_id))
