"""One person's projects, and their links."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from rtm._core.atomic import remove_abandoned
from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.storage import recovery, unclaimed
from rtm_explorer.storage.backups import Backups
from rtm_explorer.storage.database import Database
from rtm_explorer.storage.file_store import PRIVATE_FILE, FileStore
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.store import LOCAL_OWNER, Store

State = Literal["draft", "listed", "shared"]
"""A draft is a project whose text has not been read yet. A shared one is a link's frozen copy."""

DAY = 24 * 3600
KEY_FILE = "workspace.key"
_PRIVATE_FOLDER = 0o700
_DATABASE, _FILES, _BACKUPS = "workspace.sqlite", "rtm-files", "rtm-backups"


@dataclass(frozen=True)
class Workspace(Store):
    """Every query names the owner, so no method reaches the projects of another, but by a link."""

    repairs: list[str] = field(default_factory=list, compare=False)
    """What was wrong with the database, and what was done about it, until someone has read it."""

    @classmethod
    def at(cls, folder: Path) -> Self:
        """Opened, brought up to the current format, and repaired if need be."""
        workspace = cls(
            Database(folder / _DATABASE), FileStore(folder / _FILES), Backups(folder / _BACKUPS)
        )
        try:
            for made in (folder, folder / _FILES, folder / _BACKUPS):
                made.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            _close_to_other_accounts(folder)
            workspace.repair()
        except OSError as error:
            raise InputError(f"The workspace {folder} cannot be used: {error.strerror}.") from None
        return workspace

    @classmethod
    def in_memory(cls) -> Self:
        database = Database(None)
        database.connect()
        database.upgrade_tables()
        return cls(database, FileStore(None), Backups(None))

    def repair(self) -> None:
        """Open the database anew, as after a `DamagedDatabaseError`."""
        with self.database.lock:
            if self.database.path:
                found = (recovery.open_database(self, self.database.path), unclaimed.advice(self))
                self.repairs[:] = filter(None, found)

    def of_visitor(self, owner: str, quota: int) -> Self:
        return replace(self, owner=owner, quota=quota)

    def projects(self, state: State = "listed") -> list[Project]:
        """The latest opened first."""
        return self._select("owner = ? AND state = ? ORDER BY opened DESC", self.owner, state)

    def project(self, project_id: str) -> Project | None:
        found = self._select("owner = ? AND state = 'listed' AND id = ?", self.owner, project_id)
        return found[0] if found else None

    def create(self, name: str, origin: str = __version__, state: State = "draft") -> Project:
        project = Project(self, secrets.token_urlsafe(12), origin, time.time())
        self.database.change(
            "INSERT INTO projects (id, owner, name, state, origin, opened) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            *(project.id, self.owner, name, state, origin, project.opened),
        )
        return project

    def copy(self, project: Project, state: State = "listed") -> Project:
        """A project of this owner's with the same entries. The files are shared, not copied."""
        with self.database.transaction():
            copy = self.create(project.name, project.origin, state)
            copy.update(project.items_to_pass_on())
            for key, kind in reversed(project.holdings().items()):
                copy.hold(key, kind)
            if state == "shared":
                self.database.change(
                    "UPDATE projects SET shared_from = ? WHERE id = ?", project.id, copy.id
                )
            self.require_room()
        return copy

    def share(self, project: Project, page: str) -> Project:
        """A frozen copy, whose id is the link. `page` is the path at which the link opens."""
        with self.database.transaction():
            link = self.copy(project, "shared")
            self.database.change("UPDATE projects SET shared_page = ? WHERE id = ?", page, link.id)
        return link

    def page_of(self, link: Project) -> str:
        rows = self.database.rows("SELECT shared_page FROM projects WHERE id = ?", link.id)
        return rows[0][0] if rows else ""

    def follow_link(self, link: str) -> Project:
        """This owner's own copy of a project that someone has shared."""
        with self.database.transaction():
            for project in self.projects():
                if project.get("link") == link:
                    return project
            shared = self._select("state = 'shared' AND id = ?", link)
            if not shared:
                raise InputError(
                    "This link has ended: it was withdrawn, or its project was deleted. "
                    "Or else it was not copied whole."
                )
            copy = self.copy(shared[0])
            copy.set("link", link)
        return copy

    def take_over(self, other: "Workspace") -> None:
        """Make another owner's projects and links this owner's."""
        for project in [*other.projects(), *other.projects("shared")]:
            with self.changing(project.id):
                query = "UPDATE projects SET owner = ? WHERE id = ?"
                self.database.change(query, self.owner, project.id)

    def note_visit(self) -> None:
        """Restart the time for which a visitor's work is kept, and keep the projects' order."""
        for latest in self.projects()[:1]:
            latest.open()

    def expire_visitors(self, days: int) -> None:
        """Count today as a day of class, and delete the work of those who have missed `days`.

        Only days on which this is called count, so nothing expires while the server is off.
        """
        with self.database.lock:
            self.database.change("INSERT OR IGNORE INTO class_days VALUES (?)", time.time() // DAY)
            expired = self.database.rows(
                "SELECT id FROM projects WHERE owner IN (SELECT owner FROM projects "
                "WHERE owner != ? GROUP BY owner HAVING max(opened) < "
                "(SELECT day * ? FROM class_days ORDER BY day DESC LIMIT 1 OFFSET ?))",
                *(LOCAL_OWNER, DAY, days),
            )
            self.delete([project_id for (project_id,) in expired])

    def tidy(self, drafts_before: float) -> None:
        """Delete what a crash left, and what a full disk or an open file kept from being erased."""
        query = "SELECT id FROM projects WHERE state = 'draft' AND opened < ?"
        self.delete([draft for (draft,) in self.database.rows(query, drafts_before)])
        for folder in filter(None, (self.file_store.folder, self.backups.folder)):
            remove_abandoned(folder)

    def _select(self, condition: str, *values: str) -> list[Project]:
        query = f"SELECT id, origin, opened FROM projects WHERE {condition}"
        found = [Project(self, *row) for row in self.database.rows(query, *values)]
        return [project for project in found if not self.backups.is_deleted(project.id)]


def _close_to_other_accounts(folder: Path) -> None:
    """A folder that also holds other things stays as it is, with only the app's own closed."""
    subfolders = [folder / _FILES, folder / _BACKUPS]
    own = [*subfolders, *folder.glob("workspace*.sqlite*"), *folder.glob(KEY_FILE)]
    if len(own) == len(list(folder.iterdir())):
        own.append(folder)
    for path in [*own, *(file for subfolder in subfolders for file in subfolder.iterdir())]:
        with suppress(OSError):  # A memory stick or a network drive may have no modes.
            path.chmod(_PRIVATE_FOLDER if path.is_dir() else PRIVATE_FILE)
