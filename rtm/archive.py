"""The file format of saved models and projects: a zip of JSON and NumPy arrays, with no pickles.

docs/reference/file-format.md describes it.
"""

import dataclasses
import gc
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Literal

import numpy as np

from rtm._core.atomic import replacing
from rtm.errors import InputError
from rtm.settings import Settings
from rtm.storable import CLASSES, class_named, missing_value

FORMAT = "rtm-explorer"
VERSION = 3
MANIFEST = "manifest.json"

_SCALARS = frozenset({str, int, float, bool, type(None)})
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    OverflowError,
    OSError,
    # NumPy parses an array's header as Python source.
    SyntaxError,
    TokenError,
)


class DamagedError(InputError):
    """The file will never open, in this release or a later one."""


def save(value: Any, path: str | PathLike[str], shared: Mapping[str, Any] | None = None) -> None:
    """Write a corpus, grammar or model, with all that it refers to, its texts included.

    The objects in `shared` are left out, and `load` must be given them under the same names.
    """
    with replacing(Path(path)) as file, zipfile.ZipFile(file, "w") as archive:
        write(archive, value, shared)


def load(path: str | PathLike[str], shared: Mapping[str, Any] | None = None) -> Any:
    """Read what `save` wrote."""
    with Path(path).open("rb") as file, opened(file) as archive:
        if saved_kind(archive) == "project":
            raise InputError(
                f"{Path(path).name} is a whole project of RTM Explorer, not a saved model. Open it "
                "on the app's Project page, or take its tables out with `rtm-explorer export`."
            )
        return read(archive, shared)


@contextmanager
def opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Open an archive. Whatever goes wrong while it is read becomes one plain message."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise DamagedError("This file is damaged, or was not saved by RTM Explorer.") from error


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A manifest has no cycles, and searching it for them takes two thirds of a large save."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def write(archive: zipfile.ZipFile, value: Any, shared: Mapping[str, Any] | None = None) -> None:
    """Add a value's manifest and arrays to an open archive."""
    names = {id(item): name for name, item in (shared or {}).items()}
    arrays: dict[int, str] = {}
    written: dict[int, int] = {}

    def encode(item: Any) -> Any:
        if type(item) in _SCALARS:
            return item
        if id(item) in names:
            return {"shared": names[id(item)]}
        if id(item) in written:
            return {"earlier": written[id(item)]}
        if isinstance(item, np.ndarray):
            if id(item) not in arrays:
                arrays[id(item)] = f"arrays/{len(arrays)}.npy"
                with archive.open(_member(arrays[id(item)]), "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, item, allow_pickle=False)
            return {"array": arrays[id(item)]}
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, int | str):
            return item
        if type(item) is list:
            return encode_list(item)
        if type(item) is tuple:
            return {"tuple": [encode(part) for part in item]}
        if type(item) is dict and all(isinstance(key, str) for key in item):
            return {"dict": {key: encode(part) for key, part in item.items()}}
        class_name = type(item).__name__
        if CLASSES.get(class_name) is not type(item):
            raise TypeError(f"A {class_name} cannot be saved.")
        try:
            fields = {name: getattr(item, name) for name in _field_names(class_name)}
        except AttributeError:
            raise InputError(f"Fit the {class_name} before saving it.") from None
        encoded: dict[str, Any] = {
            "class": class_name,
            "fields": {k: encode(v) for k, v in fields.items()},
        }
        if type(item).__eq__ is object.__eq__:  # Such as a corpus, which RTM refers to twice.
            encoded["number"] = written[id(item)] = len(written)
        return encoded

    def encode_list(items: list[Any]) -> Any:
        kinds = set(map(type, items))
        if kinds <= _SCALARS:
            return items
        cls = kinds.pop()
        if kinds or CLASSES.get(cls.__name__) is not cls:
            return [encode(item) for item in items]
        # By column, which is many times quicker for 200,000 documents.
        columns = {
            name: encode_list(list(map(attrgetter(name), items)))
            for name in _field_names(cls.__name__)
        }
        return {"class": cls.__name__, "columns": columns}

    manifest = {"format": FORMAT, "version": VERSION, "value": encode(value)}
    archive.writestr(_member(MANIFEST), json.dumps(manifest, separators=(",", ":")))


