"""Opening the database: of an earlier format, damaged, missing, or older than the backups."""

import time
from contextlib import suppress
from pathlib import Path

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer.storage import upgrades
from rtm_explorer.storage.backups import Backup
from rtm_explorer.storage.database import VERSION, DamagedDatabaseError, Database
from rtm_explorer.storage.file_store import PRIVATE_FILE
from rtm_explorer.storage.store import SET_ASIDE, Store

_SQLITE_SUFFIXES = ("-journal", "-wal", "-shm", "")


def open_database(store: Store, path: Path) -> str:
    """Connect, and bring back what the database lacks. Returns what was amiss, for the user."""
    trouble = _connect(store, path)
    with store.database.transaction():
        _upgrade(store.database)
        restored = _restore_newer(store)
        _tie_links(store.database)
    for project_id, revision in store.database.rows("SELECT id, revision FROM projects"):
        if store.backups.revisions.get(project_id) != revision:
            store.back_up(project_id)
    store.delete(())  # Those that an older copy of the database still has.
    store.database.is_damaged = False

    if not (trouble or restored):
        return ""
    trouble = trouble or "was older than the latest work"
    outcome = f" Restored from backup, with names and notes: {plural(restored, 'project')}."
    return f"The list of projects, {path.name}, {trouble}.{outcome if restored else ''}"


def _connect(store: Store, path: Path) -> str:
    """To a sound database, which is a new one if need be. Returns what was wrong with the old."""
    database, trouble = store.database, ""
    if path.exists() and path.stat().st_size:
        try:
            database.connect()
            _check(database)
        except DamagedDatabaseError:
            _salvage(store)
            database.close()
            trouble = f"was damaged, and has been set aside as {_set_aside(path)}"
        else:
            # Format 1 used a write-ahead log, which does not work on a network drive.
            database.rows("PRAGMA journal_mode = DELETE")
            return ""
    else:
        database.close()
        path.unlink(missing_ok=True)
        _set_aside(path)  # SQLite would delete its log, which a copy that was moved away may need.
        if store.file_store.names():
            trouble = "was missing or empty"
    path.touch(PRIVATE_FILE)
    database.connect()
    return trouble


def _check(database: Database) -> None:
    faults = database.rows("PRAGMA integrity_check") + database.rows("PRAGMA foreign_key_check")
    if faults != [("ok",)] or database.version < 1:
        raise DamagedDatabaseError
    _require_known(database.version)
    for (project_id,) in database.rows("SELECT id FROM projects"):
        Backup.of(database, project_id)  # SQLite does not notice damage within a value.


def _require_known(version: int) -> None:
    if version > VERSION:
        raise InputError("This workspace is from a newer RTM Explorer. Update to open it.")


def _salvage(store: Store) -> None:
    """Back up the projects that can still be read and have no backup, as in format 1."""
    backed_up = {backup.id for backup in store.backups}
    with suppress(DamagedDatabaseError):
        store.database.rows("PRAGMA writable_schema = ON")  # Or a file cut short gives no row.
        query = "SELECT id FROM projects NOT INDEXED WHERE state != 'draft'"
        for (project_id,) in store.database.rows(query):
            with suppress(DamagedDatabaseError):
                backup = Backup.of(store.database, project_id)
                is_wanted = project_id not in backed_up and not store.backups.is_deleted(project_id)
                if is_wanted and "source" in backup.entries:
                    store.backups.write(backup)


def _set_aside(path: Path) -> str:
    name = SET_ASIDE.format(time.strftime("%Y-%m-%d-%H%M%S"))
    for suffix in _SQLITE_SUFFIXES:
        with suppress(FileNotFoundError):
            path.with_name(path.name + suffix).rename(path.with_name(name + suffix))
    return name


def _upgrade(database: Database) -> None:
    version = database.version
    if version < VERSION:
        database.upgrade_tables()
        for (project_id,) in database.rows("SELECT id FROM projects"):
            _restore(database, Backup.of(database, project_id), version)


def _restore_newer(store: Store) -> int:
    """Returns how many projects came back, not counting links."""
    revisions = dict(store.database.rows("SELECT id, revision FROM projects"))
    restored = 0
    store.backups.revisions.clear()
    for backup in store.backups:
        _require_known(backup.version)
        if backup.revision > revisions.get(backup.id, -1):
            _restore(store.database, backup, backup.version)
            restored += backup.state == "listed"
    return restored


def _restore(database: Database, backup: Backup, version: int) -> None:
    if version == upgrades.FORMAT:
        files = {key: kind for key, kind, *_ in sorted(backup.holdings, key=lambda row: -row[3])}
        try:
            backup.entries = upgrades.upgraded(backup.entries, files)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"The project “{backup.name}” cannot be brought up to this release's format. "
                "Nothing has been changed, so the release that made the workspace still opens it."
            ) from error
    backup.restore(database)


def _tie_links(database: Database) -> None:
    """Format 1 did not note a link's project. It is one with the same text, and if any, name."""
    query = (
        "SELECT id, name, owner, origin, value FROM projects JOIN entries ON project = id "
        "WHERE key = 'source' AND "
    )
    for link, name, *text in database.rows(query + "state = 'shared' AND shared_from IS NULL"):
        alike = database.rows(
            query + "state = 'listed' AND owner = ? AND origin = ? AND value = ?", *text
        )
        ids = [row[0] for row in alike if row[1] == name] or [row[0] for row in alike]
        database.change("UPDATE projects SET shared_from = ? WHERE id = ?", " ".join(ids), link)
