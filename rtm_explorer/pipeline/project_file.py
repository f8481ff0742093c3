"""A project as one file to download and reopen."""

import hashlib
import io
import shutil
import zipfile
from typing import Any, Literal

from pydantic import TypeAdapter

from rtm import archive
from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.storage import history, records, upgrades
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

SUFFIX = ".rtmproject"
REFI_PROJECT, REFI_CODEBOOK = ".qdpx", ".qdc"
MAX_UNPACKED_BYTES = 16_000_000_000
MAX_FILES = 250_000

_Source = dict[Literal["sample"], str] | dict[Literal["uploads"], list[list[str]]]


def to_bytes(project: Project) -> bytes:
    buffer = io.BytesIO()
    file_store = project.store.file_store
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        holdings = project.holdings()
        entries = project.items_to_pass_on()
        contents = {"name": project.name, "entries": entries, "files": holdings}
        archive.write(file, {"project": contents, "saved_by": __version__})
        for key in holdings:
            file.write(file_store.path(project.file_name(key)), f"files/{key}")
    return buffer.getvalue()


def add_to(workspace: Workspace, source: io.BytesIO) -> Project:
    """Add the project in a file to the workspace, whole or not at all."""
    origin = hashlib.file_digest(source, "sha256").hexdigest()
    with archive.opened(source) as file:
        workspace.require_room(_unpacked_size(file))
        name, entries, files = _contents(file)
        project = workspace.create(name, origin)
        try:
            with project.transaction():
                for key, kind in reversed(files.items()):
                    project.hold(key, kind)
            for key in files:
                _unpack(file, key, project)
            project.update(entries)
            project.open()
        except BaseException:
            project.delete()
            raise
    return project


def entries_in(source: io.BytesIO) -> dict[str, Any]:
    """Those of the project in a file, with none of its texts or results unpacked."""
    with archive.opened(source) as file:
        _unpacked_size(file)
        return _contents(file)[1]


def _unpacked_size(file: zipfile.ZipFile) -> int:
    unpacked = sum(info.file_size for info in file.infolist())
    if unpacked > MAX_UNPACKED_BYTES or len(file.infolist()) > MAX_FILES:
        raise InputError(
            f"A project may unpack to {MAX_UNPACKED_BYTES // 10**9} GB and hold "
            f"{MAX_FILES:,} files. This one is larger."
        )
    return unpacked


def _contents(file: zipfile.ZipFile) -> tuple[str, dict[str, Any], dict[str, str]]:
    """The project's name, its entries, and the kind of each of its files."""
    value, version = archive.read_versioned(file)
    if not isinstance(value, dict) or "project" not in value:
        raise InputError("This file holds a saved model, not a project. Use rtm.load on it.")
    contents = value["project"]
    entries, files = contents["entries"], contents["files"]
    if version == upgrades.FORMAT:
        entries = upgrades.upgraded(entries, files)
    _check(entries, files)
    return str(contents["name"]), entries, files


def _unpack(file: zipfile.ZipFile, key: str, project: Project) -> None:
    file_store, name = project.store.file_store, project.file_name(key)
    if not file_store.has(name):
        with file.open(f"files/{key}") as packed, file_store.writing(name) as unpacked:
            shutil.copyfileobj(packed, unpacked)


def _check(entries: dict[str, Any], files: dict[str, str]) -> None:
    """Raises what `archive.opened` reports as damage."""
    from rtm_explorer.annotations import kinds  # It loads numba.

    kinds.check(entries)
    for prefix, kind in (
        ("settings/", dict[str, Any]),
        (records.PREFIX, records.Record),
        (history.PREFIX, list[history.Visit]),
        (history.STAGE_PREFIX, history.Stage),
    ):
        adapter: TypeAdapter[Any] = TypeAdapter(kind)
        for key, value in entries.items():
            if key.startswith(prefix):
                adapter.validate_python(value, strict=True)
    TypeAdapter(dict[str, str]).validate_python(files, strict=True)
    source: Any = TypeAdapter(_Source).validate_python(entries["source"], strict=True)
    if "sample" not in source and any(key not in files for _, key in source["uploads"]):
        raise ValueError("an upload is missing")
