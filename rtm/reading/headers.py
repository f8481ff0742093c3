"""Which rows of a grid are its title and its header, judged against the rows below them."""

import re
from collections import Counter

from rtm.reading.columns import is_known_name, is_question, is_text_name, plain
from rtm.reading.limits import MAX_COLUMNS

Row = list[str]

_FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*|\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T].{0,4}\d:\d\d.{0,24}")
_INSTRUCTION = re.compile(
    r"(?i)(?:^|[?.] )(?:please (?:tell|describe|explain|give|share|list)|tell us|in your own words)"
)
_QUALTRICS_ID = re.compile(r"\{[\"']ImportId[\"']")
_KINDS_OF_ANSWER = frozenset({"Response", "Open-Ended Response"})


def first_row(rows: list[Row]) -> int:
    """How many rows of title stand above the table."""
    cells = [[cell for cell in row if cell.strip()] for row in rows]
    usual = usual_width(cells)
    headers = [
        index
        for index, row in enumerate(cells[:20])
        if any(map(is_text_name, row)) and _looks_like_names(row) and (row[1:] or usual == 1)
    ]
    if headers:
        # Rows of running text above it are data, and the word "text" is just one of their values.
        above = [cell for row in cells[: headers[0]] if len(row) >= usual > 1 for cell in row]
        is_second = headers[0] == 1 and _repeated_names(rows[0], rows[1])
        if _looks_like_names(above) and not (is_second or any(map(is_known_name, cells[0][1:]))):
            return headers[0]
    for index, row in enumerate(cells[:20]):
        is_wide = len(row) >= usual or 2 * len(row) > max(usual, 2)
        # SurveyMonkey names only the first column of each question, so its header may be sparse.
        if is_wide or is_text_name(row[0]) or len(row) > 3:
            # With no names to head it, a short first row is data with gaps, not a title.
            return index if is_header(rows[index], rows[index + 1 : 50]) else 0
    return 0


def is_header(row: Row, below: list[Row]) -> bool:
    n_headed = _n_worded(row, _figure_columns(below))
    if any(map(is_known_name, row)) or any(name.endswith((" ID", " Date")) for name in row):
        is_value = any(map(is_figure, row)) or _recurs(list(filter(is_known_name, row)), below)
        is_evident = any(map(is_text_name, row)) or n_headed > 0 or _looks_like_names(row)
        return is_evident or not is_value
    if any(map(is_figure, row[:2])):
        return False
    if n_headed or _heads_categories(row, below) or _INSTRUCTION.search(row[-1][:500]):
        return True
    if not below or not _looks_like_names(row):
        return False
    # Short answers look like names, unless the rows below are much longer.
    usual = sum(len("".join(other)) for other in below) / len(below)
    return 2 * len("".join(row)) < usual or all(
        len(cell.split()) <= 1 or cell.endswith(("?", "？", ":")) for cell in row
    )


def with_further_rows(header: Row, below: list[Row]) -> tuple[Row, Row, int]:
    """The columns' names, their other names if they have two, and how many more rows they take.

    Qualtrics puts each question's wording under its code, and SurveyMonkey its parts under it.
    """
    if len(header) < 2 or not below:
        return header, [], 0
    if _is_qualtrics_ids(below[0]):
        return header, [], 1
    has_ids = bool(below[1:]) and _is_qualtrics_ids(below[1])
    width = max(len(header), len(below[0]))
    upper, lower = ([cell.strip() for cell in _padded(row, width)] for row in (header, below[0]))
    figures = _figure_columns(below[1:])
    is_worded = len({lower[at] for at in figures if at < width}) > 1 and (
        _n_worded(lower, figures) == len(figures)
    )
    # A first answer too may have words where the others have figures, such as "unknown".
    is_worded &= not any(map(is_figure, lower)) and (len(figures) > 3 or _looks_like_names(lower))
    repeated = _repeated_names(upper, lower)
    if has_ids or is_worded or (repeated and not _recurs(repeated, below[1:])):
        return [name or code for code, name in zip(upper, lower, strict=True)], upper, 1 + has_ids
    if _divides_names(upper, lower, figures):
        return _divided_names(upper, lower), [], 1
    return header, [], 0


def usual_width(rows: list[Row]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _is_qualtrics_ids(row: Row) -> bool:
    return any(map(_QUALTRICS_ID.match, row[:3]))


def _repeated_names(upper: Row, lower: Row) -> Row:
    """As "Start Date" under "StartDate", if there are several and the row holds no figures."""
    same = [b for a, b in zip(upper, lower, strict=False) if plain(a) and plain(a) == plain(b)]
    return same if same[1:] and upper != lower and not any(map(is_figure, lower)) else []


def _recurs(cells: Row, below: list[Row]) -> bool:
    """A name stands once, but a value, such as that of a ticked box, comes again."""
    return any(cell in row for row in below for cell in cells[:5])


def _divides_names(upper: Row, lower: Row, figures: list[int]) -> bool:
    """Whether the lower row only names parts: it is empty where the data has ids and dates."""
    if "Open-Ended Response" in lower:
        return True
    if lower[0] or 0 not in figures or any(map(is_figure, lower[:4])):
        return False
    names_parts = any(part and not name for name, part in zip(upper, lower, strict=True))
    lacks_figures = len(figures) > 3 and not any(lower[at] for at in figures[:4] if at < len(lower))
    return "Response" in lower or ((names_parts or lacks_figures) and _looks_like_names(lower))


def _divided_names(upper: Row, lower: Row) -> Row:
    names, question = [], ""
    for name, part, following in zip(upper, lower, [*upper[1:], "end"], strict=True):
        question = name or (question if part else "")
        is_whole = part in _KINDS_OF_ANSWER or (name and following)
        names.append(question if is_whole else " - ".join(filter(None, (question, part))))
    return names


def _looks_like_names(cells: Row) -> bool:
    """Names are short and are not sentences. A survey's questions are names too."""
    return all(
        cell.endswith(("?", "？", ":")) or (len(cell) <= 60 and not cell.endswith((".", "。", "!")))
        for cell in map(str.strip, cells)
        if len(cell) > 12
    )


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip()))


def _columns(rows: list[Row]) -> list[Row]:
    """The filled cells of each column."""
    width = min(max(map(len, rows), default=0), MAX_COLUMNS)
    return [
        list(filter(None, cells))
        for cells in zip(*(_padded(row[:width], width) for row in rows), strict=True)
    ]


def _figure_columns(rows: list[Row]) -> list[int]:
    """Those that hold numbers or dates, if with an "unknown" here and there."""

    def are_figures(cells: Row) -> bool:
        # The first two may be further rows of the header.
        start = next((at for at, cell in enumerate(cells[:3]) if is_figure(cell)), None)
        rest = [] if start is None else cells[start:]
        return bool(rest) and sum(map(is_figure, rest)) >= 0.8 * len(rest)

    return [at for at, cells in enumerate(_columns(rows)) if are_figures(cells)]


def _n_worded(row: Row, columns: list[int]) -> int:
    return sum(at < len(row) and bool(row[at].strip()) and not is_figure(row[at]) for at in columns)


def _heads_categories(row: Row, below: list[Row]) -> bool:
    """Whether the row stands apart from every column that only repeats a few values."""
    apart = [
        name not in cells
        for name, cells in zip(row, _columns(below), strict=False)
        if len(cells) >= 10 and min(Counter(cells).values()) > 1 and name.strip()
    ]
    return bool(apart) and all(apart) and (len(apart) > 1 or any(map(is_question, row)))


def _padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))
