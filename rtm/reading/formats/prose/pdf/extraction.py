"""Take a PDF's printed lines with PDFium, which also finds spaces and letters drawn twice."""

import math
import re
import threading
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_double, c_ushort, create_string_buffer
from typing import Any

import pypdfium2
from pypdfium2 import raw

from rtm.errors import InputError
from rtm.reading.content import SourceFile
from rtm.reading.formats.prose.pdf.lines import Cell, Font, Line, Page
from rtm.reading.limits import Allowance

# PDFium is not thread-safe, even across documents. Everything is closed under the lock too.
_PDFIUM = threading.Lock()

# PDFium writes this for a hyphen together with the line end after it.
_HYPHEN_BREAK = "\x02"
_LINE = re.compile(r"[^ \r\n\x02][^\r\n\x02]*\x02?|\x02")
_BLANKS = " \t\xa0"
_SPACES = re.compile(" +")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STREAM = re.compile(rb"stream(?<!endstream)\r?\n")
_WIDE_GAP = 0.9
"""In sizes of type: more than a space, and no more than the gap between columns."""
_WIDEST_LETTERS = 0.62
"""The mean width of a line's letters, in sizes of type. A typewriter's are 0.6."""
_FEW_CHARACTERS = 300


def read_pages(source: SourceFile) -> list[Page]:
    _check_unpacked_size(source.data)
    with _PDFIUM:
        document = _open(source.data)
        n_pages = len(document)
    pages, damaged = [], []
    try:
        for index in range(n_pages):
            try:
                with _PDFIUM, closing(document[index]) as page:
                    pages.append(_read_page(page, index + 1))
            except pypdfium2.PdfiumError:
                damaged.append(index + 1)
            else:
                source.allowance.spend(sum(len(line.text) for line in pages[-1].lines))
        with _PDFIUM:
            attachments = range(1, document.count_attachments() + 1)
    finally:
        with _PDFIUM:
            document.close()
    if not pages:
        raise InputError("The file is damaged: none of its pages can be read.")
    source.leave_out("Damaged.", "page", damaged)
    source.leave_out("An embedded file is not read.", "attachment", attachments)
    return pages


def _open(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("The PDF has a password; save a copy without one.") from None
        raise InputError("The file is damaged, or is not a .pdf file.") from None


def _check_unpacked_size(data: bytes) -> None:
    """PDFium would unpack a stream of any size. It leaves pictures packed."""
    allowance, view = Allowance.full(), memoryview(data)
    # Deflate packs at most 1,032 bytes into one.
    if 1032 * len(data) < allowance.n_bytes:
        return
    at = 0
    while stream := _STREAM.search(data, at):
        is_picture = re.search(
            rb"/Subtype\s*/Image", data[max(at, stream.start() - 600) : stream.start()]
        )
        at, inflater = stream.end(), zlib.decompressobj()
        with suppress(zlib.error):
            while not (is_picture or inflater.eof) and at < len(data):
                allowance.spend(len(inflater.decompress(view[at : at + 4096])))
                at += 4096 - len(inflater.unused_data)


def _read_page(page: Any, number: int) -> Page:
    with closing(page.get_textpage()) as text_page:
        lines = _without_copies(_Letters(text_page.raw).lines())
    is_sparse = sum(len(line.text) for line in lines) < _FEW_CHARACTERS
    return Page(number, lines, list(_annotations(page.raw)), is_sparse and _is_pictured(page))


def _without_copies(lines: Iterator[Line]) -> list[Line]:
    """A shadow or a false bold draws a line again, almost at the same place."""
    kept: list[Line] = []
    latest: dict[tuple[str, int], Line] = {}
    for line in lines:
        row, near = round(line.y / line.size), line.size / 4
        earlier = (latest.get((line.text, row + step)) for step in (-1, 0, 1))
        if not any(
            each and math.dist((each.left, each.y), (line.left, line.y)) < near for each in earlier
        ):
            kept.append(line)
            latest[line.text, row] = line
    return kept


def _is_pictured(page: Any) -> bool:
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 2)


