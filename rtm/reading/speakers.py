"""Recognise who is speaking, and when, in a typed transcript.

Lines are sorted by the layout of the label that they might open with. The layout whose labels take
most turns is the transcript's, and lines of other layouts are speech.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from rtm.document import Turn
from rtm.reading.speaker_names import ROLES, Kind, kind_of, labels_every_turn, speakers_among

_LONGEST_LABEL = 160
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?!\d)"
_TIME = rf"[\[(]?(?P<time>{_CLOCK})(?: ?[-–] ?{_CLOCK})?(?: ?(?P<half>[AaPp])[Mm]\b)?[\])]?"
_OPENING_TIME = re.compile(rf"{_TIME}(?::?\s*+$|\s++(?:[-–|]\s++)?|(?<=[\])]))")
_CLOSING_TIME = re.compile(rf"(?<=[\s\[(\]]){_TIME}$")
_NAME_AND_TIME = re.compile(rf"(?P<name>[^:]{{1,90}}?)(?<=[\s\]]){_TIME}(?:\s++|$)")
# A colon in a time, or within brackets, does not end the name.
_NAME_AND_COLON = re.compile(
    r"((?:[^:：(]++|\([^()]*+\)|\(|(?<=\d):(?=\d\d))++)(?:：|:(?![/\\:]))(?:\*\*)?\s*+"
)
_OTHER_LAYOUTS = {
    "brackets": re.compile(r"[\[【]([^\[\]【】]{1,90})[\]】]\s*+"),
    "questions": re.compile(r"(?:\d{1,2}\s++)?([QA])\.\s++"),
    "tab": re.compile(r"([^\t]{1,40})\t\s*+(?=[^\t]+$)"),
    "dash": re.compile(r"(.{1,40}?) [-–—] "),
    "alone": re.compile(r"([^.,?!…]{1,40})$"),
}
# Quick to search for, and true of every layout but the last two.
_LIKELY_LINE = re.compile(r"\n(?:[^\n:：\t\]】]{0,100}+[:：\t\]】]|[ \d]{0,12}+[QA]\. )")
_ANY_LINE = re.compile(r"\n(?=.)")
_ROLE_LINE = re.compile(rf"(?i)\n(?:{ROLES})[ \d]{{0,3}}(?:\n|[-–—] )")
_AFTER_A_SENTENCE = re.compile(r"[.?!…。？！] *+([^\s.?!:：][^\n.?!:：。]{0,40}+)(?:: |：)")
_CHAT_ADDRESS = re.compile(r"From\s++(.+?)(?:\s++[Tt]o\s.+)?")
_BARE_MINUTES = re.compile(r"\s*+\d+:\d\d(?!:\d)")
_LINE_NUMBER = re.compile(r"^\d{1,5}[.)]?\s+(?=\D)")
_START = attrgetter("start")


class _Label(NamedTuple):
    start: int
    end: int
    name: str
    """Empty for a time that stands alone."""
    time: float | None = None


def find_turns(text: str) -> tuple[Turn, ...]:
    """The turns, or none if the text does not read as a transcript. Labels lie between turns."""
    has_room = "\n" in text or ":" in text or "：" in text
    if not has_room or not (layouts := _candidates(text)):
        return ()
    n_lines = text.count("\n") + 1
    if n_lines > 1 and sum(map(len, layouts.values())) < 2:
        return ()
    n_lines -= text.count("\n\n")
    times = layouts.pop("time", [])
    if times:
        layouts["name over time"] = list(_with_line_above(text, times))
        layouts["name under time"] = list(_with_line_below(text, times))
    questions = layouts.pop("questions", [])
    if {label.name for label in questions} == {"Q", "A"}:
        # In court, others break in by name.
        layouts["colon"] = sorted(questions + layouts.get("colon", []), key=_START)
    found = (_confirmed(text, layout, labels, n_lines) for layout, labels in layouts.items())
    labels = max(found, key=len, default=[])
    if labels:
        labels = _with_times_between(text, labels, times) if times else labels
    elif _is_recording(text, times) and 20 * len(times) >= n_lines:
        labels = times
    return _turns(text, labels) if labels else ()


def name_before_colon(line: str) -> tuple[str, int] | None:
    """What might be the name in "Name: words", and where the words start."""
    found = _NAME_AND_COLON.match(line, 0, _LONGEST_LABEL)
    return (name, found.end()) if found and (name := _tidied(found[1])) else None


def name_in_brackets(line: str) -> tuple[str, int] | None:
    """The same for "[Name] words"."""
    found = _OTHER_LAYOUTS["brackets"].match(line)
    return (name, found.end()) if found and (name := _tidied(found[1])) else None


def seconds(clock: str) -> float:
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = 60 * total + float(part)
    return total


def _candidates(text: str) -> dict[str, list[_Label]]:
    """Whatever might be a label, by layout."""
    padded = f"\n{text}"  # A line end here has the offset that the next line has in `text`.
    unpunctuated = bool(_ROLE_LINE.search(padded, 0, 2000))
    starts = [at.start() for at in (_ANY_LINE if unpunctuated else _LIKELY_LINE).finditer(padded)]
    layouts = defaultdict(list)
    if starts and 200 * len(starts) >= text.count("\n"):
        for start in starts:
            whole = text[start : start + _LONGEST_LABEL].partition("\n")[0]
            line = whole.lstrip()
            for layout, end, name, time in _readings(line.rstrip(), unpunctuated):
                layouts[layout].append(
                    _Label(start, start + len(whole) - len(line) + end, name, time)
                )
    return layouts


def _readings(line: str, unpunctuated: bool) -> Iterator[tuple[str, int, str, float | None]]:
    """Each layout that fits the line, with the label's length, name and time."""
    skipped, time = 0, None
    if opening := _OPENING_TIME.match(line):
        skipped, time, line = opening.end(), _time(opening), line[opening.end() :]
        yield "time", skipped, "", time
    if labelled := name_before_colon(line):
        name, end = labelled
        if ":" in name and (closing := _CLOSING_TIME.search(name)):
            yield "colon", skipped + end, _tidied(name[: closing.start()]), _time(closing)
            return
        if chat := opening and _CHAT_ADDRESS.fullmatch(name):
            name = chat[1]
        if ":" not in name or "(" in name:
            yield "colon", skipped + end, name, time
            return
    if opening and 0 < len(line) <= 90:
        yield "time and name", skipped + len(line), _tidied(line), time
    elif ":" in line and (timed := _NAME_AND_TIME.match(line)):
        layout = "name and time" if timed.end() == len(line) else "name, time and words"
        yield layout, timed.end(), _tidied(timed["name"]), _time(timed)
    for layout, pattern in _OTHER_LAYOUTS.items():
        if (unpunctuated or layout not in ("dash", "alone")) and (found := pattern.match(line)):
            yield layout, skipped + found.end(), _tidied(found[1]), time