def read(archive: zipfile.ZipFile, shared: Mapping[str, Any] | None = None) -> Any:
    """The value in an archive from `opened`."""
    return read_versioned(archive, shared)[0]


@_collector_paused()
def read_versioned(
    archive: zipfile.ZipFile, shared: Mapping[str, Any] | None = None
) -> tuple[Any, int]:
    """The value in an archive from `opened`, and the version of the format that wrote it."""
    manifest = json.loads(archive.read(_plain(archive, MANIFEST)))
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if manifest["version"] > VERSION:
        raise InputError(
            f"This file is from a newer RTM Explorer (format {manifest['version']}; this one reads "
            f"up to {VERSION}). Update RTM Explorer to open it."
        )

    numbered: dict[int | None, Any] = {}

    @cache
    def array(name: str) -> Any:
        info = _plain(archive, name)
        with archive.open(info) as member:
            np.lib.format.read_magic(member)
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            # A larger claim could exhaust memory. A smaller one would skip the zip's checksum,
            # which is tested at the member's end.
            if member.tell() + math.prod(shape) * dtype.itemsize != info.file_size:
                raise ValueError("an array that is not the size of its member")
            member.seek(0)
            return np.lib.format.read_array(member, allow_pickle=False)

    def decode(item: Any) -> Any:
        if type(item) is list:
            return item if set(map(type, item)) <= _SCALARS else [decode(part) for part in item]
        if type(item) is not dict:
            return item
        if "columns" in item:
            return _build(item["class"], {k: decode(v) for k, v in item["columns"].items()})
        if "fields" in item:
            [built] = _build(item["class"], {k: [decode(v)] for k, v in item["fields"].items()})
            numbered[item.get("number")] = built
            return built
        if "earlier" in item:
            return numbered[item["earlier"]]
        if "dict" in item:
            return {key: decode(part) for key, part in item["dict"].items()}
        if "tuple" in item:
            return tuple(decode(item["tuple"]))
        if "array" in item:
            return array(item["array"])
        return (shared or {})[item["shared"]]

    return decode(manifest["value"]), manifest["version"]


def saved_kind(archive: zipfile.ZipFile) -> Literal["project", "result"] | None:
    """What any zip holds, by the start of its manifest. None if it is not of this format."""
    if MANIFEST not in archive.namelist():
        return None
    with archive.open(MANIFEST) as manifest:
        start = manifest.read(100)
    if not start.startswith(f'{{"format":"{FORMAT}"'.encode()):
        return None
    return "project" if b'"value":{"dict":{"project"' in start else "result"


def _member(name: str) -> zipfile.ZipInfo:
    # Uncompressed and undated, so that equal values give equal files.
    return zipfile.ZipInfo(name)


def _plain(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """A member that cannot unpack to more than the file's own size."""
    info = archive.getinfo(name)
    if info.compress_type != zipfile.ZIP_STORED:
        raise ValueError("a compressed member")
    return info


@cache
def _field_names(class_name: str) -> tuple[str, ...]:
    cls = CLASSES[class_name]
    if issubclass(cls, Settings):
        return tuple(cls.model_fields)
    return tuple(field.name for field in dataclasses.fields(cls))


def _build(class_name: str, columns: dict[str, list[Any]]) -> list[Any]:
    """One object for each row. A field with no column was added after the file was saved."""
    cls = class_named(class_name)
    if issubclass(cls, Settings):
        rows = zip(*columns.values(), strict=True)
        return [cls.restored(dict(zip(columns, row, strict=True))) for row in rows]
    items: list[Any] = [object.__new__(cls) for _ in range(max(map(len, columns.values())))]
    # Missing fields come last, as their values may follow from the others.
    for field in sorted(dataclasses.fields(cls), key=lambda field: field.name not in columns):
        values = columns.get(field.name) or [missing_value(field, item) for item in items]
        for item, value in zip(items, values, strict=True):
            object.__setattr__(item, field.name, value)
    if hasattr(cls, "is_consistent") and not all(item.is_consistent() for item in items):
        raise ValueError(f"an inconsistent {class_name}")
    return items
