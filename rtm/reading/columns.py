"""Guess which columns of a table hold the text, the id, the date and the speaker."""

import re
import unicodedata

from rtm.errors import InputError
from rtm.reading.content import Table
from rtm.reading.dates import share_of_dates

_TEXT = frozenset(
    "text texts fulltext rawtext texte texto testo tekst текст テキスト 本文 文本 正文".split()
)
_LIKELY_TEXT = frozenset(
    """body content contents abstract article speech transcript message comment comments review
    response answer tweet post description utterance sentence paragraph inhalt contenu contenido
    内容""".split()
)
_ID = frozenset("id docid documentid fileid identifier key nr filename file 番号".split())
_DATE = frozenset(
    """date datetime timestamp datum fecha дата 日付 日期 年月日 createdat createdutc
    publishedat""".split()
)
_YEAR = frozenset("year yr jahr année annee año ano anno jaar rok год 年".split())
_SPEAKER = frozenset("speaker sprecher locuteur hablante 話者".split())
_OTHER = frozenset("title name author label category source titel titre".split())
_KNOWN = _TEXT | _LIKELY_TEXT | _ID | _DATE | _YEAR | _SPEAKER | _OTHER

_MOST_LISTED = 30
_NAME_PARTS = re.compile(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])")
_LETTER = re.compile(r"[^\W\d_]")
_LINK = re.compile(r"https?://\S+")


def is_text_name(name: str) -> bool:
    return _plain(name) in _TEXT


def is_known_name(name: str) -> bool:
    return _plain(name) in _KNOWN


def find_column(table: Table, wanted: str) -> int | None:
    """By exact name, or else without regard to case, spaces or punctuation."""
    if wanted in table.names:
        return table.names.index(wanted)
    return _named(table, frozenset({_plain(wanted)} - {""}))


def require_column(table: Table, wanted: str) -> int:
    column = find_column(table, wanted)
    if column is None:
        raise InputError(
            f"There is no column named “{wanted}”. The columns are: {listing(table.names)}."
        )
    return column


def listing(names: list[str]) -> str:
    """Names of columns for a message, and how many more there are."""
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def guess_text(table: Table) -> int | None:
    """The column with most writing, among those named "text" if there are any."""
    named = [column for column, name in enumerate(table.names) if is_text_name(name)]
    scores = [
        _weight(name)
        * sum(len(cell) for cell in cells if _LETTER.search(cell) and not _LINK.fullmatch(cell))
        for name, cells in zip(table.names, _sample(table), strict=True)
    ]
    best = max(named or range(len(scores)), key=scores.__getitem__)
    return best if named or scores[best] or len(scores) == 1 else None


def guess_id(table: Table, text: int | None) -> int | None:
    """A column named like an id, whose values are mostly different."""
    for names in ({"id"}, _ID, None):
        for column, name in enumerate(table.names):
            if column != text and (_plain(name) in names if names else _parts(name)[-1:] == ["id"]):
                values = {row[column] for row in table.rows}
                if len(values) > (0.5 if names else 0.99) * len(table.rows) or names == {"id"}:
                    return column
    return None


def guess_date(table: Table, taken: tuple[int | None, ...]) -> int | None:
    """The first column named like a date that holds some, or else one that holds little else."""
    columns = {at: cells for at, cells in enumerate(_sample(table)) if at not in taken}
    for names in (_DATE, _YEAR):
        for column, cells in columns.items():
            name = table.names[column]
            named = _plain(name) in names or names.intersection(_parts(name))
            if named and share_of_dates(cells, named=True) >= 0.3:
                return column
    unnamed = (at for at, cells in columns.items() if share_of_dates(cells, named=False) >= 0.7)
    return next(unnamed, None)


def guess_speaker(table: Table) -> int | None:
    return _named(table, _SPEAKER)


def _weight(name: str) -> int:
    if (_TEXT | _LIKELY_TEXT).intersection(_parts(name)):
        return 3
    return _plain(name) not in _ID | _DATE | _YEAR | _SPEAKER | {"author"}


def _sample(table: Table) -> list[list[str]]:
    """The cells of each column, in rows from all over the table."""
    rows = table.rows[:: len(table.rows) // 200 + 1]
    return [[row[column].strip() for row in rows] for column in range(len(table.names))]


def _named(table: Table, names: frozenset[str]) -> int | None:
    return next((at for at, name in enumerate(table.names) if _plain(name) in names), None)


def _parts(name: str) -> list[str]:
    """The words of "createdAt" or "Date of speech"."""
    return [part.lower() for part in _NAME_PARTS.findall(unicodedata.normalize("NFKC", name[:200]))]


def _plain(name: str) -> str:
    return "".join(_parts(name))
