"""Timed pieces of speech, from any format, become one text with a turn for each."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rtm._core.wording import plural
from rtm.document import Turn
from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.limits import check_rows
from rtm.reading.speaker_names import Kind, kind_of, labels_every_turn, speakers_among
from rtm.reading.speakers import name_before_colon, name_in_brackets

# How captions show that someone else speaks.
_NEW_VOICE = (">>", "- ", "– ")
_CRY = re.compile(r"\w+[.,…]+")  # Such as "No."


class Cue(NamedTuple):
    start: float | None
    end: float | None
    speaker: str
    lines: list[str]


def spoken_text(source: SourceFile, cues: list[Cue]) -> Text:
    check_rows(len(cues))
    cues = _without_scrolling(source, [cue for cue in cues if cue.lines])
    if source.settings.speakers and not any(cue.speaker for cue in cues):
        cues = (
            _named_in_parentheses(cues)
            or _named_by_first_lines(cues)
            or _named_by_labels(cues, name_before_colon)
            or _named_by_labels(cues, _bracketed_before_words)
            or cues
        )
    pieces: list[str] = []
    turns: list[Turn] = []
    for cue in cues:
        if words := " ".join(line for line in cue.lines if line not in ("", "-")):
            gap = "" if not turns else " " if cue.speaker == turns[-1].speaker else "\n\n"
            start = (turns[-1].end if turns else 0) + len(gap)
            pieces += (gap, words)
            turns.append(Turn(start, start + len(words), cue.speaker, cue.start, cue.end))
    if not turns:
        raise InputError("The file holds no timed captions.")
    return Text("".join(pieces), turns=tuple(turns))


def _without_scrolling(source: SourceFile, cues: list[Cue]) -> list[Cue]:
    """Automatic captions scroll: a cue opens with the last lines of the one before."""
    repeats = [0, *(_overlap(before.lines, cue.lines) for before, cue in pairwise(cues))]
    pairs = list(zip(cues, repeats, strict=False))
    n_scrolled = sum(0 < repeated < len(cue.lines) for cue, repeated in pairs)
    if not n_scrolled or 4 * n_scrolled < len(cues):
        return cues
    source.note(f"The captions scroll: {plural(sum(repeats), 'repeated line')} read only once.")
    return [cue._replace(lines=cue.lines[n:]) for cue, n in pairs if cue.lines[n:]]


def _overlap(before: list[str], lines: list[str]) -> int:
    if lines[0] not in before:
        return 0
    return next((n for n in (3, 2, 1) if len(lines) >= n and before[-n:] == lines[:n]), 0)


def _named_by_first_lines(cues: list[Cue]) -> list[Cue]:
    """Teams puts the name on a line of its own."""
    names = [cue.lines[0] for cue in cues if cue.lines[1:] and len(cue.lines[0]) <= 90]
    if 2 * len(names) <= len(cues) or any(name_before_colon(name) for name in set(names)):
        return []
    kinds = {name: kind_of(name) for name in set(names)}
    plain = {name for name, kind in kinds.items() if kind is Kind.NAME and not _CRY.fullmatch(name)}
    # A song's lines come back too, but with the same words after them.
    come_back = len(kinds) <= 0.7 * len({tuple(cue.lines) for cue in cues})
    is_short_exchange = len(cues) <= 4 and all(" " in name and name in plain for name in kinds)
    if not (is_short_exchange or (come_back and 4 * len(plain) >= len(kinds))):
        return []
    return [
        cue._replace(speaker=cue.lines[0], lines=cue.lines[1:]) if cue.lines[0] in kinds else cue
        for cue in cues
    ]


def _bracketed_before_words(line: str) -> tuple[str, int] | None:
    """Alone, brackets hold a sound, such as "[door slams]"."""
    found = name_in_brackets(line)
    return found if found and found[1] < len(line) else None


def _named_in_parentheses(cues: list[Cue]) -> list[Cue]:
    """Google Meet's "(Name)" on a line of its own. Others write sounds so, but not in most cues."""

    def find(line: str) -> tuple[str, int] | None:
        return (line[1:-1], len(line)) if line[0] + line[-1] == "()" and len(line) > 2 else None

    n_named = sum(bool(find(cue.lines[0])) for cue in cues)
    return _named_by_labels(cues, find) if 2 * n_named > len(cues) else []


def _named_by_labels(cues: list[Cue], find: Callable[[str], tuple[str, int] | None]) -> list[Cue]:
    """No cues if labels of this form name nobody."""
    labels = [[find(line) for line in cue.lines] for cue in cues]
    names = [
        label[0]
        for of_cue in labels
        for at, label in enumerate(of_cue)
        if label and (not at or kind_of(label[0]) is Kind.NAME)
    ]
    speakers = speakers_among(names, len(cues), timed=True)
    plain = {name for name in set(names) if kind_of(name) is Kind.NAME}
    opens_with_name = bool(cues) and (first := labels[0][0]) and first[0] in plain
    if opens_with_name and len(plain) > 1 and 10 * len(names) >= len(cues):
        # Captions that open with a name and have another are a conversation, however short.
        speakers |= plain
    if len(speakers) > 1 and all(of_cue[0] for of_cue in labels):
        speakers = set(names)
    if not speakers:
        return []
    names = [name for name in names if name in speakers]
    goes_on = not (2 * len(names) > len(cues) and labels_every_turn(names))
    named: list[Cue] = []
    for cue, of_cue in zip(cues, labels, strict=True):
        speaker = named[-1].speaker if named and goes_on else ""
        known = [label if label and label[0] in speakers else None for label in of_cue]
        named += _by_speaker(cue, speaker, known)
    return named


def _by_speaker(cue: Cue, speaker: str, labels: list[tuple[str, int] | None]) -> Iterator[Cue]:
    """Two people may speak in one cue, each on their own lines."""
    lines: list[str] = []
    for line, label in zip(cue.lines, labels, strict=True):
        if label or line.startswith(_NEW_VOICE):
            if lines:
                yield Cue(cue.start, cue.end, speaker, lines)
            speaker, lines = label[0] if label else "", []
        lines.append(line[label[1] :] if label else line)
    yield Cue(cue.start, cue.end, speaker, lines)
