"""Group printed lines into paragraphs, by gaps, indents, short last lines and sizes of type."""

import re
from itertools import pairwise

from rtm.reading.formats.prose.flow import Paragraph
from rtm.reading.formats.prose.pdf.lines import Line, body_size, main_turns
from rtm.reading.formats.prose.unspaced import is_cut_between

_SENTENCE_END = re.compile(r"[.!?:…。！？][\"'”’»)\]」』]{0,2}\d{0,3}$")
_BULLETS = ("•", "◦", "▪", "●", "■")
_BOLD = re.compile(rb"(?i)bold|black|heavy|-medi|cmbx")
_NEARBY = 4
"""The lines above and below that show a column's width and spacing."""
_LONGEST_HEADING = 150


def find_paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """Line ends are kept, since a transcript's labels are known by them."""
    lines: list[Line] = []
    # How far each line is below the one before, or 0 at the top of a page or a column.
    drops: list[float] = []
    sideways: set[int] = set()
    for page in filter(None, pages):
        turns = main_turns(page)
        sideways.update(id(line) for line in page if line.quarter_turns != turns)
        ordered = sorted(page, key=lambda line: id(line) in sideways)
        lines += ordered
        drops += [0, *(max(below.y - above.y, 0) for above, below in pairwise(ordered))]
    blocks: list[list[Line]] = []
    for at, line in enumerate(lines):
        if not at or _starts_paragraph(lines, drops, at):
            blocks.append([line])
        else:
            blocks[-1].append(line)
    blocks = _rejoined(blocks)
    levels = _heading_levels(blocks, body_size(lines))
    return [
        Paragraph(_text(block), 0 if id(block[0]) in sideways else level)
        for block, level in zip(blocks, levels, strict=True)
    ]


def _differ(first: Line, second: Line) -> bool:
    return first.quarter_turns != second.quarter_turns or not 0.88 < first.size / second.size < 1.14


def _goes_on(above: Line, line: Line) -> bool:
    return line.text[0].islower() and not _SENTENCE_END.search(above.text[-8:])


def _starts_paragraph(lines: list[Line], drops: list[float], at: int) -> bool:
    above, line, drop = lines[at - 1], lines[at], drops[at]
    size = line.size
    if abs(line.y - above.y) < size / 2 and line.quarter_turns == above.quarter_turns:
        return False
    if _differ(above, line) or drop > 3 * size or line.text.startswith(_BULLETS):
        return True
    if _goes_on(above, line):
        return False
    nearby = slice(max(at - _NEARBY, 0), at + _NEARBY)
    is_short = _is_short(above, line, lines[nearby])
    spacing = min((each for each in drops[nearby] if each > 0.9 * size), default=drop)
    if drop > min(spacing + 0.25 * size, 2.5 * size):
        is_wide = above.right - above.left > 25 * size
        return is_short or not (is_wide and is_cut_between(above.text, line.text))
    if not _SENTENCE_END.search(above.text[-8:]):
        return is_short and _is_bold(above) and not _is_bold(line)
    below = lines[min(at + 1, len(lines) - 1)]
    margin = max(above.left, below.left) if drop else below.left
    return is_short or 0.7 * size < line.left - margin < 5 * size


def _is_short(line: Line, following: Line, nearby: list[Line]) -> bool:
    """Whether it ends well before its column does, with room for the next word."""
    column = [line, *(each for each in nearby if each.left < line.right and each.right > line.left)]
    left, right = min(each.left for each in column), max(each.right for each in column)
    letter = (following.right - following.left) / len(following.text)
    word = letter * (len(following.text[:12].partition(" ")[0]) + 1)
    return right - line.right > max(word + line.size, (right - left) / 4)


def _is_bold(line: Line) -> bool:
    return bool(_BOLD.search(line.font.name))


def _rejoined(blocks: list[list[Line]]) -> list[list[Line]]:
    """A sentence that footnotes or a caption interrupt goes on before them."""
    joined: list[list[Line]] = []
    for block in blocks:
        first = block[0]
        alike = (
            each
            for each in joined[:-9:-1]
            if each[-1].size > 0.95 * first.size and each[-1].quarter_turns == first.quarter_turns
        )
        earlier = next(alike, None)
        if (
            earlier
            and earlier is not joined[-1]
            and not _differ(earlier[-1], first)
            and _goes_on(earlier[-1], first)
        ):
            earlier += block
        else:
            joined.append(block)
    return joined


def _heading_levels(blocks: list[list[Line]], body: float) -> list[int]:
    """Larger type is a higher level, and bold type of the body's size is the lowest."""

    def heading_size(block: list[Line]) -> int:
        size, text = block[0].size, block[-1].text
        is_short = len(block) <= 3 and sum(len(line.text) for line in block) <= _LONGEST_HEADING
        is_bold = size >= body and all(map(_is_bold, block)) and text[-1] not in ".,:"
        has_words = sum(map(str.isalpha, text)) > 1
        return round(size) if is_short and has_words and (size > 1.14 * body or is_bold) else 0

    sizes = list(map(heading_size, blocks))
    levels = {size: level for level, size in enumerate(sorted(set(sizes), reverse=True), 1)}
    return [levels[size] if size else 0 for size in sizes]


def _text(block: list[Line]) -> str:
    pieces = [block[0].text]
    width = max(line.right - line.left for line in block)
    for above, line in pairwise(block):
        is_full = above.right - above.left > 0.75 * width
        pieces += "" if is_full and is_cut_between(above.text, line.text) else "\n", line.text
    return "".join(pieces)
