"""Headings in text that has none marked: "Chapter 3", "2.1 Methods", or a line in capitals."""

import re
from dataclasses import replace
from itertools import pairwise

from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.formats.prose.flow import wants_headings

_PARTS = "part|book|volume|teil|buch|partie|livre|parte|libro|часть"
_CHAPTERS = "|".join(
    r"""chapter chap\. act canto letter stave kapitel chapitre cap[ií]tulo capitolo hoofdstuk
    rozdział kapitola luku глава розділ""".split()
)
_NUMBERS = "|".join(
    r"""\d{1,3} [ivxlc]{1,8} one two three four five six seven eight nine ten eleven twelve
    \w+teen(?:th)? (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y(?:-\w+)?|ieth) first second third
    fourth fifth sixth seventh eighth ninth tenth eleventh twelfth last premier première primero
    primo""".split()
)
_LABEL = (
    rf"(?:{_CHAPTERS}|(?P<part>{_PARTS})|(?P<minor>scene|section)) +(?:the )?(?:{_NUMBERS})"
    r"|(?:\w+es|\d{1,3}\.) kapitel|prologue|epilogue"
)
# After the label comes nothing, or a title: "Chapter 3 shows that" is a sentence.
_TITLE = r"[.:]?|(?:[.:]| ?[-–—]+)[ \t]*\S.{0,150}|[ \t]+[^\sa-zß-ÿа-я].{0,100}(?<![a-z]\.)"
_NAMED = re.compile(rf"(?=[^a-z])(?P<label>(?i:{_LABEL}))\b(?:{_TITLE})")
_NAMED_UNSPACED = re.compile(
    r"(?P<label>[第제] ?[\d〇零一二三四五六七八九十百千]{1,7} ?"
    r"(?:[章回話장]|(?P<part>[部編篇卷巻])|(?P<minor>[節节])))(?:[\s:：][^。]{0,40})?"
)
_HASHED = re.compile(r"(#{1,6}) \S.{0,150}")
_NUMBERED = re.compile(
    r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?[ \t]+[^\W\da-z_](?:\S| (?! )){0,60}(?<![.,;:])"
)
_NUMERAL = re.compile(
    r"(?:\d{1,3}|[一二三四五六七八九十]{1,3})\.?|[IVXLC]{1,7}(?:\.(?: +[A-Z].{0,70})?)?"
)
_LINE = re.compile(r"(?m)^[^\S\n]*+(.{0,199}\S)[^\S\n]*$")
_CONTENTS_GAP = 80

_Line = tuple[re.Match[str], bool]
"""A short line, and whether a blank one is above it."""


def apply(source: SourceFile, content: Text) -> Text:
    if not wants_headings(source) or len(content.headings) > 1:
        return content
    text = content.text
    lines = [
        (line, not text[max(line.start() - 2, 0) : line.start()].strip())
        for line in _LINE.finditer(text)
        if not text[line.end() + 1 : line.end() + 2].islower()
    ]
    # The surest kind of heading that occurs more than once is the one that the text uses.
    for find in (_named, _hashed, _numbered, _numerals, _capitals):
        if len(headings := find(text, lines)) > 1:
            return replace(content, headings=tuple(headings))
    return content


def _named(text: str, lines: list[_Line]) -> list[Heading]:
    """Parts and chapters share a level, so that a book in parts is still divided into chapters."""
    found = [
        (Heading(*line.span(1), 2 if named["minor"] else 1), named)
        for line, is_apart in lines
        if (named := _NAMED.fullmatch(line[1]) or _NAMED_UNSPACED.fullmatch(line[1]))
        and (is_apart or not text[line.start() - 2].islower() or line[1] == named["label"])
    ]
    headings = [heading for heading, _ in found]
    labels = [named["label"].lower() for _, named in found]
    headings = headings[_length_of_contents(headings, labels, len(text)) :]
    if found and all(named["part"] for _, named in found):
        return sorted(headings + _numerals(text, lines))
    return headings


def _length_of_contents(headings: list[Heading], labels: list[str], length: int) -> int:
    """A table of contents is a short stretch of headings, after which the first one comes again."""
    count = next((at for at in range(2, len(labels)) if labels[at] == labels[0]), 0)
    if not count:
        return 0
    gaps = [below.start - above.end for above, below in pairwise(headings[:count])]
    return count if max(gaps) < _CONTENTS_GAP or sum(gaps) < length / 100 else 0


def _hashed(text: str, lines: list[_Line]) -> list[Heading]:
    return [
        Heading(*line.span(1), len(hashed[1]))
        for line, _ in lines
        if (hashed := _HASHED.fullmatch(line[1]))
    ]


def _numbered(text: str, lines: list[_Line]) -> list[Heading]:
    """The items of a list follow one another, or keep starting again; sections do neither."""
    found = [
        (line, tuple(map(int, numbered[1].split("."))), is_apart)
        for line, is_apart in lines
        if (numbered := _NUMBERED.fullmatch(line[1]))
    ]
    items = {
        each.start()
        for (line, number, _), (following, next_number, _) in pairwise(found)
        if next_number == (*number[:-1], number[-1] + 1) and following.start() - line.end() <= 2
        for each in (line, following)
    }
    sections = [
        (line, number) for line, number, is_apart in found if is_apart and line.start() not in items
    ]
    numbers = [number for _, number in sections]
    if not numbers or numbers != sorted(numbers) or numbers[0][0] > 1:
        return []
    return [Heading(*line.span(1), len(number)) for line, number in sections]


def _numerals(text: str, lines: list[_Line]) -> list[Heading]:
    """Initials look like Roman numerals too, but do not count up from one."""
    found = [
        line
        for line, is_apart in lines
        if is_apart
        and _NUMERAL.fullmatch(line[1])
        and (" " not in line[1] or text.startswith("\n\n", line.end()))
    ]
    numbers = {line[1].partition(".")[0] for line in found}
    counts_up = any(numbers >= first for first in ({"I", "II"}, {"1", "2"}, {"一", "二"}))
    return [Heading(*line.span(1)) for line in found] if counts_up else []


def _capitals(text: str, lines: list[_Line]) -> list[Heading]:
    return [
        Heading(*line.span(1))
        for line, is_apart in lines
        if is_apart
        and text.startswith("\n\n", line.end())
        and line[1].isupper()
        and len(line[1]) <= 70
        and line[1][0].isalpha()
        and line[1][-1] not in ":,!"
    ]
