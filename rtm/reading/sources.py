"""List the files behind paths, folders and archives."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rtm._core.frames import as_strings, is_frame
from rtm._core.wording import shortened
from rtm.errors import InputError
from rtm.reading import limits
from rtm.reading.archives import gunzip, open_zip, read_member, zip_members
from rtm.reading.content import File
from rtm.reading.report import SYSTEM_FILE, Note, Report

Location = str | os.PathLike[str] | File

_SYSTEM_NAME = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|__MACOSX/|~\$|(?:thumbs\.db|desktop\.ini|Icon\r)$)", re.IGNORECASE
)


class Entry(NamedTuple):
    name: str
    size: int
    load: Callable[[], bytes]


def listed(sources: Any) -> list[Location]:
    """One location or many, as a list. A DataFrame is read as a file of its rows."""
    if is_frame(sources):
        records = as_strings(sources).to_dict("records")
        return [File("DataFrame.json", json.dumps(records).encode())]
    many = isinstance(sources, Iterable) and not isinstance(sources, str | bytes | Mapping)
    return list(sources) if many else [sources]


def list_files(
    locations: list[Location], allowance: limits.Allowance, report: Report
) -> list[Entry]:
    """Every file that might hold text, with archives opened but their members not yet unpacked."""
    entries: list[Entry] = []
    as_given = limits.Allowance.full()
    for location in locations:
        for entry in _locate(location, len(locations) == 1, report):
            as_given.spend(entry.size, 1)
            entries.append(entry)
    system_files: list[str] = []
    found = list(_open_archives(entries, 0, allowance, report, system_files))
    if system_files:
        report.left_out.append(Note(", ".join(system_files), "", SYSTEM_FILE))
    return found


@contextmanager
def reporting_failure(name: str, report: Report) -> Iterator[None]:
    """Report a file that cannot be read, and let the rest go on."""
    try:
        yield
    except InputError as error:
        report.left_out.append(Note(name, "", str(error)))
    except PermissionError:
        report.left_out.append(Note(name, "", "There is no permission to read it."))
    except (MemoryError, ImportError):
        raise
    except Exception:  # Parsers meet a damaged file with every kind of error.
        kind = suffix(name) or "text"
        report.left_out.append(Note(name, "", f"The file is damaged, or is not a {kind} file."))


def suffix(name: str) -> str:
    stem, dot, ending = name.rpartition("/")[2].rpartition(".")
    return f".{ending.lower()}" if stem and dot else ""


def _locate(location: Location, alone: bool, report: Report) -> Iterator[Entry]:
    """A folder's own name is part of its files' names only where other things are read too."""
    if isinstance(location, File):
        yield Entry(_clean(location.name), len(location.data), lambda: location.data)
        return
    if not isinstance(location, str | os.PathLike):
        raise InputError(
            "Give the path of a file or folder, an rtm.reading.File or a DataFrame. "
            "For texts in memory, use rtm.prepare."
        )
    path = Path(location).expanduser()
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on text passed for a path)
        yield from _walk(path, "" if alone else f"{_clean(path.resolve().name)}/", report)
    elif os.path.isfile(path):  # noqa: PTH113
        yield Entry(_clean(path.name), path.stat().st_size, path.read_bytes)
    else:
        raise InputError(f"There is no file or folder named {shortened(str(location), 200)!r}.")


def _walk(folder: Path, prefix: str, report: Report) -> Iterator[Entry]:
    children: list[os.DirEntry[str]] = []
    with reporting_failure(prefix or folder.name, report):
        children = sorted(os.scandir(folder), key=lambda child: _natural(child.name))
    for child in children:
        name = prefix + _clean(child.name)
        if child.is_file():
            yield Entry(name, child.stat().st_size, Path(child).read_bytes)
        elif not child.is_dir(follow_symlinks=False):
            report.left_out.append(Note(name, "", "A link or a device, not a file."))
        elif _SYSTEM_NAME.search(f"{name}/"):
            report.left_out.append(Note(name, "", SYSTEM_FILE))
        else:
            yield from _walk(Path(child), f"{name}/", report)


def _open_archives(
    entries: list[Entry],
    depth: int,
    allowance: limits.Allowance,
    report: Report,
    system_files: list[str],
) -> Iterator[Entry]:
    for entry in entries:
        # A file given alone is meant, whatever its name.
        if (depth or len(entries) > 1) and _SYSTEM_NAME.search(entry.name):
            system_files.append(entry.name)
            continue
        with reporting_failure(entry.name, report):
            if suffix(entry.name) in (".zip", ".gz"):
                inside = _unpack(entry, depth, allowance, alone=not depth and len(entries) == 1)
                yield from _open_archives(inside, depth + 1, allowance, report, system_files)
            else:
                if not depth:
                    allowance.spend(entry.size, 1)
                yield entry


def _unpack(entry: Entry, depth: int, allowance: limits.Allowance, alone: bool) -> list[Entry]:
    """Among other files, a zip stands for a folder of its own name."""
    if depth >= limits.MAX_NESTING:
        raise InputError(f"Too deeply nested: the limit is {limits.MAX_NESTING} archives deep.")
    stem = entry.name.rpartition(".")[0]
    if suffix(entry.name) == ".gz":
        data = gunzip(entry.load(), allowance)
        return [Entry(stem, len(data), lambda: data)]
    archive = open_zip(entry.load(), allowance)
    prefix = "" if alone else f"{stem}/"
    members = [
        Entry(prefix + _clean(name), member.file_size, partial(read_member, archive, member))
        for name, member in zip_members(archive)
    ]
    if not members:
        raise InputError("The zip is empty.")
    return sorted(members, key=lambda member: _natural(member.name))


def _clean(name: str) -> str:
    """One line of real characters, composed: macOS spells "é" in names as two."""
    printable = re.sub("[\n\ud800-\udfff]", "\ufffd", name)
    return unicodedata.normalize("NFC", printable).lstrip("/")


def _natural(name: str) -> str:
    """Sorts "chapter 2" before "chapter 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower()) + f"\0{name}"
