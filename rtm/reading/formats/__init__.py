"""One module per format, each with `read(source) -> Text | list[Table]`.

To add a format, write its module and list its endings below. A module is imported only when a file
needs it. A file with any other ending is read as plain text.
"""

from importlib import import_module

from rtm.errors import InputError
from rtm.reading.archives import ZIP_START, open_zip
from rtm.reading.content import SourceFile, Table, Text
from rtm.reading.limits import Allowance
from rtm.reading.sources import suffix

MODULES = {
    ".txt": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".json": "records",
    ".jsonl": "records",
    ".ndjson": "records",
    ".docx": "word",
    ".pdf": "pdf",
    ".html": "web",
    ".htm": "web",
    ".xhtml": "web",
    ".vtt": "subtitles",
    ".srt": "subtitles",
}

# Formats that are not read, some of which would pass for plain text, and what to save them as.
_SAVE_AS = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar"), ".zip"),
    **dict.fromkeys((".epub", ".xml", ".svg", ".css", ".js"), ".txt"),
}


def read(source: SourceFile) -> Text | list[Table]:
    ending = suffix(source.name)
    if not source.data:
        raise InputError("The file is empty.")
    if ending in _SAVE_AS:
        raise InputError(f"{ending} files are not read; save it as {_SAVE_AS[ending]}.")
    if ending not in MODULES and source.data.startswith(ZIP_START):
        open_zip(source.data, Allowance.full())  # Refuses a saved project by name.
    return import_module(f"{__name__}.{MODULES.get(ending, 'plain')}").read(source)
