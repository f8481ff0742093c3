"""One person's projects."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.storage.database import Database
from rtm_explorer.storage.file_store import FileStore
from rtm_explorer.storage.project import Project

LOCAL_OWNER = "local"

State = Literal["draft", "listed", "shared"]
"""A draft is a project whose text has not been read yet. A shared one is a link's frozen copy."""


@dataclass(frozen=True)
class Workspace:
    """Every query names the owner, so no method reaches the projects of another, but by a link."""

    database: Database
    file_store: FileStore
    owner: str = LOCAL_OWNER
    quota: int | None = None
    """Bytes."""

    @classmethod
    def at(cls, folder: Path) -> Workspace:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / "rtm-files").mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The workspace {folder} cannot be used: {error.strerror}.") from None
        return cls(Database(folder / "workspace.sqlite"), FileStore(folder / "rtm-files"))

    @classmethod
    def in_memory(cls) -> Workspace:
        return cls(Database(None), FileStore(None))

    def of_visitor(self, owner: str, quota: int) -> Workspace:
        return replace(self, owner=owner, quota=quota)

    def projects(self, state: State = "listed") -> list[Project]:
        """The latest opened first."""
        return self._select("owner = ? AND state = ? ORDER BY opened DESC", self.owner, state)

    def project(self, project_id: str) -> Project | None:
        found = self._select("owner = ? AND state = 'listed' AND id = ?", self.owner, project_id)
        return found[0] if found else None

    def create(self, name: str, origin: str = __version__, state: State = "draft") -> Project:
        project = Project(self, secrets.token_urlsafe(12), name, origin, time.time())
        self.database.change(
            "INSERT INTO projects VALUES (?, ?, ?, ?, ?, ?)",
            *(project.id, self.owner, name, state, origin, project.opened),
        )
        return project

    def copy(self, project: Project, state: State = "listed") -> Project:
        """A project of this owner's with the same entries. The files are shared, not copied."""
        with self.database.transaction():
            copy = self.create(project.name, project.origin, state)
            copy.update(project.items())
            for key, kind in reversed(project.holdings().items()):
                copy.hold(key, kind)
            self.require_room()
        return copy

    def follow_link(self, link: str) -> Project:
        """This owner's own copy of a project that someone has shared."""
        for project in self.projects():
            if project.get("link") == link:
                return project
        shared = self._select("state = 'shared' AND id = ?", link)
        if not shared:
            raise InputError("This link has been withdrawn, or was not copied whole.")
        with self.database.transaction():
            copy = self.copy(shared[0])
            copy.set("link", link)
        return copy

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

    def note_visit(self) -> None:
        """Restart the time for which a visitor's work is kept, and keep the projects' order."""
        self.database.change(
            "UPDATE projects SET opened = ?1 WHERE id = (SELECT id FROM projects "
            "WHERE owner = ?2 AND state = 'listed' ORDER BY opened DESC LIMIT 1)",
            *(time.time(), self.owner),
        )

    def expire(self, visitor_seconds: float, draft_seconds: float) -> None:
        """Delete the work of visitors who have not been back, and drafts that a crash left."""
        now = time.time()
        self.database.change(
            "DELETE FROM projects WHERE (state = 'draft' AND opened < ?) OR owner IN (SELECT owner "
            "FROM projects WHERE owner != ? GROUP BY owner HAVING max(opened) < ?)",
            *(now - draft_seconds, LOCAL_OWNER, now - visitor_seconds),
        )
        self.tidy()

    def tidy(self) -> None:
        """Delete the files that no project holds."""
        with self.database.transaction():  # Nobody can claim a file meanwhile.
            self.file_store.keep_only(
                {f for (f,) in self.database.rows("SELECT file FROM holdings")}
            )

    def _select(self, condition: str, *values: str) -> list[Project]:
        query = f"SELECT id, name, origin, opened FROM projects WHERE {condition}"
        return [Project(self, *row) for row in self.database.rows(query, *values)]
