"""A project's sources: their texts, and where in them each selection lies."""

import codecs
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from rtm._core.wording import shortened
from rtm.refi import positions
from rtm.refi.elements import Element, children, damaged, guid_of, kind_of, position_of, text_of
from rtm.refi.positions import Counting, Selection
from rtm.refi.supplement import Supplement

Load = Callable[[str], bytes | None]
"""The bytes of the archive's file with this name, if it has one."""

_INTERNAL = "internal:"
_OVERSHOOT = 2
"""A selection may end this far past its text, as one that took in a last line end does."""
_MEDIA = {
    "PDFSource": ("Representation", "PDF files (their text is kept)", "PDFSelection"),
    "AudioSource": ("Transcript", "Sound recordings (transcripts are kept)", "AudioSelection"),
    "VideoSource": ("Transcript", "Videos (transcripts are kept)", "VideoSelection"),
    "PictureSource": ("TextDescription", "Pictures", "PictureSelection"),
}


@dataclass
class Source:
    """A text. `holder` is the source that it stands for, which may be a PDF or a recording."""

    element: Element
    holder: Element
    text: str
    selections: dict[Element, Selection]
    spans: dict[Element, tuple[int, int]] = field(default_factory=dict)
    """Set by `place`, which also gives `text` its final line ends."""

    @property
    def name(self) -> str:
        return str(self.holder.get("name") or self.element.get("name") or "Untitled")

    @property
    def parts(self) -> list[Element]:
        """The elements that may describe it."""
        return list(dict.fromkeys((self.holder, self.element)))


def sources_in(root: Element, load: Load, left_out: Counter[str]) -> list[Source]:
    found: list[Source] = []
    # ATLAS.ti lists a transcript both as a text and under its recording.
    listed = {each.get("plainTextPath") for each in children(root, "Sources", "TextSource")} - {
        None
    }
    for holder in children(root, "Sources", "*"):
        n_before = len(found)
        for element in _texts_of(holder, left_out):
            selections = dict(_selections(element))
            if element is not holder and not selections and element.get("plainTextPath") in listed:
                continue
            text = content_of(element, load)
            if text is None:
                left_out["Texts that are kept outside the file"] += 1
                left_out["Codings of those texts"] += count_codings(element)
            else:
                left_out["Texts' formatting and images"] += bool(element.get("richTextPath"))
                found.append(Source(element, holder, text, selections))
        if len(found) == n_before and kind_of(holder) in _MEDIA:
            left_out["Codings of whole pictures and recordings"] += len(
                [*children(holder, "Coding")]
            )
    return found


def content_of(element: Element, load: Load) -> str | None:
    """Of a source or a note. None if it is in a file elsewhere, which is never opened."""
    path = element.get("plainTextPath", "")
    if not path.startswith(_INTERNAL):
        return text_of(element, "PlainTextContent") or (None if path else "")
    name = shortened(element.get("name") or path, 60)
    data = load(path.removeprefix(_INTERNAL).lstrip("/"))
    if data is None:
        raise damaged(f"it lacks the text of “{name}”")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise damaged(f"the text of “{name}” is not in UTF-8") from None


def place(sources: list[Source], origin: str, own: Supplement | None) -> None:
    """Turn positions into offsets. A file of our own has a supplement, and needs no guessing."""
    counting = Counting()
    if own is None:
        asked = [(source.text, list(source.selections.values())) for source in sources]
        counting = positions.likeliest(asked, positions.usual_for(origin))
    for source in sources:
        written, source.text = source.text, as_kept(source.text, own)
        if not source.selections:
            continue
        if own is None:
            counted = positions.positions_of(written, counting)
        elif own.is_as_nvivo:
            counted = positions.as_nvivo_counts(source.text)
        else:
            counted = np.arange(len(written) + 1)
        for start, end, _ in source.selections.values():
            if not start <= end <= counted[-1] + _OVERSHOOT:
                raise damaged(
                    f"“{shortened(source.name, 60)}” has {counted[-1]:,} characters, "
                    f"and a selection in it runs from {start:,} to {end:,}"
                )
        spans = positions.spans_of(counted, list(source.selections.values()), counting)
        source.spans = dict(zip(source.selections, map(tuple, spans.tolist()), strict=True))


def as_kept(written: str, own: Supplement | None) -> str:
    if own is None:
        return positions.plain(written)
    return written.replace("\r\n", "\n") if own.is_as_nvivo else written


def count_codings(element: Element) -> int:
    return sum(1 for _ in element.iter("{*}Coding"))


def plain_selections(element: Element) -> Iterator[tuple[Element, Selection]]:
    for each in children(element, "PlainTextSelection"):
        start, end = (position_of(each, name) for name in ("startPosition", "endPosition"))
        yield each, Selection(start, end, each.get("name", ""))


def _texts_of(holder: Element, left_out: Counter[str]) -> list[Element]:
    kind = kind_of(holder)
    if kind == "TextSource":
        return [holder]
    if kind not in _MEDIA:
        left_out["Sources of an unknown kind"] += 1
        return []
    text_kind, described, selection_kind = _MEDIA[kind]
    left_out[described] += 1
    for area in children(holder, selection_kind):
        left_out["Marked areas of pages and pictures, and stretches of recordings"] += 1
        left_out["Codings of those areas and stretches"] += count_codings(area)
    return list(children(holder, text_kind))


def _selections(element: Element) -> Iterator[tuple[Element, Selection]]:
    yield from plain_selections(element)
    points = {guid_of(point): point for point in children(element, "SyncPoint")}
    for each in children(element, "TranscriptSelection"):
        first, last = (points.get(guid_of(each, end)) for end in ("fromSyncPoint", "toSyncPoint"))
        if first is None or last is None:
            raise damaged(f"the selection on line {each.sourceline} has no start or no end")
        start, end = (position_of(point, "position") for point in (first, last))
        yield each, Selection(start, end, each.get("name", ""))
