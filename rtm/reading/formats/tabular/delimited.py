"""CSV and TSV, with whichever delimiter the spreadsheet chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rtm.reading.columns import is_known_name, is_text_name
from rtm.reading.content import SourceFile, Table
from rtm.reading.grids import find_table
from rtm.reading.headers import first_row
from rtm.reading.limits import check_before_parsing, check_rows

# The default, 128 KB, is less than one long speech.
csv.field_size_limit(2**31 - 1)

_DELIMITERS = ",\t;|"
_NUMBERED_ROW = re.compile(r"\n[^\s\d]*\d\S*\t")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')


def read(source: SourceFile) -> list[Table]:
    text = source.text()
    check_before_parsing(text, _DELIMITERS)
    # Not `splitlines`, which also splits at characters that a cell may hold.
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    if hint := _EXCEL_HINT.match(text):
        lines[0], dialect = "\n", {"delimiter": hint[1]}
    else:
        dialect = _guess_dialect(lines[:500], not source.name.lower().endswith(".csv"))
    if dialect["delimiter"] == "\t" and '"' in text and _quotes_are_text(lines):
        dialect["quoting"] = csv.QUOTE_NONE
    rows, numbers, misquoted = [], [], []
    for number, cells, quoted_well in _parse(lines, dialect):
        rows.append(cells)
        numbers.append(number)
        check_rows(len(rows) - 1)
        if not quoted_well:
            misquoted.append(number)
    source.note("Its quotation marks do not pair up, so they were kept.", "line", misquoted)
    table = find_table(source, rows, numbers, "line", dialect["delimiter"])
    return [table] if table else []


def _quotes_are_text(lines: list[str]) -> bool:
    """TSV proper has no quoting, but spreadsheets quote it as they do CSV.

    It has none if each line is a whole row, and quoting would fail or swallow a numbered row.
    """
    widths = Counter(line.count("\t") for line in lines[1:] if line.strip())
    if (
        not widths
        or max(widths.values()) < 0.98 * widths.total()
        or widths.most_common(1)[0][0] == 0
    ):
        return False
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return any(_NUMBERED_ROW.search(cell) for row in rows for cell in row if "\n" in cell)
    except csv.Error:
        return True


def _parse(lines: list[str], dialect: dict[str, Any]) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's first line and cells. A stray quote spoils its own line, not the rest."""
    first = 0
    while first < len(lines):
        start = first
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))), strict=True, **dialect
        )
        try:
            for cells in reader:
                if cells:
                    yield first + 1, cells, True
                first = start + reader.line_num
        except csv.Error:
            yield first + 1, *_parse_loosely(lines[first].rstrip("\n"), dialect)
            first += 1


def _parse_loosely(line: str, dialect: dict[str, Any]) -> tuple[list[str], bool]:
    """Quotes count only where they enclose a whole cell, perhaps with spaces around it."""
    mark = re.escape(dialect["delimiter"])
    cell = rf'(?:^|{mark})(?: *"((?:\\"|""|[^"])*+)" *(?={mark}|$)|([^{mark}]*))'
    found = re.findall(cell, f" {line}")
    cells = [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in found]
    return cells, not any(bare.lstrip().startswith('"') for _, bare in found)


def _guess_dialect(lines: list[str], tabs_expected: bool) -> dict[str, Any]:
    """The delimiter that gives the most convincing header and the most rows as wide as it.

    `csv.Sniffer` counts characters per line, and running text is full of commas.
    """

    def judge(delimiter: str) -> tuple[float, dict[str, Any]]:
        dialect: dict[str, Any] = {"delimiter": delimiter}
        parsed = islice(_parse(lines, dialect), 200)
        rows = [cells for _, cells, _ in parsed if "".join(cells).strip()]
        if not rows:
            return 0, dialect
        header, *below = rows[first_row(rows) :]
        named = 2 * any(map(is_text_name, header)) + any(map(is_known_name, header))
        if len(header) == 1:
            # One column, unless another delimiter fits better. Commas come first among equals.
            return named + 0.6, dialect
        fits = [1 if len(row) == len(header) else 0.5 * (len(row) > len(header)) for row in below]
        fit = sum(fits) / len(fits) if fits else 1
        # In prose a space follows each comma. In a table it does only if the header has one too.
        dialect["skipinitialspace"] = all(cell.startswith(" ") for cell in header[1:])
        is_evident = named or (len(header) > 3 and fit == 1 and len(below) > 1)
        if dialect["skipinitialspace"] and not is_evident and len(header[0].split()) > 1:
            fit /= 2
        return named + fit + 0.2 * (delimiter == "\t") * (1 + tabs_expected), dialect

    return max(map(judge, _DELIMITERS), key=lambda judged: judged[0])[1]
