"""Removing single files from an uploaded zip, which is replaced by one without them."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import replace

from rtm.errors import InputError
from rtm.reading import File
from rtm.reading.archives import read_member, zip_members
from rtm_explorer.pipeline.file_list import FileChange, some
from rtm_explorer.storage.project import Project


def members(project: Project, name: str, key: str) -> list[str]:
    """Such as "all.zip/a.txt". The upload must be a zip that the reader has accepted."""
    with _opened(project, key) as archive:
        return list(_named(archive, name))


def trimmed(project: Project, zips: dict[str, str], change: FileChange) -> FileChange:
    """The change in terms of whole uploads. `zips` has the key of each accepted zip."""
    removed, smaller = list(change.removed), []
    for name, key in zips.items():
        if unwanted := {each for each in removed if each.startswith(f"{name}/")}:
            removed = [each for each in removed if each not in unwanted]
            if name in removed:
                continue
            if data := _without(project, name, key, unwanted):
                smaller.append(File(name, data))
            else:
                removed.append(name)
    return replace(change, removed=removed, trimmed=smaller)


def _without(project: Project, name: str, key: str, unwanted: Collection[str]) -> bytes | None:
    """None if nothing would be left."""
    with _opened(project, key) as archive:
        held = _named(archive, name)
        if unknown := sorted(set(unwanted) - held.keys()):
            raise InputError(f"The project has no file {some(unknown)}.")
        if held.keys() <= set(unwanted):
            return None
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as smaller:
            for inner, member in zip_members(archive):
                if f"{name}/{inner}" not in unwanted:
                    data = _read(archive, member, f"{name}/{inner}")
                    smaller.writestr(zipfile.ZipInfo(inner), data, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        return read_member(archive, member)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"“{name}” is damaged, and cannot be kept. Remove it too.") from None


def _named(archive: zipfile.ZipFile, name: str) -> dict[str, zipfile.ZipInfo]:
    """Without the shadows that macOS adds."""
    found = zip_members(archive)
    return {f"{name}/{inner}": each for inner, each in found if not inner.startswith("__MACOSX/")}


def _opened(project: Project, key: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(project.store.file_store.path(project.file_name(key)))
