"""Tables with tabs between their cells, which spreadsheets and databases save as .txt."""

import re

from rtm.reading.columns import is_known_name, is_text_name
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular import delimited
from rtm.reading.headers import is_header, usual_width

_LABEL_OR_TIME = re.compile(r".*[:：]|\W*\d\d?:\d\d.*")


def read(source: SourceFile) -> list[Table] | None:
    lines = source.text()[:200_000].split("\n", 200)[:200]
    rows = [line.split("\t") for line in lines if line.strip()]
    chosen = set(source.settings.chosen_texts)
    is_named = bool(rows) and (chosen.intersection(rows[0]) or any(map(is_text_name, rows[0])))
    return delimited.read(source) if is_named or _is_table(rows) else None


def _is_table(rows: list[list[str]]) -> bool:
    """Tabs also indent paragraphs, and follow speakers, times and the numbers of verses."""
    if len(rows) < 2:
        return False
    first, *below = rows
    width = usual_width(below)
    is_regular = sum(len(row) == width for row in below) >= 0.8 * len(below)
    if not is_regular or width < 2 or abs(len(first) - width) > 1:
        return False
    if any(_LABEL_OR_TIME.fullmatch(cell.strip()) for cell in first[: min(2, width - 1)]):
        return False
    n_filled = sum(bool(cell.strip()) for cell in first)
    if n_filled > 1 and is_header(first, below[:50]):
        return n_filled > 2 or any(map(is_known_name, first))
    # With no header, as MALLET has it: a name, a label and the text.
    are_names = len({row[0] for row in rows}) == len(rows)
    has_speakers = first[1:] and first[1].istitle() and first[0].isdigit()
    return n_filled > 2 and are_names and not has_speakers
