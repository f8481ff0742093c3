"""Bytes to text."""

import codecs
import re

from rtm.errors import InputError

# What editors and spreadsheets save. Rarer encodings would only win on short files, wrongly.
_LIKELY = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp850 cp866 mac-roman iso8859-1 iso8859-2 iso8859-5
iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-15 koi8-r koi8-u tis-620 cp932 shift_jis euc_jp
iso2022_jp gb18030 big5 cp949 euc_kr""".split()


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with every line end as "\\n", and the name of its encoding."""
    if not data:
        raise InputError("The file is empty.")
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"  # The file says so, and a setting may be meant for other files.
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            data,
            max_bytes=len(data),
            include_encodings=_LIKELY,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
    if encoding is None:
        raise InputError("The file holds binary data, not text.")
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    if text.count("\ufffd") > len(text) / 10:
        raise InputError(f"The file is not valid {encoding}; choose another encoding.")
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
