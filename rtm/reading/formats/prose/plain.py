"""Plain text."""

from rtm.reading.content import SourceFile, Text


def read(source: SourceFile) -> Text:
    return Text(source.text())
