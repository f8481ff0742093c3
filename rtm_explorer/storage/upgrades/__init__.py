"""A format-1 project's entries as format 2 has them. docs/reference/file-format.md describes both.

An upgrade works on JSON alone and imports nothing that may change, so it stays right for ever.
"""

from collections.abc import Mapping
from typing import Any

from rtm_explorer.storage.upgrades import boundaries, places, settings, topics


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    """All the entries that replace `entries`. `files` has the kind of each held file by its key.

    Entries that format 1 could not have written may raise what `archive.opened` calls damage.
    """
    result = dict(entries)
    for part in (settings, topics, boundaries, places):
        result = part.upgraded(result, files)
    return result
