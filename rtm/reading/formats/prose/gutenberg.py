"""A Project Gutenberg book without the header and licence around it, in any format."""

import re
from dataclasses import replace

from rtm.reading.content import SourceFile, Text

_START = re.compile(
    r"(?im)^[ \t]{0,8}(?:\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*]{0,300}\*{3}|.*)|\*END\*? ?THE SMALL PRINT.*)"
)
_END = re.compile(
    r"(?im)^[ \t]{0,8}(?:\*{3} ?)?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
)
# A first paragraph that says who made the file.
_CREDIT = re.compile(
    r"\s{0,99}+(?=(?:Produced|Transcribed) (?:by|from) |(?:.+\n){0,3}?.*(?:[Ee]-?text|Gutenberg))"
    r".++(?:\n.++){0,5}(?=\n\n)"
)
_PICTURE = re.compile(r"\[Illustration(?:\]|: ?)")
_FIELD = re.compile(r"(?m)^(Title|Author|Translator|Editor|Language) ?: +(.+(?:\n +\S.*)?)")
_EDGE = 40_000


def apply(source: SourceFile, content: Text) -> Text:
    text = content.text
    edges = text if len(text) < 2 * _EDGE else text[:_EDGE] + text[-_EDGE:]
    if source.settings.apparatus or ("GUTENBERG" not in edges and "Gutenberg" not in edges):
        return content
    spans = _around_books(text)
    if not spans:
        return content
    pieces = [text[start:end] for start, end in spans]
    source.leave_out_text("Added by Project Gutenberg.", "header and licence", pieces)
    # Several books in one file have no one title.
    fields = _FIELD.findall(pieces[0]) if len(spans) <= 2 else []
    metadata = {name.lower(): " ".join(value.split()) for name, value in fields}
    book = replace(content.without(spans), metadata=content.metadata | metadata)
    pictures = [mark.span() for mark in _PICTURE.finditer(book.text)]
    source.leave_out("The mark for a picture.", "illustration", range(1, len(pictures) + 1))
    book = book.without(pictures)
    return book.part(0, len(book.text))


def _around_books(text: str) -> list[tuple[int, int]]:
    """From the top, or from an END line, to the next START line or the bottom."""
    spans, at = [], 0
    for start in _START.finditer(text):
        if start.start() < at:
            continue
        end = _END.search(text, at, start.start())
        credit = _CREDIT.match(text, start.end())
        before, at = at, (credit or start).end()
        spans.append((end.start() if end else start.start() if before else 0, at))
    if end := _END.search(text, at):
        spans.append((end.start(), len(text)))
    return spans
