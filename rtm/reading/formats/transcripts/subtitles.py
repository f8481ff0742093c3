"""WebVTT, SubRip and SubViewer, in files of their own or pasted into any other.

WebVTT's parser drops a cue whose timing is malformed, and a block that has none. Software and hand
edits produce both, so here their words are kept.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.transcripts.cues import Cue, spoken_text
from rtm.reading.limits import check_before_parsing
from rtm.reading.speakers import seconds

_CLOCK = r"(?:\d{1,4}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,9})?(?![\d:])"
_TIME = rf"{_CLOCK}|\d{{1,6}}\.\d{{1,9}}(?=s)"  # faster-whisper writes "[0.00s -> 4.50s]".
_TIMING = re.compile(
    rf"(?:\d{{1,6}}\s++)?\[?(?P<start>{_TIME})s?\s*+-++>\s*+(?P<end>{_TIME})s?\]?"
    r"(?:\s++(?:align|line|position|size|vertical|region|[XY][12]):\S*+)*+\s*+(?P<words>.*)"
)
_BROKEN_TIMING = re.compile(
    r"(?:[^\s:]{0,4}+:[^\s>]{1,20})?\s*+-->\s*+(?:\d|$)|[\d\s:.,;-]{4,40}-->"
)
_SUBVIEWER_TIMING = re.compile(rf"(?m)^({_CLOCK}),({_CLOCK})$")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_NUMBER = re.compile(r'\d+(?: "(?P<speaker>.*)" \(\d+\))?|[\da-f-]{36}\S*')  # Webex adds the name.
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]++([^<>\n]*+)>|</v>")
_RUBY = re.compile(r"<rt>([^<>]*+)")
# Only the tags that captions use: "<5 people and >20" and "<inaudible>" are speech.
_MARKUP = re.compile(
    rf"(?i)</?(?:[bciuv]|ruby|rt|em|strong)(?:\.[^\s<>]*+)?>|</?(?:font|lang|span)\b[^<>\n]*+>"
    rf"|<{_CLOCK}>|\{{\\[^{{}}\n]*+\}}"
)
_ANY_MARK = re.compile(r"[<{&]")
_LINE_END = re.compile(r"\n|<br ?/?>")
_ENTITY = re.compile(r"&#?\w{1,30};")


def read(source: SourceFile) -> Text:
    text = source.text()
    if "-->" not in text:
        text = _SUBVIEWER_TIMING.sub(r"\1 --> \2", text)
    if "-->" not in text:
        raise InputError("The file holds no timed captions.")
    return spoken_text(source, _cues(source, text))


def apply(source: SourceFile, content: Text) -> Text:
    """Running text is captions if timings open a fair share of its lines."""
    if content.turns or ">" not in content.text or "->" not in content.text:
        return content
    lines = [line for line in map(str.strip, content.text.split("\n")) if line]
    n_timings = sum(bool(_TIMING.match(line)) for line in lines if "->" in line)
    if 12 * n_timings < len(lines) or (n_timings < 2 and len(lines) > 4):
        return content
    spoken = spoken_text(source, _cues(source, content.text))
    return replace(content, text=spoken.text, turns=spoken.turns, headings=())


def _cues(source: SourceFile, text: str) -> list[Cue]:
    check_before_parsing(text, "\n")
    lines = [line.strip() for line in text.split("\n")]
    is_webvtt = text.lstrip().startswith("WEBVTT")
    if is_webvtt:
        _remove_notes(source, lines)
    timings = _timings(source, lines)
    names = _remove_identifiers(lines, list(timings), is_webvtt)
    starts = [*timings, len(lines)]
    readings: list[str] = []
    cues = list(_voices(Cue(None, None, "", lines[: starts[0]]), readings))
    for (at, timing), stop in zip(timings.items(), starts[1:], strict=True):
        cue = Cue(None, None, names.get(at, ""), lines[at + 1 : stop])
        if timing:
            times = seconds(timing["start"]), seconds(timing["end"])
            cue = Cue(*times, cue.speaker, [timing["words"], *cue.lines])
        cues += _voices(cue, readings)
    source.leave_out_text("Not part of the running text.", "ruby readings", readings)
    return cues


def _remove_notes(source: SourceFile, lines: list[str]) -> None:
    """Blank the header, comments, styles and regions. Each runs to a blank line or a timing."""
    removed, inside, above = [], False, ""
    for at, line in enumerate(lines):
        inside = bool(
            line and "-->" not in line and (inside or (not above and _NOT_A_CUE.match(line)))
        )
        above = line
        if inside:
            lines[at] = ""
            if line != "WEBVTT" and not line.startswith(("Kind:", "Language:")):
                removed.append(at + 1)
    source.leave_out("A header, a comment or a style, not speech.", "line", removed)


def _timings(source: SourceFile, lines: list[str]) -> dict[int, re.Match[str] | None]:
    """The lines that start a cue. None stands for one that cannot be read."""
    timings, spoken = {}, []
    for at, line in enumerate(lines):
        if "->" in line and ((timing := _TIMING.match(line)) or _BROKEN_TIMING.match(line)):
            timings[at] = timing
        elif "-->" in line:
            spoken.append(at + 1)
    broken = [at + 1 for at, timing in timings.items() if not timing]
    source.leave_out("A timing that cannot be read; the words under it are kept.", "line", broken)
    source.note("Holds “-->” but is not a timing, so it is kept as speech.", "line", spoken)
    return timings


def _remove_identifiers(lines: list[str], timings: list[int], is_webvtt: bool) -> dict[int, str]:
    """Blank the number or name above each timing. Returns the speakers that those give."""
    speakers, is_numbered = {}, False
    for before, at in zip([-1, *timings], timings, strict=False):
        filled = [index for index in range(before + 1, at) if lines[index]]
        if not filled:
            continue
        last = filled[-1]
        number = _NUMBER.fullmatch(lines[last])
        is_numbered |= bool(number) and before < 0
        is_set_off = last == at - 1 and (last == 0 or not lines[last - 1])
        # YouTube opens a cue with a line that holds only a space.
        is_name = is_webvtt and is_set_off and (before < 0 or last > before + 2)
        if is_name or (number and (is_numbered or is_set_off)):
            lines[last] = ""
            speakers[at] = (number and number["speaker"]) or ""
    return speakers


def _voices(cue: Cue, readings: list[str]) -> Iterator[Cue]:
    """A cue for each voice in it, without tags. Ruby readings are added to `readings`."""
    said = "\n".join(cue.lines)
    if not _ANY_MARK.search(said):
        yield Cue(cue.start, cue.end, cue.speaker, list(filter(None, cue.lines)))
        return
    if "<rt>" in said:
        readings += _RUBY.findall(said)
        said = _RUBY.sub("", said)
    parts = [cue.speaker, *_VOICE.split(said)]
    for speaker, marked in zip(parts[::2], parts[1::2], strict=True):
        lines = (_unescaped(line) for line in _LINE_END.split(_MARKUP.sub("", marked)))
        yield Cue(cue.start, cue.end, _unescaped(speaker or ""), list(filter(None, lines)))


def _unescaped(text: str) -> str:
    """Only with its semicolon is it an entity: "Q&notes" has no "¬"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip()
