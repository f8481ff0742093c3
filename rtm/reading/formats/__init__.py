"""One small module a format, in a folder for its family.

To add a format, write a module with `read(source) -> Content`, and list it in the `FORMATS` of its
folder. A module is imported only when a file needs it.

A folder's `PASSES` name modules with `apply(source, text) -> Content`. They look at running text
whatever format it came in, since a transcript or a list of articles may be typed in any.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from rtm.errors import InputError
from rtm.reading.archives import ZIP_START, open_zip
from rtm.reading.content import Content, Format, SourceFile, Text
from rtm.reading.formats import prose, records, tabular, transcripts
from rtm.reading.limits import Allowance
from rtm.reading.sources import suffix

# Passes run in this order, and formats are recognised in it.
FAMILIES = {
    "Articles, references and messages": records,
    "Documents": prose,
    "Transcripts": transcripts,
    "Tables": tabular,
}
_FORMATS = [(family, each) for family in FAMILIES.values() for each in family.FORMATS]
_PASSES = [(family, name) for family in FAMILIES.values() for name in family.PASSES]
_BY_ENDING = {ending: (family, each) for family, each in _FORMATS for ending in each.endings}
_MAGIC = tuple(magic for _, each in _FORMATS for magic in each.magic)
_OPENING_LENGTH = 10_000

# Formats that are not read, some of which would pass for plain text, and what to save them as.
_SAVE_AS = {
    **dict.fromkeys((".doc", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar"), ".zip"),
    **dict.fromkeys((".xml", ".svg", ".css", ".js"), ".txt"),
    ".numbers": ".xlsx",
    ".msg": ".eml",
    ".pst": ".mbox",
}

ENDINGS = tuple(_BY_ENDING)
TITLES = {
    name: list(dict.fromkeys(each.title for each in FAMILIES[name].FORMATS))
    for name in sorted(FAMILIES, key=lambda name: FAMILIES[name] is records)
}
"""What is read, by family, for people."""


def read(source: SourceFile) -> Content:
    """What the file's format finds in it, and then what the passes make of running text."""
    content = read_format(source)
    for family, name in _PASSES:
        if isinstance(content, Text):
            content = _module(family, name).apply(source, content)
    return content


def read_format(source: SourceFile) -> Content:
    if not source.data:
        raise InputError("The file is empty.")
    ending = suffix(source.name)
    for family, each in _candidates(source, ending):
        if (content := _module(family, each.module).read(source)) is not None:
            return content
    raise InputError(f"This {ending} file is not read; save it as {_SAVE_AS.get(ending, '.txt')}.")


def _candidates(source: SourceFile, ending: str) -> Iterator[tuple[ModuleType, Format]]:
    """By the first bytes, then by the opening text, then by the ending. Unknown ones mean .txt."""
    if source.data.startswith(_MAGIC):
        yield from (pair for pair in _FORMATS if source.data.startswith(pair[1].magic))
    if ending not in _BY_ENDING and ending not in _SAVE_AS:
        ending = ".txt"
        if source.data.startswith(ZIP_START):
            open_zip(source.data, Allowance.full())  # Refuses a saved project by name.
    if held := _held_by(ending):
        opening = source.text()[:_OPENING_LENGTH]
        yield from ((family, each) for pattern, family, each in held if pattern.match(opening))
    if ending in _BY_ENDING:
        yield _BY_ENDING[ending]


@cache
def _held_by(ending: str) -> list[tuple[re.Pattern[str], ModuleType, Format]]:
    return [
        (re.compile(each.opening), family, each)
        for family, each in _FORMATS
        if ending in each.within
    ]


@cache
def _module(family: ModuleType, name: str) -> ModuleType:
    return import_module(f"{family.__name__}.{name}")
