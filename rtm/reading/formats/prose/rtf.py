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
_FONT = re.compile(r"\\(?<!\\\\)f\d")
_DEEPEST = 256
_RAW_BYTE = re.compile(r"[\x80-\xff]")
# A mark is a letter and perhaps a name, between two of Unicode's noncharacters.
_MARK = re.compile("\ufdd0(.)(\\w*)\ufdd1")
_DIVERT, _RESUME, _SHOW, _END_PARAGRAPH = "DRSP"
_UNSEEN = {"deleted": DELETED, "hidden": HIDDEN}


class _Group(NamedTuple):
    """The state between two braces."""

    diverted: bool = False
    dropped: bool = False
    hidden: bool = False
    deleted: bool = False
    level: int = 0

    @property
    def unseen(self) -> str:
        return "deleted" if self.deleted else "hidden" if self.hidden else ""


def read(source: SourceFile) -> Text:
    rtf = source.data.decode("latin-1")
    if not rtf.lstrip("\xef\xbb\xbf \r\n").startswith("{\\rtf"):
        raise InputError("The file is damaged, or is not a .rtf file.")
    scanner = _Scanner(rtf)
    marked = _RAW_BYTE.sub(lambda byte: f"\\'{ord(byte[0]):x}", "".join(scanner.marked(source)))
    try:
        # Line ends mean nothing in RTF, and keep striprtf's search for a font within its entry.
        text = rtf_to_text(_FONT.sub(r"\n\g<0>", marked), errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError):
        raise InputError(
            "The file is damaged, or its encoding is rare; save it as .docx."
        ) from None
    # Characters beyond the first 65,536 are written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if unreadable := text.count("\ufffd"):
        source.note(f"Characters that are unreadable show as \ufffd: {unreadable:,}.")
    flow = _follow_marks(text.replace("\xad", "").replace("\u2011", "-").replace("\0", ""))
    flow.n_pictures = scanner.n_pictures
    return flow.finish(source)


def _mark(kind: str, name: object = "") -> str:
    return f"\ufdd0{kind}{name}\ufdd1"


class _Scanner:
    def __init__(self, rtf: str) -> None:
        self.n_pictures = 0
        self._rtf = rtf
        self._levels = {int(style): int(level) for style, level in _HEADING_STYLE.findall(rtf)}
        self._groups = [_Group()]

    def marked(self, source: SourceFile) -> Iterator[str]:
        """The RTF, with marks in place of the control words that are handled here."""
        rtf, at = self._rtf, self._rtf.index("{")
        while token := _TOKEN.search(rtf, at):
            word, number = token[1] or token[2] or token[0], int(token[3] or 1)
            before = self._groups[-1]
            written = self._step(word, number)
            after = self._groups[-1]
            if not before.dropped:
                yield rtf[at : token.start()]
            if not (before.dropped and after.dropped):
                # With nothing in its place, the control word before would run into the text after.
                yield written or "{}"
                if before.unseen != after.unseen:
                    yield _mark(_SHOW, after.unseen)
            at = token.end() + (max(number, 0) if word == "bin" else 0)
            if len(self._groups) == 1:
                rest = rtf[at:].strip("\0}\r\n ")
                source.leave_out_text("It follows the end of the document.", "text", [rest])
                return
        yield "" if self._groups[-1].dropped else rtf[at:]
        source.note("The file breaks off before its end, so text may be missing.")

    def _step(self, word: str, number: int) -> str:
        """Follow one brace or control word, and return what to write for it."""
        group, written = self._groups.pop(), ""
        match word:
            case "{":
                if len(self._groups) >= _DEEPEST:
                    raise InputError("The file is damaged: its groups are nested too deeply.")
                self._groups.append(group)
                group, written = group._replace(diverted=False), word
            case "}":
                return _mark(_RESUME) * group.diverted + word
            case "\\{" | "\\}" | "\\\\":
                written = word
            case _ if word in _DROPPED:
                self.n_pictures += word == "pict" and not group.dropped
                group = group._replace(dropped=True)
            case _ if word in _DIVERTED and not (group.diverted or group.dropped):
                group, written = group._replace(diverted=True), _mark(_DIVERT, word)
            case _ if word in _BREAKS:
                written = _mark(_END_PARAGRAPH, group.level)
            case "v":
                group = group._replace(hidden=bool(number))
            case "deleted":
                group = group._replace(deleted=bool(number))
            case "plain":
                group = group._replace(hidden=False, deleted=False)
            case "pard":
                group = group._replace(level=0)
            case "s":
                group = group._replace(level=self._levels.get(number, 0))
            case "outlinelevel":
                group = group._replace(level=(number + 1) % 10)
        self._groups.append(group)
        return written


def _follow_marks(text: str) -> Flow:
    flow, (first, *pieces) = Flow(), _MARK.split(text)
    flow.add(first)
    unseen, depth = None, 0
    for kind, name, piece in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if kind == _SHOW:
            unseen = _UNSEEN.get(name)
        elif kind == _DIVERT:
            flow.divert(_DIVERTED.get(name))
            depth += 1
        elif kind == _RESUME and depth:
            flow.resume()
            depth -= 1
        elif kind == _END_PARAGRAPH and not unseen:
            flow.set_level(int(name) if name.isdecimal() else 0)
            flow.end_paragraph()
            flow.set_level(0)
        flow.add(piece, unseen)
    return flow
