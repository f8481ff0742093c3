"""Headings in text that has none marked: "Chapter 3", "2.1 Methods", or a line in capitals."""

import re
from dataclasses import replace
from itertools import pairwise

from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.formats.prose.flow import wants_headings

_UNITS = "|".join(
    r"""chapter chap\. part book volume act canto letter stave kapitel teil buch chapitre partie
    livre cap[ií]tulo capitolo parte libro hoofdstuk rozdział kapitola luku глава часть
    розділ""".split()
)
_NUMBERS = "|".join(
    r"""\d{1,3} [ivxlc]{1,8} one two three four five six seven eight nine ten eleven twelve
    \w+teen(?:th)? (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y(?:-\w+)?|ieth) first second third
    fourth fifth sixth seventh eighth ninth tenth eleventh twelfth last premier première primero
    primo""".split()
)
_LABEL = (
    rf"(?:{_UNITS}|(?P<minor>scene|section)) +(?:the )?(?:{_NUMBERS})"
    r"|(?:\w+es|\d{1,3}\.) kapitel|prologue|epilogue"
)
# After the label comes nothing, or a title: "Chapter 3 shows that" is a sentence.
_TITLE = r"[.:]?|(?:[.:]| ?[-–—]+)[ \t]*\S.{0,150}|[ \t]+[^\sa-zß-ÿа-я].{0,100}(?<![a-z]\.)"
_NAMED = re.compile(rf"(?=[^a-z])(?P<label>(?i:{_LABEL}))\b(?:{_TITLE})")
_NAMED_UNSPACED = re.compile(
    r"(?P<label>[第제] ?[\d〇零一二三四五六七八九十百千]{1,7} ?"
    r"(?:[章回部編篇卷巻話장]|(?P<minor>[節节])))(?:[\s:：][^。]{0,40})?"
)
_HASHED = re.compile(r"(#{1,6}) \S.{0,150}")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?[ \t]+[^\W\da-z].{0,70}(?<![.,;:])")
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
    ]
    # The surest kind of heading that occurs more than once is the one that the text uses.
    for find in (_named, _hashed, _numbered, _numerals, _capitals):
        if len(headings := find(text, lines)) > 1:
            return replace(content, headings=tuple(headings))
    return content


def _named(text: str, lines: list[_Line]) -> list[Heading]:
    """Parts and chapters share a level, so that a book in parts is still divided into chapters."""
    found = [
        (Heading(*line.span(1), 2 if named["minor"] else 1), named["label"].lower())
        for line, is_apart in lines
        if (named := _NAMED.fullmatch(line[1]) or _NAMED_UNSPACED.fullmatch(line[1]))
        and (is_apart or not text[line.start() - 2].isalpha() or line[1] == named["label"])
    ]
    return [heading for heading, _ in found[_length_of_contents(found) :]]


def _length_of_contents(found: list[tuple[Heading, str]]) -> int:
    """A table of contents is a close run of headings, after which the first one comes again."""
    labels = [label for _, label in found]
    gaps = [following.start - heading.end for (heading, _), (following, _) in pairwise(found)]
    n_close = next((at for at, gap in enumerate(gaps) if gap > _CONTENTS_GAP), len(gaps)) + 1
    # A preface may stand between the list and the first chapter.
    return next(
        (at for at, label in enumerate(labels[: n_close + 1]) if at > 1 and label == labels[0]), 0
    )


def _hashed(text: str, lines: list[_Line]) -> list[Heading]:
    return [
        Heading(*line.span(1), len(hashed[1]))
        for line, _ in lines
        if (hashed := _HASHED.fullmatch(line[1]))
    ]


def _numbered(text: str, lines: list[_Line]) -> list[Heading]:
    """The items of a list follow one another; sections have text between them."""
    found = [
        (Heading(*line.span(1), numbered[1].count(".") + 1), is_apart)
        for line, is_apart in lines
        if (numbered := _NUMBERED.fullmatch(line[1]))
    ]
    in_lists = {
        each
        for (first, _), (second, _) in pairwise(found)
        if first.level == second.level and second.start - first.end <= 2
        for each in (first, second)
    }
    return [heading for heading, is_apart in found if is_apart and heading not in in_lists]


def _numerals(text: str, lines: list[_Line]) -> list[Heading]:
    return [
        Heading(*line.span(1))
        for line, is_apart in lines
        if is_apart and _NUMERAL.fullmatch(line[1])
    ]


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
