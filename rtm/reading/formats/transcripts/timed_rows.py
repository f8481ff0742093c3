"""Whisper's TSV: a start and an end in milliseconds, and the words."""

import re

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.transcripts.cues import Cue, spoken_text
from rtm.reading.limits import check_before_parsing

_ROW = re.compile(r"(?m)^(?:(\d{1,9})\t(\d{1,9})\t)?(.*)")


def read(source: SourceFile) -> Text | None:
    if source.settings.text_column:
        return None
    check_before_parsing(source.text(), "\t")
    cues = [
        Cue(int(start) / 1000, int(end) / 1000, "", [words])
        if start
        else Cue(None, None, "", [words])
        for start, end, said in _ROW.findall(source.text().partition("\n")[2])
        if (words := said.strip())
    ]
    return spoken_text(source, cues)