@lru_cache(1000)
def _tidied(name: str) -> str:
    name = " ".join(name.split()).strip("*>-–—|•· \u200e\u202a\u202c")
    for opening, closing in ("[]", "【】", "()", "<>"):
        if name.startswith(opening) and name.find(closing) == len(name) - 1:
            return name[1:-1].strip()
    return name


def _time(found: re.Match[str]) -> float:
    clock = found["time"]
    if not found["half"]:
        return seconds(clock)
    time_of_day = seconds(clock if clock.count(":") > 1 else f"{clock}:0") % (12 * 3600)
    return time_of_day + 12 * 3600 * (found["half"] in "Pp")


def _stands_alone(text: str, label: _Label) -> bool:
    return not text[label.end : label.end + _LONGEST_LABEL].partition("\n")[0].strip()


def _with_line_above(text: str, times: list[_Label]) -> Iterator[_Label]:
    for label in times:
        low = max(label.start - _LONGEST_LABEL, 0)
        before, _, name = text[low : label.start].rstrip().rpartition("\n")
        if (before or not low) and _is_short_phrase(name):
            yield _Label(low + len(before), label.end, _tidied(name), label.time)


def _with_line_below(text: str, times: list[_Label]) -> Iterator[_Label]:
    for label in times:
        after = text[label.end : label.end + _LONGEST_LABEL]
        name = after.lstrip().partition("\n")[0]
        if _stands_alone(text, label) and _is_short_phrase(name):
            end = label.end + after.index(name) + len(name)
            yield _Label(label.start, end, _tidied(name), label.time)


def _is_short_phrase(line: str) -> bool:
    return 0 < len(line.strip()) <= 60 and ":" not in line and line.rstrip()[-1] not in "?!…,。"


def _confirmed(text: str, layout: str, labels: list[_Label], n_lines: int) -> list[_Label]:
    """The labels of one layout that name speakers."""
    labels = _without_line_numbers([label for label in labels if label.name])
    if 2 * sum(label.time is not None for label in labels) > len(labels):
        labels = _confirmed_by_times(text, layout, labels, n_lines)
        return labels if layout == "colon" or _is_recording(text, labels) else []
    if layout in ("tab", "dash", "alone"):
        counts = Counter(label.name for label in labels)
        labels = [label for label in labels if kind_of(label.name) is Kind.NAME]
        if layout == "alone":
            labels = _with_words_under(text, [each for each in labels if counts[each.name] > 1])
    elif layout == "colon" and labels and n_lines == 1:
        labels += _after_sentences(text)
    n_places = n_lines - sum(_stands_alone(text, label) for label in labels)
    is_regular = len(labels) >= 0.8 * n_places
    names = [label.name for label in labels if is_regular or not _is_wrapped(text, label.start)]
    speakers = speakers_among(names, n_places)
    if speakers and layout == "colon" and n_lines > 1:
        labels = sorted(labels + _after_sentences(text), key=_START)
    return _apart([label for label in labels if label.name in speakers])


