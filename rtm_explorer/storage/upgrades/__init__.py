"""A format-1 project's entries as format 2 has them. docs/reference/file-format.md describes both.

An upgrade works on JSON alone and imports nothing that may change, so it stays right for ever.
"""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_PARTS = ("settings", "topics", "boundaries", "places")


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    """All the entries that replace `entries`. `files` has the kind of each held file by its key.

    Entries that format 1 could not have written may raise what `archive.opened` calls damage.
    """
    result = dict(entries)
    for part in _PARTS:
        if find_spec(f"{__name__}.{part}"):
            result = import_module(f"{__name__}.{part}").upgraded(result, files)
    return result