def _annotations(page: Any) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
            n_bytes = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
            buffer = (c_ushort * (n_bytes // 2))()
            raw.FPDFAnnot_GetStringValue(annotation, key, buffer, n_bytes)
            yield bytes(buffer)[:-2].decode("utf-16-le", "replace")
        raw.FPDFPage_CloseAnnot(annotation)


class _Letters:
    """A page's letters. Asking for the place of each would be slow, so a line's are sampled."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._numbers = [c_double() for _ in range(4)]
        self._matrix = raw.FS_MATRIX()
        self._name = create_string_buffer(256)
        self._text = self._read_text()

    def _read_text(self) -> str:
        """With one character for each of PDFium's, so that their indexes agree."""
        count = max(raw.FPDFText_CountChars(self._page), 0)
        buffer = (c_ushort * (2 * count + 1))()
        n_units = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * n_units].decode("utf-16-le", "surrogatepass")
        if len(text) == n_units == count:
            return re.sub("\ufffe", lambda mark: self._character(mark.start()), text)
        return "".join(map(self._character, range(count)))

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._page, index)
        is_false_break = code == ord(_HYPHEN_BREAK) and not raw.FPDFText_IsHyphen(self._page, index)
        return "\0" if is_false_break or code > 0x10FFFF else chr(code)

    def lines(self) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            if found[0].strip(_BLANKS):
                yield self._line(found.start(), found.start() + len(found[0].rstrip(" ")))

    def _line(self, start: int, end: int) -> Line:
        # The larger of two letters, since one may be a superscript.
        third = (end - start) // 3
        size, turns, index = max(self._type_at(start + third), self._type_at(end - 1 - third))
        x, y = self._origin(index)
        # Vertical writing has upright letters, one below the other.
        if not turns and end - start > 1 and not self._text[start:end].isascii():
            (first_x, first_y), (last_x, last_y) = self._origin(start), self._origin(end - 1)
            is_vertical = abs(last_x - first_x) < size / 2 < first_y - last_y
            turns = 3 if is_vertical else 0
        raw.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        font = Font(self._name.value, not raw.FPDFText_HasUnicodeMapError(self._page, index))
        cells = self._cells(start, end, size, turns) or [Cell(self._between(start, end), x, x)]
        line = Line("", 0, 0, _turned(x, y, turns)[1], size, font, (), turns)
        return line.of_cells(cells)

    def _type_at(self, index: int) -> tuple[float, int, int]:
        """Size, quarter turns and index of the letter there, or before the space there."""
        while self._text[index] == " ":
            index -= 1
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = raw.FPDFText_GetFontSize(self._page, index)
        turns = round(math.atan2(size * matrix.b, size * matrix.a) / (math.pi / 2)) % 4
        return max(round(abs(size) * math.hypot(matrix.c, matrix.d), 1), 0.1), turns, index

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self._page, index, x, y)
        return x.value, y.value

    def _cells(self, start: int, end: int, size: float, turns: int) -> list[Cell]:
        spans: list[list[float]] = []
        is_overdrawn = False
        for low, high in self._stretches(start, end, turns):
            if spans and low - spans[-1][1] < _WIDE_GAP * size:
                is_overdrawn |= spans[-1][0] - size < low < high < spans[-1][1] + size / 5
                spans[-1] = [min(spans[-1][0], low), max(spans[-1][1], high)]
            else:
                spans.append([low, high])
        if is_overdrawn:
            edges = min(low for low, _ in spans), max(high for _, high in spans)
            return [Cell(self._drawn_once(start, end, size), *edges)]

        def along(index: int) -> float:
            return _turned(*self._origin(index), turns)[0]

        cuts = [start]
        for low, _ in spans[1:]:
            cuts.append(bisect_left(range(end), low - size / 2, cuts[-1], key=along))
        # One stretch may hide a wide gap, and is then long for its letters.
        if len(spans) == 1 and spans[0][1] - spans[0][0] > _WIDEST_LETTERS * size * (end - start):
            for space in _SPACES.finditer(self._text, start, end):
                last, low = along(space.start() - 1), along(space.end())
                if low - last > (1 + _WIDE_GAP) * size:
                    spans[-1:] = [spans[-1][0], last + size / 2], [low, spans[-1][1]]
                    cuts.append(space.end())
        texts = map(self._between, cuts, [*cuts[1:], end])
        return [Cell(text, *span) for text, span in zip(texts, spans, strict=False) if text]

    def _stretches(self, start: int, end: int, turns: int) -> Iterator[tuple[float, float]]:
        """The two ends of each stretch of letters that is drawn in one go."""
        left, top, right, bottom = self._numbers
        for index in range(raw.FPDFText_CountRects(self._page, start, end - start)):
            raw.FPDFText_GetRect(self._page, index, left, top, right, bottom)
            first = _turned(left.value, top.value, turns)[0]
            last = _turned(right.value, bottom.value, turns)[0]
            yield (first, last) if first < last else (last, first)

    def _between(self, start: int, end: int) -> str:
        return _cleaned(self._text[start:end])

    def _drawn_once(self, start: int, end: int, size: float) -> str:
        """PDFium drops a second drawing only if it comes soon after the first."""
        text, marks = self._text[start:end], []
        seen: defaultdict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
        for index, letter in enumerate(text, start):
            place = self._origin(index)
            cell = round(sum(place) / size)
            earlier = (each for step in (-1, 0, 1) for each in seen[letter, cell + step][-4:])
            is_copy = any(math.dist(each, place) < size / 8 for each in earlier)
            marks.append(" " if letter == " " else "c" if is_copy else ".")
            seen[letter, cell].append(place)
        # One letter alone may meet its like by chance, or in a ligature such as "ff".
        copies = re.finditer("c[c ]*c ?", "".join(marks))
        edges = [0, *(edge for copy in copies for edge in copy.span()), len(text)]
        return _cleaned("".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)))


def _cleaned(text: str) -> str:
    text = text.replace(_HYPHEN_BREAK, "-").strip(_BLANKS)
    if not text.isascii() and _SURROGATE.search(text):
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _turned(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    """From PDF's axes, where y runs upwards, to those of a line that is turned anticlockwise."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[quarter_turns]
