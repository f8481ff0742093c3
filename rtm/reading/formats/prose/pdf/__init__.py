"""PDF: a file holds only letters at places on pages, from which the running text is rebuilt."""

from rtm._core.wording import plural, shortened
from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import joined
from rtm.reading.formats.prose.pdf.columns import in_reading_order
from rtm.reading.formats.prose.pdf.extraction import read_pages
from rtm.reading.formats.prose.pdf.fonts import remove_unreadable
from rtm.reading.formats.prose.pdf.hyphens import mend_hyphens
from rtm.reading.formats.prose.pdf.lines import LOST
from rtm.reading.formats.prose.pdf.margins import remove_line_numbers, remove_running_lines
from rtm.reading.formats.prose.pdf.paragraphs import find_paragraphs
from rtm.reading.report import places


def read(source: SourceFile) -> Text:
    pages = read_pages(source)
    garbled = remove_unreadable(pages)
    if garbled and not any(page.lines for page in pages):
        raise InputError(
            "The PDF is unreadable: its fonts do not say which letters they draw. "
            "It needs text recognition (OCR)."
        )
    running = remove_running_lines(pages)
    line_numbers = remove_line_numbers(pages)
    if not any(page.lines for page in pages):
        raise InputError("The PDF has no text, only pictures: a scan needs text recognition (OCR).")

    nonsense = (text for texts in garbled.values() for text in texts)
    source.leave_out_text("In a font that is unreadable.", places("page", garbled), nonsense)
    blank = [page.number for page in pages if not page.lines and page.number not in garbled]
    source.leave_out("No text: blank, or a scanned picture.", "page", blank)
    pictured = [page.number for page in pages if page.lines and page.is_mostly_picture]
    source.leave_out("A picture fills the page, and is not read.", "page", pictured)
    if running:
        example = next((text for text in running if not text.isdecimal()), running[0])
        place = f"headers and footers such as “{shortened(example, 60)}”"
        source.leave_out_text("Running headers, footers or page numbers.", place, running)
    source.leave_out_text("Not part of the running text.", "line numbers", line_numbers)
    annotations = (text for page in pages for text in page.annotations)
    source.leave_out_text("Not part of the running text.", "comments and form fields", annotations)

    paragraphs = find_paragraphs([in_reading_order(page.lines) for page in pages])
    content = joined(mend_hyphens(paragraphs))
    if n_lost := content.text.count(LOST):
        source.note(f"Unreadable in the PDF, and shown as {LOST}: {plural(n_lost, 'character')}.")
    return content
