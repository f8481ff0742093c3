"""An Aozora Bunko text without its readings, its typists' notes and its colophon."""

import re
from contextlib import suppress
from dataclasses import replace

from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.formats.prose.flow import READINGS, Aside

_ADDED = "Added by Aozora Bunko."
_NOTE = r"［＃(?:[^［］\n]|［[^［］\n]{0,200}］){0,400}］"
_APPARATUS = re.compile(
    r"(?P<key>^-{20,}\n\s{0,9}[【［]テキスト中に現れる記号について(?:.*\n){1,60}?-{20,}$)"
    r"|(?P<colophon>^底本[：:](?:.*+\n){0,80}?.*(?:ボランティアの皆さんです。|\Z))"
    rf"|(?P<note>{_NOTE})|(?P<ruby>《[^《》\n]{{1,80}}》)|｜(?=[^｜《\n]{{1,200}}《)",
    re.MULTILINE,
)
_ASIDES = {
    "key": Aside("key to the symbols", _ADDED),
    "colophon": Aside("colophon", _ADDED),
    "note": Aside("notes in ［＃…］", _ADDED),
    "ruby": READINGS,
}
# Chinese puts the titles of books in the same brackets, so only kana in them are a sign.
_KANA_READING = re.compile("《(?<=[\u3005\u3400-\u9fff]《)[ぁ-ゖー]{1,20}》")
_HEADING = re.compile(r"(?m)^(?=.{0,300}([大中小])見出し］).{1,400}$")
_RARE_CHARACTER = re.compile(
    r"※［＃[^［］\n]{0,200}?(?:U\+([0-9A-F]{4,5})|([12])-(\d\d?)-(\d\d?))[^［］\n]{0,40}］"
)


def apply(source: SourceFile, content: Text) -> Text:
    text = content.text
    if source.settings.apparatus or text.isascii():
        return content
    if "［＃" not in text and "\n底本：" not in text and not _KANA_READING.search(text):
        return content
    if not content.headings and not content.turns:
        text = _RARE_CHARACTER.sub(_rare_character, text)
        headings = (
            Heading(*line.span(), "大中小".index(line[1]) + 1) for line in _HEADING.finditer(text)
        )
        content = replace(content, text=text, headings=tuple(headings))
    found = list(_APPARATUS.finditer(text))
    for kind, aside in _ASIDES.items():
        pieces = (each[0].strip("《》") for each in found if each.lastgroup == kind)
        source.leave_out_text(aside.reason, aside.place, pieces)
    book = content.without(each.span() for each in found)
    return book.part(0, len(book.text))


def _rare_character(note: re.Match[str]) -> str:
    """One that Shift JIS lacks is described, with its number in Unicode or in JIS X 0213."""
    with suppress(ValueError):
        if note[1]:
            return chr(int(note[1], 16)).encode().decode()
        plane = b"\x8f" if note[2] == "2" else b""
        return (plane + bytes([0xA0 + int(note[3]), 0xA0 + int(note[4])])).decode("euc_jis_2004")
    return note[0]
