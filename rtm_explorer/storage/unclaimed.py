"""Files that no project holds, as when both a database and its backups are lost.

They are kept until someone deletes them. A file's name here is a hash, not the one that it had.
"""

import io
import zipfile
from pathlib import Path

from rtm import archive
from rtm._core.wording import plural
from rtm_explorer.storage.store import Store

_RESULT = "rtm"
_SUFFIX_BY_MEMBER = {
    archive.MANIFEST: _RESULT,
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
}
_SUFFIX_BY_START = {b"%PDF": "pdf", b"WEBVTT": "vtt"}


def files(store: Store) -> set[str]:
    with store.database.transaction():  # A file is claimed before it is written.
        held = {file for (file,) in store.database.rows("SELECT file FROM holdings")}
        return store.file_store.names() - held


def uploads(store: Store) -> dict[str, Path]:
    """Those that are not results, under new names, the oldest first."""
    paths = sorted(map(store.file_store.path, files(store)), key=lambda path: path.stat().st_mtime)
    found = [(path, suffix) for path in paths if (suffix := _suffix(path)) != _RESULT]
    return {f"upload-{n}.{suffix}": path for n, (path, suffix) in enumerate(found, 1)}


def uploads_as_zip(store: Store) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as packed:
        for name, path in uploads(store).items():
            packed.write(path, name)
    return buffer.getvalue()


def advice(store: Store) -> str:
    """What they are and how to get them back, or nothing if there are none."""
    if not (count := len(files(store))):
        return ""
    n_uploads = len(uploads(store))
    kept = (
        f"No project was found for {plural(count, 'file')} in {store.file_store.folder} "
        f"({plural(n_uploads, 'upload')}, {plural(count - n_uploads, 'result')}). Nothing has been "
        "deleted. If you have a good copy of workspace.sqlite, stop RTM Explorer, put the copy in "
        f"{store.file_store.path('').parent}, and start again: its projects will join the others."
    )
    otherwise = " Otherwise download the uploads on the Project page, and analyse them again."
    return kept + otherwise if n_uploads else kept


def delete(store: Store) -> None:
    store.discard_files(files(store), holders=())


def _suffix(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as packed:
            members = set(packed.namelist())
    except zipfile.BadZipFile:
        with path.open("rb") as file:
            start = file.read(16).removeprefix("\ufeff".encode())
        return next((s for mark, s in _SUFFIX_BY_START.items() if start.startswith(mark)), "txt")
    return next((s for member, s in _SUFFIX_BY_MEMBER.items() if member in members), "zip")
