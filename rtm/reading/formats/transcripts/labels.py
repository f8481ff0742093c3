"""Speakers' labels in running text of any format, and what software writes around a transcript."""

import re
from dataclasses import replace

from rtm.reading.content import SourceFile, Text
from rtm.reading.dates import dates_among
from rtm.reading.speakers import find_turns

# Lines by which the headers of Teams, Otter, Word and Google Meet are known.
_SOFTWARE_HEADER = re.compile(
    r"(?m)^\s?(?:(?:\d+ ?(?:h|m|min|s|Std\.|Min\.|Sek\.) ?){1,3}|SUMMARY KEYWORDS|SPEAKERS"
    r"|Audio file|Attendees|.{1,90} started transcription) *$"
)
_SOFTWARE_FOOTER = re.compile(
    r"\n(?:.{1,90} (?:stopped transcription|hat die Transkription beendet"
    r"|a arrêté la transcription|detuvo la transcripción)|Transcribed by https://otter\.ai"
    r"|(?:Transcription|Meeting) ended after \d[\s\S]{0,300})\s*\Z"
)
_LONGEST_HEADER = 2000


def apply(source: SourceFile, content: Text) -> Text:
    if not content.turns and source.settings.speakers:
        content = replace(content, turns=find_turns(content.text))
    if not content.turns[1:]:
        return content
    text, first = content.text, content.turns[0]
    cuts, left_out = [], list[str]()
    header = text[first.start : first.end] if not first.speaker and first.start_time is None else ""
    if len(header) < _LONGEST_HEADER and _SOFTWARE_HEADER.search(header):
        metadata, left_out = _described(header)
        content = replace(content, metadata=content.metadata | metadata)
        cuts.append((0, first.end))
    if footer := _SOFTWARE_FOOTER.search(text, max(len(text) - 500, content.turns[-1].start)):
        left_out.append(footer[0])
        cuts.append((len(text[: footer.start()].rstrip()), len(text)))
    source.leave_out_text("Written by the software, not said.", "header and footer", left_out)
    return content.without(cuts) if cuts else content


def _described(header: str) -> tuple[dict[str, str], list[str]]:
    """The meeting's title and date, and the other lines."""
    metadata: dict[str, str] = {}
    others: list[str] = []
    for line in filter(None, map(str.strip, header.split("\n"))):
        written = line.partition("•")[0].strip()
        if "date" not in metadata and any(dates_among([written], named=False)):
            metadata["date"] = written
        elif not metadata and not others and not _SOFTWARE_HEADER.match(line):
            metadata["title"] = line
        else:
            others.append(line)
    return metadata, others
