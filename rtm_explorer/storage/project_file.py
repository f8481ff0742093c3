"""A project as one file to download and reopen. docs/file-format.md describes it."""

import hashlib
import io
import re
import zipfile
from typing import Any, Literal

from pydantic import TypeAdapter

from rtm import archive
from rtm._core.atomic import replacing
from rtm.errors import InputError
from rtm_explorer import __version__
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

SUFFIX = ".rtmproject"
MAX_UNPACKED_BYTES = 16_000_000_000
MAX_FILES = 250_000

_ENTRY_TYPES: dict[str, Any] = {
    "source": dict[Literal["sample"], str] | dict[Literal["uploads"], list[list[str]]],
    "settings/.+": dict[str, Any],
    r"topic/\w+/(answered|[0-9]+/edited)": float,
    r"topic/\w+/[0-9]+/(name|note)": str,
    r"topic/\w+/[0-9]+/hidden": bool,
    r"topic/\w+/[0-9]+/words": dict[str, float],
    r"boundary/\w+/count": int,
    r"boundary/\w+/[0-9]+/(state|label|note)": str,
    "(topic|boundary)/.*": None,
}
"""By the first pattern that a key matches. Any other entry may hold anything."""


def to_bytes(project: Project) -> bytes:
    buffer = io.BytesIO()
    file_store = project.workspace.file_store
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        holdings = project.holdings()
        entries = {key: value for key, value in project.items().items() if key != "link"}
        contents = {"name": project.name, "entries": entries, "files": holdings}
        archive.write(file, {"project": contents, "saved_by": __version__})
        for key in holdings:
            file.write(file_store.path(project.file_name(key)), f"files/{key}")
    return buffer.getvalue()


def add_to(workspace: Workspace, source: io.BytesIO) -> Project:
    """Add the project in a file to the workspace, whole or not at all."""
    origin = hashlib.file_digest(source, "sha256").hexdigest()
    with archive.opened(source) as file:
        unpacked = sum(info.file_size for info in file.infolist())
        if unpacked > MAX_UNPACKED_BYTES or len(file.infolist()) > MAX_FILES:
            raise InputError(
                f"A project may unpack to {MAX_UNPACKED_BYTES // 10**9} GB and hold "
                f"{MAX_FILES:,} files. This one is larger."
            )
        workspace.require_room(unpacked)
        value = archive.read(file)
        if not isinstance(value, dict) or "project" not in value:
            raise InputError("This file holds a saved model, not a project. Use rtm.load on it.")
        contents = value["project"]
        _check_entries(contents["entries"], contents["files"])
        project = workspace.create(str(contents["name"]), origin)
        try:
            for key, kind in reversed(contents["files"].items()):
                project.hold(key, kind)
                path = workspace.file_store.path(project.file_name(key))
                with file.open(f"files/{key}") as packed, replacing(path) as unpacked_file:
                    while block := packed.read(1 << 20):
                        unpacked_file.write(block)
            project.update(contents["entries"])
            project.open()
        except BaseException:
            project.delete()
            raise
    return project


def _check_entries(entries: dict[str, Any], files: dict[str, str]) -> None:
    """Raises what `archive.opened` reports as damage."""
    adapters = {pattern: TypeAdapter(kind) for pattern, kind in _ENTRY_TYPES.items()}
    for key, value in entries.items():
        if pattern := next((p for p in adapters if re.fullmatch(p, key, re.DOTALL)), None):
            adapters[pattern].validate_python(value, strict=True)
    source = entries["source"]
    if "sample" not in source and any(key not in files for _, key in source["uploads"]):
        raise ValueError("an upload is missing")
