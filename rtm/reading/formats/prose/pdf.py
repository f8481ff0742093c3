"""PDF, with running headers removed and words that were split at line ends mended."""

import io
import logging
import re
from collections import Counter

import pypdf

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text

# Its warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_MARGIN_LINES = 3
_SPLIT_WORD = re.compile(r"\b([^\W\d_]+) ?[-‐\u00ad] ?\n([^\W\d_]+)")


def read(source: SourceFile) -> Text:
    reader = pypdf.PdfReader(io.BytesIO(source.data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError("The PDF has a password; save a copy without one.")
    pages = []
    for page in reader.pages:
        text = page.extract_text().encode(errors="replace").decode()
        source.allowance.spend(len(text))
        pages.append([line.strip() for line in text.strip().splitlines()])
    if not any(pages):
        raise InputError("The PDF has no text, only pictures: a scan needs text recognition (OCR).")
    blank = [number for number, lines in enumerate(pages, 1) if not lines]
    source.leave_out("No text: blank, or a scanned picture.", "page", blank)
    if removed := _remove_running_lines(pages):
        source.leave_out(
            f"Repeated from page to page, such as “{removed[0]}”.", "headers and footers"
        )
    return Text(_mend_hyphens("\n".join(line for lines in pages for line in lines)))


def _remove_running_lines(pages: list[list[str]]) -> list[str]:
    """Peel off top and bottom lines that recur on many pages, apart from their numbers."""
    # Left and right pages often have different headers, so a third of the pages is many.
    many = max(2 if len(pages) <= 4 else 3, len(pages) // 3)
    removed = []
    for edge in (0, -1):
        for _ in range(_MARGIN_LINES):
            # A page's only line is its text, and so is a full line of a paragraph.
            edged = [lines for lines in pages if len(lines) > 1 and len(lines[edge]) < 120]
            shapes = [re.sub(r"\d+", "#", lines[edge]) for lines in edged]
            counts = Counter(shapes)
            removed += [
                lines.pop(edge)
                for lines, shape in zip(edged, shapes, strict=True)
                if counts[shape] >= many
            ]
    return list(filter(None, removed))


def _mend_hyphens(text: str) -> str:
    """Keep the hyphen before a capital, or where the document writes the word so elsewhere."""
    words = Counter(re.findall(r"\w+(?:-\w+)?", text.lower()))

    def mend(split: re.Match[str]) -> str:
        whole, hyphenated = split[1] + split[2], f"{split[1]}-{split[2]}"
        is_compound = split[2].istitle() or words[hyphenated.lower()] > words[whole.lower()]
        return hyphenated if is_compound else whole

    return _SPLIT_WORD.sub(mend, text)
