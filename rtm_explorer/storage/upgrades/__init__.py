"""A format-1 project's entries as later formats have them, as in docs/reference/file-format.md.

An upgrade works on JSON alone and imports nothing that may change, so it stays right for ever.
"""

from collections.abc import Mapping
from typing import Any

from rtm_explorer.storage.upgrades import boundaries, places, settings, topics

FORMAT = 1
"""The one that needs upgrading. Format 3 only adds to format 2."""


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    """All the entries that replace `entries`. `files` has the kind of each held file by its key.

    Entries that format 1 could not have written may raise what `archive.opened` calls damage.
    """
    result = dict(entries)
    for part in (settings, topics, boundaries, places):
        result = part.upgraded(result, files)
    return result
