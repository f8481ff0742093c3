"""The JSON of speech recognisers: Whisper and its ports, AssemblyAI, and YouTube's captions."""

import json
import re
from typing import Any

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.transcripts.cues import Cue, spoken_text
from rtm.reading.limits import check_before_parsing

# What each program calls its list of segments, and how many of its units make a second.
_LISTS = {"segments": 1, "chunks": 1, "transcription": 1000, "utterances": 1000, "events": 1000}
_HAS_LIST = re.compile(rf'"(?:{"|".join(_LISTS)})"\s*:\s*\[')
_IS_LIST = re.compile(r'\s*\[\s*\{[^{}]{0,2000}?"(?:start|timestamp)"\s*:\s*\[?\s*\d')
_SEGMENT_FIELDS = frozenset(
    """id seek text start end duration timestamp speaker words tokens temperature avg_logprob
    compression_ratio no_speech_prob confidence""".split()
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(source: SourceFile) -> Text | None:
    text = source.text()
    if source.settings.text_column or not (_IS_LIST.match(text) or _HAS_LIST.search(text)):
        return None
    check_before_parsing(text, ",[{")
    try:
        whole = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None  # The reader of tables says what is wrong with it.
    if isinstance(whole, list):
        if not all(isinstance(each, dict) and each.keys() <= _SEGMENT_FIELDS for each in whole):
            return None
        whole = {"segments": whole}
    name = next((name for name in _LISTS if isinstance(whole.get(name), list)), "")
    segments = whole.get(name, [])
    cues = [_cue(each, _LISTS[name]) if isinstance(each, dict) else None for each in segments]
    if 2 * sum(bool(cue and cue.start is not None) for cue in cues) <= len(cues) or not any(
        cue and cue.lines for cue in cues
    ):
        return None
    source.leave_out("Holds no speech.", "segment", (n for n, cue in enumerate(cues, 1) if not cue))
    source.note("Read as a transcript. The recogniser's scores and times of words are not used.")
    spoken = spoken_text(source, [cue for cue in cues if cue])
    spoken.metadata = {
        field: _whole_characters(value)
        for field, value in whole.items()
        if isinstance(value, str) and value and field != "text"
    }
    return spoken


def _cue(segment: dict[str, Any], per_second: int) -> Cue | None:
    words = segment.get("text")
    if "tStartMs" in segment:
        pieces = segment.get("segs")
        pieces = pieces if isinstance(pieces, list) else []
        words = "".join(str(piece.get("utf8", "")) for piece in pieces if isinstance(piece, dict))
    if not isinstance(words, str):
        return None
    start, end = (_seconds(time, per_second) for time in _times(segment))
    length = _seconds(segment.get("duration", segment.get("dDurationMs")), per_second)
    if start is not None and end is None and length is not None:
        end = start + length
    speaker = segment.get("speaker")
    lines = map(str.strip, _whole_characters(words).split("\n"))
    name = "" if speaker is None else _whole_characters(str(speaker))
    return Cue(start, end, name, list(filter(None, lines)))


def _times(segment: dict[str, Any]) -> tuple[Any, Any]:
    match segment:
        case {"offsets": {"from": start, "to": end}} | {"timestamp": [start, end]}:
            return start, end
    return segment.get("start", segment.get("tStartMs")), segment.get("end")


def _seconds(time: Any, per_second: int) -> float | None:
    is_time = isinstance(time, int | float) and 0 <= time < 1e9
    return time / per_second if is_time else None


def _whole_characters(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)