def _confirmed_by_times(text: str, layout: str, labels: list[_Label], n_lines: int) -> list[_Label]:
    """A name that is used once must have a time that fits, unlike a line that ends "at 10:30"."""
    counts = Counter(label.name for label in labels)
    times = [0, *(label.time or 0 for label in labels), float("inf")]
    labels = [
        label
        for at, label in enumerate(labels)
        if counts[label.name] > 1
        or (label.time is None and layout == "colon")
        or times[at] <= times[at + 1] <= times[at + 2]
        or (kind_of(label.name) is Kind.NAME and layout in ("colon", "name and time"))
    ]
    names = [label.name for label in labels]
    if len(names) < 2 or 100 * len(names) < n_lines:
        return []
    # "0:05 Welcome" is a time and words, unless the name comes back with words under it.
    needs_proof = layout not in ("colon", "name and time") or not _is_recording(text, labels)
    if layout in ("time and name", "name over time", "name under time"):
        names = [label.name for label in _with_words_under(text, labels)]
        if 2 * len(names) < len(labels) or len(set(names)) > 0.7 * len(names):
            return []
    if needs_proof and len(set(names)) == len(names):
        speakers = speakers_among(names, n_lines)
    else:
        speakers = speakers_among(names, len(names), timed=True)
    return _apart([label for label in labels if label.name in speakers])


def _is_recording(text: str, labels: list[_Label]) -> bool:
    """Whether times run forwards, and are not a timetable's or a scripture's "9:30"."""
    times = [label.time for label in labels if label.time is not None]
    if len(times) < 2 or 10 * sum(b < a for a, b in pairwise(times)) > len(times):
        return False
    written = text[labels[0].start : labels[0].end]
    names = [label.name for label in labels]
    takes_turns = sum(a != b for a, b in pairwise(names)) >= len(set(names))
    return times[0] < 60 or takes_turns or bool(re.search(r":\d\d(?::\d\d|[\])])", written))


def _without_line_numbers(labels: list[_Label]) -> list[_Label]:
    numbered = {label.name for label in labels if label.name[0].isdigit()}
    if 2 * len(numbered) <= len(labels):
        return labels
    return [label._replace(name=_LINE_NUMBER.sub("", label.name)) for label in labels]


def _with_words_under(text: str, labels: list[_Label]) -> list[_Label]:
    """A line that only looks like a label is the speech of the label above it."""
    kept: list[_Label] = []
    for label in labels:
        if not kept or text[kept[-1].end : label.start].strip():
            kept.append(label)
    ends = [label.start for label in labels[1:]] + [len(text)]
    n_spoken = sum(bool(text[a.end : end].strip()) for a, end in zip(labels, ends, strict=False))
    return kept if 2 * n_spoken > len(labels) else []


def _after_sentences(text: str) -> list[_Label]:
    """Labels inside a line, where turns were run together."""
    found = _AFTER_A_SENTENCE.finditer(text)
    return [_Label(label.start(1), label.end(), label[1].strip()) for label in found]


def _is_wrapped(text: str, start: int) -> bool:
    """Whether the line goes on with a sentence that filled the line above."""
    above = text[max(start - 51, 0) : max(start - 1, 0)]
    return len(above) == 50 and "\n" not in above and (above[-1].islower() or above[-1] == ",")


def _apart(labels: list[_Label]) -> list[_Label]:
    kept: list[_Label] = []
    for label in labels:
        if not kept or label.start >= kept[-1].end:
            kept.append(label)
    return kept


def _with_times_between(text: str, labels: list[_Label], times: list[_Label]) -> list[_Label]:
    """A time with no name starts a turn too, unless it is part of a sentence."""
    marks = [
        label
        for label in times
        if _stands_alone(text, label) or not _BARE_MINUTES.match(text, label.start, label.end)
    ]
    merged = _apart(sorted(labels + marks, key=lambda label: (label.start, not label.name)))
    if labels[0].time is None or not labels_every_turn([label.name for label in merged]):
        for at in range(1, len(merged)):
            if not merged[at].name:
                merged[at] = merged[at]._replace(name=merged[at - 1].name)
    return merged


def _turns(text: str, labels: list[_Label]) -> tuple[Turn, ...]:
    turns, pending = [], None
    closing = _Label(len(text), len(text), "")
    for label, following in pairwise([_Label(0, 0, ""), *labels, closing]):
        said = text[label.end : following.start]
        start, words = following.start - len(said.lstrip()), said.strip()
        time = pending if label.time is None else label.time
        # A time with nothing after it is the next speaker's.
        pending = None if words else time
        if words or following is closing:
            turns.append(Turn(start, start + len(words), label.name, time, following.time))
    return tuple(turns)
