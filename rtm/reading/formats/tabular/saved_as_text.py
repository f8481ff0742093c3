"""Tables that spreadsheets and databases save as .txt, mostly with tabs between their cells."""

import csv
import re

from rtm.reading.columns import is_known_name, is_text_name
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular import delimited
from rtm.reading.headers import first_row, is_header, usual_width

_LABEL_OR_TIME = re.compile(r".*[:：]|\W*\d\d?:\d\d.*")
_JUDGED_LINES = 200
_MOST_TITLE_LINES = 5


def read(source: SourceFile) -> list[Table] | None:
    lines = source.text()[:500_000].split("\n", _JUDGED_LINES)[:_JUDGED_LINES]
    has_tabs = any("\t" in line for line in lines[: _MOST_TITLE_LINES + 1])
    delimiter = "\t" if has_tabs else max(",;", key=lines[0].count)
    chosen = set(source.settings.chosen_texts)
    for quoting in (csv.QUOTE_NONE, csv.QUOTE_MINIMAL):
        parsed = csv.reader(lines, delimiter=delimiter, quoting=quoting)
        rows = [row for row in parsed if "".join(row).strip()]
        names = rows[0] if rows and rows[0][1:] else []
        if chosen.intersection(names) or any(map(is_text_name, names)) or _is_table(rows):
            return delimited.read(source)
    return None


def _is_table(rows: list[list[str]]) -> bool:
    """Tabs also indent paragraphs, and follow speakers, times and the numbers of verses."""
    if len(rows) < 2 or (width := usual_width(rows[len(rows) // 2 :])) < 2:
        return False
    first, *below = rows[min(first_row(rows), _MOST_TITLE_LINES) :]
    is_regular = sum(len(row) == width for row in below) >= 0.8 * len(below) > 0
    if not is_regular or abs(len(first) - width) > 1:
        return False
    if any(_LABEL_OR_TIME.fullmatch(cell.strip()) for cell in first[: min(2, width - 1)]):
        return False
    n_filled = sum(bool(cell.strip()) for cell in first)
    if n_filled > 1 and is_header(first, below[:50]):
        return n_filled > 2 or any(map(is_known_name, first))
    # With no header, as MALLET has it: a name, a label and the text.
    are_names = len({row[0] for row in rows}) == len(rows)
    return n_filled > 2 and are_names and not (first[0].isdigit() and first[1].istitle())
