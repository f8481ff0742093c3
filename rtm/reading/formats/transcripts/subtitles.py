"""WebVTT and SubRip: one document, with a turn for each cue."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rtm.document import Turn
from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.speakers import CLOCK, NAME, are_speakers, is_name, seconds

_TIMING = re.compile(rf"(?m)^[ \t]*({CLOCK})[ \t]*-->[ \t]*({CLOCK}).*\n?")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?[ \t]+([^<>\n]*)>")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>\n]*>|\{\\[^{}\n]*\}")
_LABEL = re.compile(rf"(?:>> ?|- ?)?({NAME})(?::\s+|：)")


class _Cue(NamedTuple):
    start: float
    end: float
    speaker: str
    words: str


def read(source: SourceFile) -> Text:
    cues = list(_cues(source.text()))
    if not cues:
        raise InputError("The file holds no timed captions.")
    if source.settings.speakers and not any(cue.speaker for cue in cues):
        cues = _with_typed_speakers(cues)
    pieces: list[str] = []
    turns: list[Turn] = []
    for cue in cues:
        gap = "" if not turns else " " if cue.speaker == turns[-1].speaker else "\n\n"
        start = (turns[-1].end if turns else 0) + len(gap)
        pieces += (gap, cue.words)
        turns.append(Turn(start, start + len(cue.words), cue.speaker, cue.start, cue.end))
    return Text("".join(pieces), turns=tuple(turns))


def _cues(text: str) -> Iterator[_Cue]:
    _, *parts = _TIMING.split(text)
    # Automatic captions scroll: each cue opens with the last line of the one before.
    scrolls, last_line = "<c>" in text, ""
    is_webvtt = text.lstrip().startswith("WEBVTT")
    for start, end, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # After the cue come notes and the next cue's name, or in SubRip just its number.
        said = f"\n{body}".partition("\n\n")[0] if is_webvtt else re.sub(r"\n\d+ *\n\Z", "", body)
        voices = ["", *_VOICE.split(said)]
        for speaker, marked in zip(voices[::2], voices[1::2], strict=True):
            lines = []
            for line in html.unescape(_MARKUP.sub("", marked)).split("\n"):
                if line.strip() and not (scrolls and line.strip() == last_line):
                    last_line = line.strip()
                    lines.append(last_line)
            if lines:
                name = html.unescape(speaker).strip()
                yield _Cue(seconds(start), seconds(end), name, " ".join(lines))


def _with_typed_speakers(cues: list[_Cue]) -> list[_Cue]:
    """ "Name: words", as meeting software writes it. A speaker goes on until the next is named."""
    labels = [
        label if (label := _LABEL.match(cue.words)) and is_name(label[1]) else None for cue in cues
    ]
    if not (all(labels) or are_speakers(Counter(label[1] for label in labels if label))):
        return cues
    speaker, named = "", []
    for cue, label in zip(cues, labels, strict=True):
        speaker = label[1] if label else speaker
        named.append(cue._replace(speaker=speaker, words=cue.words[label.end() if label else 0 :]))
    return named
