"""Bytes to text."""

import re

from rtm.errors import InputError


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with every line end as "\\n", and the name of its encoding."""
    if not data:
        raise InputError("The file is empty.")
    if encoding is None:
        import chardet

        found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, compat_names=False)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError("The file holds binary data, not text.")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding}; choose another encoding.") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, encoding


def read_word_list(data: bytes | str) -> tuple[str, ...]:
    """The entries of a list such as a stop list: one a line, or between commas or semicolons.

    A line that starts with "# " is a comment.
    """
    text = data if isinstance(data, str) else decode(data)[0]
    entries = re.split(r"[\r\n\t,;、，]", re.sub(r"(?m)^# .*", "", text))
    return tuple(dict.fromkeys(filter(None, (entry.strip().strip('"') for entry in entries))))
