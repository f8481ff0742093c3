"""Running headers, footers, page numbers and line numbers.

Repeating is not enough to make a line a header: a transcript's pages may all start with a speaker's
name, and a report's with "Question 3". It must also stand at one height, and look unlike the body.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from operator import attrgetter

from rtm.reading.formats.prose.pdf.lines import Line, Page, body_size, main_turns

_DEEPEST = 4
"""Rows in a header or a footer."""
_NUMBER = re.compile(r"\d+")
_PAGE_WORD = r"\b(?:page|pg?\.|seite|p[aá]gina|pág\.|side|sida|strona|стр\.)"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—(\[| ]*(?:{_PAGE_WORD} ?|第 ?)?\d+"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?[-–—)\]| 页頁]*"
)
_HOLDS_PAGE_NUMBER = re.compile(rf"(?i){_PAGE_WORD} ?\d|\d+ of \d+$|[|·•–—] ?\d+$|^\d+ ?[|·•]")
_NAMED_PAGE_NUMBER = re.compile(rf"(?i){_PAGE_WORD} ?\d+(?: ?\S{{1,3}} ?\d+)?")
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
    n_repeats: int = 0
    """The pages that have it at this height, if they are many."""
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
    rows = [_rows(page) for page in filled]
    tops, bottoms = ([_edge(page, is_top) for page in rows] for is_top in (True, False))
    _find_repeats([row for edge in tops for row in edge], len(filled), is_top=True)
    _find_repeats([row for edge in bottoms for row in edge], len(filled), is_top=False)
    body = _Body(rows, [row for edge in tops + bottoms for row in edge if row.n_repeats])
    running = [
        *(row for edge in tops for row in body.running(edge, is_top=True)),
        *(row for edge in bottoms for row in body.running(edge, is_top=False)),
    ]
    removed = {id(line) for row in running for line in row.lines} | _beside_the_text(filled)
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
    turns = main_turns(page.lines)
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
        # Articles in one file may each number their own pages.
        if _NAMED_PAGE_NUMBER.fullmatch(row.text):
            groups[True, "page"].append(row)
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
                    row.n_repeats = max(row.n_repeats, len(numbers_of_pages))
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


class _Body:
    """What the running text looks like, and so what a repeated row must differ from."""

    def __init__(self, pages: list[list[_Row]], repeated: list[_Row]) -> None:
        self._n_pages = len(pages)
        self._size = body_size(line for page in pages for row in page for line in row.lines)
        self._leading = _leading(pages, self._size)
        at_edges = {id(row.lines) for row in repeated}
        self._uses = Counter(
            row.text for page in pages for row in page if id(row.lines) not in at_edges
        )

    def running(self, edge: list[_Row], is_top: bool) -> Iterator[_Row]:
        repeated = list(takewhile(attrgetter("n_repeats"), edge))
        for at, row in enumerate(repeated):
            gap = max(each.gap for each in repeated[at:]) / self._leading
            if not self._is_unlike(row, gap, is_top):
                break
            yield row

    def _is_unlike(self, row: _Row, gap: float, is_top: bool) -> bool:
        """`gap` parts it from the body, and is counted in the body's lines."""
        scale = max(line.size for line in row.lines) / self._size
        is_small, is_large = scale < 0.93, scale > 1.1
        is_apart, is_far = gap > 1.45, gap > 2.4
        if row.is_page_number():
            return True
        if self._uses[row.text] > 1 + row.n_repeats / 4:
            return False
        if is_small and is_apart:
            return True
        if row.counts_pages:
            if row.has_number_apart() or _HOLDS_PAGE_NUMBER.search(row.text):
                return is_apart or is_small
            return is_far and not is_large and not is_top
        # Ending as a question, a label or a sentence does, it may be what each page is about.
        if row.text.endswith(("?", ":", "？", "：")) or (row.text.endswith(".") and not is_far):
            return False
        share = row.n_repeats / self._n_pages
        if share > 0.9 and (is_top or is_apart or is_small):
            return True
        return not is_large and (is_far or (is_apart and share > 0.4))


def _beside_the_text(pages: list[Page]) -> set[int]:
    """The ids of lines in the side margins that come back, always at one height."""
    places: defaultdict[str | int, list[Line]] = defaultdict(list)
    for page in pages:
        long = [line for line in page.lines if len(line.text) > 40]
        if len(long) < 5:
            continue
        left, right = min(line.left for line in long), max(line.right for line in long)
        for line in page.lines:
            if line.right < left or line.left > right:
                is_number = line.text.isdecimal() and len(line.text) < 6
                places[int(line.text) - page.number if is_number else line.text].append(line)
    return {
        id(line)
        for lines in places.values()
        if len(lines) >= max(3, len(pages) / 3)
        and max(line.y for line in lines) - min(line.y for line in lines) < lines[0].size
        and not lines[0].text.endswith((":", "："))
        for line in lines
    }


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
