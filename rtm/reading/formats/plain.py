"""Plain text."""

from rtm.reading.columns import is_text_name
from rtm.reading.content import SourceFile, Table, Text
from rtm.reading.formats import delimited


def read(source: SourceFile) -> Text | list[Table]:
    """Spreadsheets save tab-delimited tables as .txt. A header with a text column shows one."""
    text = source.text()
    header = text[:10_000].partition("\n")[0].split("\t")
    if header[1:] and (source.settings.text_column in header or any(map(is_text_name, header))):
        return delimited.parse(source, text)
    return Text(text)
