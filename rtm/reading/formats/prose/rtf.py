"""Rich Text Format.

striprtf decodes the text, but it drops footnotes, comments and text boxes, and keeps hidden and
deleted text. So the groups are scanned first, and marks that pass through it say what goes where.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import COMMENTS, DELETED, HIDDEN, MARGINS, Aside, Flow

# Groups that are read after all, with where their text goes. None is an inset.
_DIVERTED: dict[str, Aside | None] = {
    "footnote": None,
    "shptxt": None,
    "dptxbxtext": None,
    "annotation": COMMENTS,
    **{edge + side: MARGINS for edge in ("header", "footer") for side in ("", "l", "r", "f")},
}
_UNWRAPPED = ("shp", "shpgrp", "shpinst", "do", "upr", "object", "result")
_DROPPED = ("pict", "fldinst", "shprslt", "nonshppict", "objdata", "stylesheet")
_BREAKS = ("par", "cell", "nestcell", "row", "sect", "\n", "\r")
_FORMATTING = ("v", "deleted", "plain", "pard", "s", "outlinelevel", "bin")
_WORDS = "|".join(filter(str.isalpha, (*_DIVERTED, *_UNWRAPPED, *_DROPPED, *_BREAKS, *_FORMATTING)))
_TOKEN = re.compile(
    rf"[{{}}]|\\[\\{{}}]|\\([\r\n])|(?:\\\*\s?)?\\({_WORDS})(?![a-zA-Z])(-?\d{{1,10}})? ?"
)
_HEADING_STYLE = re.compile(r"\\s(\d{1,5})\b[^{};]{0,999}?[Hh]eading ([1-9]);")
_RAW_BYTE = re.compile(r"[\x80-\xff]")
# A mark is a letter and perhaps a name, between two of Unicode's noncharacters.
_MARK = re.compile("\ufdd0(.)(\\w*)\ufdd1")


class _Group(NamedTuple):
    diverted: bool = False
    dropped: bool = False
    hidden: bool = False
    deleted: bool = False

    @property
    def mark(self) -> str:
        return _mark("S", "deleted" if self.deleted else "hidden" if self.hidden else "")


def read(source: SourceFile) -> Text:
    rtf = source.data.decode("latin-1")
    if not rtf.lstrip("\xef\xbb\xbf \r\n").startswith("{\\rtf"):
        raise InputError("The file is damaged, or is not a .rtf file.")
    flow = Flow()
    marked = "".join(_marked(source, rtf[rtf.index("{") :], flow))
    try:
        text = rtf_to_text(
            _RAW_BYTE.sub(lambda byte: f"\\'{ord(byte[0]):x}", marked), errors="replace"
        )
    except (LookupError, ValueError, TypeError, OverflowError):
        raise InputError(
            "The file is damaged, or its encoding is rare; save it as .docx."
        ) from None
    # Characters beyond the first 65,536 are written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if unreadable := text.count("\ufffd"):
        source.note(f"Characters that are unreadable show as \ufffd: {unreadable:,}.")
    _follow_marks(text.replace("\xad", "").replace("\u2011", "-").replace("\0", ""), flow)
    return flow.finish(source)


def _mark(kind: str, name: object = "") -> str:
    return f"\ufdd0{kind}{name}\ufdd1"


def _marked(source: SourceFile, rtf: str, flow: Flow) -> Iterator[str]:
    """Marks: D diverts and R resumes, S sets how text is shown, H a heading's level, P ends it."""
    levels = {int(style): level for style, level in _HEADING_STYLE.findall(rtf)}
    outer: list[_Group] = []
    group, at = _Group(), 0
    while token := _TOKEN.search(rtf, at):
        word, number = token[1] or token[2] or token[0], int(token[3] or 1)
        before, written = group, ""
        if not group.dropped:
            yield rtf[at : token.start()]
        at = token.end()
        if word == "{":
            outer.append(group)
            group, written = group._replace(diverted=False), "{"
        elif word == "}":
            group = outer.pop()
            written = _mark("R") * before.diverted + "}" + group.mark * (before[2:] != group[2:])
            if before.dropped and not group.dropped:
                yield written
            if not outer:
                yield written
                source.leave_out_text(
                    "It follows the document's end.", "text", [rtf[at:].strip("\0}\r\n ")]
                )
                return
        elif word == "bin":
            at += max(number, 0)
        elif word in _DROPPED:
            flow.n_pictures += word == "pict" and not group.dropped
            group = group._replace(dropped=True)
        elif word in _DIVERTED and not (group.diverted or group.dropped):
            group, written = group._replace(diverted=True), _mark("D", word)
        elif word in _BREAKS:
            written = _mark("P")
        elif word in ("v", "deleted", "plain"):
            hidden = bool(number) if word == "v" else group.hidden and word != "plain"
            deleted = bool(number) if word == "deleted" else group.deleted and word != "plain"
            group = group._replace(hidden=hidden, deleted=deleted)
            written = group.mark * (group != before)
        elif word in ("pard", "s"):
            written = _mark("H", levels.get(number, 0) if word == "s" else 0)
        elif word == "outlinelevel":
            written = _mark("H", (number + 1) % 10)
        elif word.startswith("\\"):
            written = word
        if not before.dropped:
            # With nothing in its place, the control word before would run into the text after.
            yield written or "{}"
    yield "" if group.dropped else rtf[at:]
    source.note("The file breaks off before its end, so text may be missing.")


def _follow_marks(text: str, flow: Flow) -> None:
    pieces = _MARK.split(text)
    flow.add(pieces[0])
    unseen, depth = None, 0
    for kind, name, piece in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if kind == "S":
            unseen = {"hidden": HIDDEN, "deleted": DELETED}.get(name)
        elif kind == "D":
            flow.divert(_DIVERTED.get(name))
            depth += 1
        elif kind == "R" and depth:
            flow.resume()
            depth -= 1
        elif kind == "H" and name.isdecimal():
            flow.set_level(int(name))
        elif kind == "P" and not unseen:
            flow.end_paragraph()
        if unseen:
            flow.divert(unseen)
        flow.add(piece)
        if unseen:
            flow.resume()
