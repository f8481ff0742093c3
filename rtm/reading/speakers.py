"""Recognise who is speaking in a typed transcript."""

import re
from collections import Counter

from rtm.document import Turn

CLOCK = r"(?:\d{1,3}:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?"
NAME = r"[^\W\d_][\w.'’-]{0,24}(?: [\w.'’()/-]{1,24}){0,3}"

_TIME = rf"[\[(]?({CLOCK})[\])]?"
# "Name:", with a time before or after the name; or, as meeting software writes, "Name  0:05" alone.
_LABEL = re.compile(
    rf"\n[ \t]{{0,8}}(?:{_TIME}[ \t]+)?({NAME})"
    rf"(?:(?:[ \t]+{_TIME})?[ ]?(?::(?=\s)|：)|[ \t]+{_TIME}[ \t]*(?=\n))"
)
_ROLES = frozenset({"interviewer", "interviewee", "moderator", "q", "speaker 1"})
_FIELDS = frozenset(
    "from to cc subject date title author source note notes location time example re".split()
)


def find_turns(text: str) -> tuple[Turn, ...]:
    """The turns, or none if the text does not read as a transcript. Labels lie between turns."""
    if ":" not in text and "：" not in text:
        return ()
    labels = [label for label in _LABEL.finditer(f"\n{text}") if is_name(label[2])]
    counts = Counter(label[2] for label in labels)
    n_lines = text.count("\n") + 1 - text.count("\n\n")
    if not are_speakers(counts) or 20 * len(labels) < n_lines:
        return ()
    # The added line end shifts every offset by one: a label's start is its line's.
    ends = [label.start() for label in labels[1:]] + [len(text)]
    times = [seconds(time) if (time := _time(label)) else None for label in labels]
    turns = [
        _trimmed(text, label.end() - 1, end, label[2], time, following)
        for label, end, time, following in zip(labels, ends, times, [*times[1:], None], strict=True)
    ]
    if text[: labels[0].start()].strip():
        turns.insert(0, _trimmed(text, 0, labels[0].start(), "", None, None))
    return tuple(turns)


def is_name(label: str) -> bool:
    """Whether it is a name, not a sentence's start ("He said:") or a field ("Subject:")."""
    words = label.split()
    return label.lower() not in _FIELDS and (len(words) == 1 or not words[-1].islower())


def are_speakers(counts: Counter[str]) -> bool:
    """Two or more labels take turns, and most turns belong to labels that come back."""
    if len(counts) < 2:
        return False
    if _ROLES.intersection(map(str.lower, counts)):
        return True
    returning = [count for count in counts.values() if count > 1]
    return bool(returning) and sum(returning) >= 0.65 * counts.total()


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))


def _time(label: re.Match[str]) -> str | None:
    return label[1] or label[3] or label[4]


def _trimmed(
    text: str, start: int, end: int, speaker: str, time: float | None, following: float | None
) -> Turn:
    said = text[start:end]
    start += len(said) - len(said.lstrip())
    return Turn(start, start + len(said.strip()), speaker, time, following)
