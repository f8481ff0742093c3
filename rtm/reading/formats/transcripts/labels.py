"""Speakers' labels in running text of any format."""

from dataclasses import replace

from rtm.reading.content import SourceFile, Text
from rtm.reading.speakers import find_turns


def apply(source: SourceFile, content: Text) -> Text:
    if content.turns or not source.settings.speakers:
        return content
    return replace(content, turns=find_turns(content.text))
