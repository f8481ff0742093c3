"""Running headers, footers, page numbers and line numbers.

Repeating is not enough to make a line a header: a transcript's pages may all start with a speaker's
name, and a report's with "Question 3". It must also stand at one height, and look unlike the body.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from rtm.reading.formats.prose.pdf.lines import Line, Page, body_size

_DEEPEST = 4
"""Rows in a header or a footer."""
_NUMBER = re.compile(r"\d+")
_PAGE_WORD = r"\b(?:page|pg?\.|seite|p[aá]gina|pág\.|side|sida|strona|стр\.)"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—(\[| ]*(?:{_PAGE_WORD} ?|第 ?)?\d+"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?[-–—)\]| 页頁]*"
)
_HOLDS_PAGE_NUMBER = re.compile(rf"(?i){_PAGE_WORD} ?\d|\d+ of \d+$|[|·•–—] ?\d+$|^\d+ ?[|·•]")
_ROMAN = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_LINE_NUMBER = re.compile(r"(\d{1,5})(?: +|$)")


@dataclass(eq=False)
class _Row:
    """The lines at one height near the top or the bottom of a page."""

    page: int
    lines: list[Line]
    text: str = ""
    gap: float = float("inf")
    """To the next row inwards."""
    share: float = 0
    """Of the pages from its first to its last, those on which it repeats. 0 if it does not."""
    counts_pages: bool = False
    """Whether it holds a number that goes up with the page."""

    def is_page_number(self) -> bool:
        return self.counts_pages and bool(_PAGE_NUMBER.fullmatch(self.text))

    def has_number_apart(self) -> bool:
        cells = [cell.text for line in self.lines for cell in line.cells]
        return cells[0].isdecimal() or cells[-1].isdecimal()


def remove_running_lines(pages: list[Page]) -> list[str]:
    """Returns their text."""
    filled = [page for page in pages if page.lines]
    if len(filled) < 2:
        return []
    size = body_size(line for page in filled for line in page.lines)
    rows = [_rows(page) for page in filled]
    leading = _leading(rows, size)
    inner = Counter(row.text for page in rows for row in page[_DEEPEST:-_DEEPEST])
    running: list[_Row] = []
    for is_top in (True, False):
        edges = [_edge(page, is_top) for page in rows]
        _find_repeats([row for edge in edges for row in edge], len(filled), is_top)
        for edge in edges:
            running += _running(edge, size, leading, is_top, inner)
    removed = {id(line) for row in running for line in row.lines}
    kept = [[line for line in page.lines if id(line) not in removed] for page in filled]
    # Pages that are all alike are all text, unless it is a stamp on scans.
    if not any(kept) and not any(page.is_mostly_picture for page in filled):
        return []
    texts = [line.text for page in filled for line in page.lines if id(line) in removed]
    for page, lines in zip(filled, kept, strict=True):
        page.lines = lines
    return texts


def _rows(page: Page) -> list[_Row]:
    """From top to bottom. A line up the side of the page is taken as a first row, far apart."""
    turns = Counter(line.quarter_turns for line in page.lines).most_common(1)[0][0]
    rows: list[_Row] = []
    for line in sorted(page.lines, key=lambda line: (line.quarter_turns == turns, line.y)):
        if rows and abs(line.y - rows[-1].lines[0].y) < line.size / 2:
            rows[-1].lines.append(line)
        else:
            rows.append(_Row(page.number, [line]))
    for row in rows:
        row.lines.sort(key=attrgetter("left"))
        row.text = " ".join(line.text for line in row.lines)
    return rows


def _leading(pages: list[list[_Row]], size: float) -> float:
    """The usual distance between the body's lines."""
    gaps = sorted(
        below.lines[0].y - above.lines[0].y
        for rows in pages
        for above, below in pairwise(rows)
        if above.lines[0].size == below.lines[0].size == size
    )
    return min(max(gaps[len(gaps) // 3], size), 2.4 * size) if gaps else 1.2 * size


def _edge(rows: list[_Row], is_top: bool) -> list[_Row]:
    """The outermost rows, from the outside in."""
    edge = [replace(row) for row in (rows if is_top else rows[::-1])[: _DEEPEST + 1]]
    for row, inner in pairwise(edge):
        row.gap = abs(row.lines[0].y - inner.lines[0].y)
    return edge[:_DEEPEST]


def _find_repeats(rows: list[_Row], n_pages: int, is_top: bool) -> None:
    groups: defaultdict[tuple[bool, Hashable], list[_Row]] = defaultdict(list)
    for row in rows:
        groups[False, "roman" if _ROMAN.fullmatch(row.text) else row.text].append(row)
        numbers = list(_NUMBER.finditer(row.text))
        for number in numbers[:3] + numbers[3:][-3:]:
            offset = int(number[0][-9:]) - row.page
            groups[True, (offset, row.text[: number.start()], row.text[number.end() :])].append(row)
            # A book's header changes with the chapter, beside a page number that goes on.
            is_outer = not number.start() or number.end() == len(row.text)
            if is_outer and is_top and row.has_number_apart():
                groups[True, offset].append(row)
    fewest = 2 if n_pages <= 5 else 3
    for (counts_pages, _), group in groups.items():
        if len(group) < fewest:
            continue
        for level in _at_one_height(group):
            numbers_of_pages = {row.page for row in level}
            span = max(numbers_of_pages) - min(numbers_of_pages) + 1
            # Left and right pages often have different headers, so a third of them is many.
            if len(numbers_of_pages) >= max(fewest, span / 3):
                for row in level:
                    row.share = max(row.share, len(numbers_of_pages) / n_pages)
                    row.counts_pages |= counts_pages


def _at_one_height(rows: list[_Row]) -> list[list[_Row]]:
    """A page number is known wherever it stands."""
    if all(_PAGE_NUMBER.fullmatch(row.text) and not row.text.isdecimal() for row in rows):
        return [rows]
    levels: list[list[_Row]] = []
    for row in sorted(rows, key=lambda row: row.lines[0].y):
        if levels and row.lines[0].y - levels[-1][0].lines[0].y < row.lines[0].size:
            levels[-1].append(row)
        else:
            levels.append([row])
    return levels


def _running(
    edge: list[_Row], size: float, leading: float, is_top: bool, inner: Counter[str]
) -> list[_Row]:
    repeated = edge[: next((at for at, row in enumerate(edge) if not row.share), len(edge))]
    running = []
    for at, row in enumerate(repeated):
        gap = max(each.gap for each in repeated[at:]) / leading
        if not _looks_running(row, size, gap, is_top, is_in_body=inner[row.text] > 1):
            break
        running.append(row)
    return running


def _looks_running(row: _Row, size: float, gap: float, is_top: bool, is_in_body: bool) -> bool:
    """`gap` parts it from the body, and is counted in the body's lines."""
    scale = max(line.size for line in row.lines) / size
    is_apart, is_small = gap > 1.45, scale < 0.93
    if row.is_page_number():
        return True
    if row.counts_pages:
        is_marked = row.has_number_apart() or _HOLDS_PAGE_NUMBER.search(row.text)
        return bool(is_marked and (is_apart or is_small)) or (
            is_apart
            and (
                is_small or (gap > 2.5 and scale < 1.1 and (not is_top or row.text.count(" ") > 2))
            )
        )
    if is_in_body:
        return False
    if is_small and is_apart:
        return True
    # Ending as a question, a label or a sentence does, it may well be what each page is about.
    if row.text.endswith(("?", ":", "？", "：")) or (row.text.endswith(".") and gap < 2.5):
        return False
    return row.share > 0.9 or (is_apart and scale < 1.1 and (gap > 2.2 or row.share > 0.4))


def remove_line_numbers(pages: list[Page]) -> list[str]:
    """Those of a manuscript or a court's transcript: nearly every line starts with the next one."""
    removed: list[str] = []
    for page in pages:
        numbers = [_LINE_NUMBER.match(line.text) for line in page.lines]
        values = [int(number[1]) for number in numbers if number]
        n_steps = sum(second == first + 1 for first, second in pairwise(values))
        n_rows = len({round(line.y / line.size) for line in page.lines}) if n_steps >= 9 else 0
        if not n_rows or n_steps < 0.8 * n_rows:
            continue
        kept = []
        for line, number in zip(page.lines, numbers, strict=True):
            cells = list(line.cells)
            if number:
                removed.append(number[1])
                cells[0] = cells[0]._replace(text=cells[0].text[len(number[1]) :].lstrip())
            if cells := [cell for cell in cells if cell.text]:
                kept.append(line.of_cells(cells))
        page.lines = kept
    return removed
