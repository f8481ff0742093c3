"""Plain text."""

from rtm.reading.content import Source, Text


def read(source: Source) -> Text:
    return Text(source.text())
