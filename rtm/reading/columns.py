"""Finding a table's columns by name, and what a name suggests about its column."""

import re
import unicodedata
from functools import lru_cache

from rtm.errors import InputError
from rtm.reading.content import Table

TEXT = frozenset(
    "text texts fulltext rawtext texte texto testo tekst текст テキスト 本文 文本 正文".split()
)
LIKELY_TEXT = frozenset(
    """body content contents abstract article speech transcript message comment comments review
    response answer tweet post description utterance sentence paragraph inhalt contenu contenido
    内容""".split()
)
ID = frozenset("id idstr eid docid documentid fileid identifier key nr filename file 番号".split())
DATE = frozenset(
    """date datetime timestamp datum fecha дата 日付 日期 年月日 createdat createdutc
    publishedat""".split()
)
YEAR = frozenset("year yr jahr année annee año ano anno jaar rok год 年".split())
SPEAKER = frozenset("speaker sprecher locuteur hablante 話者".split())
_OTHER = frozenset("title name author label category source titel titre".split())
_KNOWN = TEXT | LIKELY_TEXT | ID | DATE | YEAR | SPEAKER | _OTHER

_MOST_LISTED = 30
_SAMPLED_ROWS = 200
_NAME_PARTS = re.compile(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])")
_QUESTION = re.compile(
    r"(?i)[?？]|^(?:q|question|frage|問)[ _]?\d|^(?:\S+ ){4}|^[\u3000-\u9fff]{10}|意見|意见"
)


def is_text_name(name: str) -> bool:
    return plain(name) in TEXT


def is_known_name(name: str) -> bool:
    return plain(name) in _KNOWN


def is_question(name: str) -> bool:
    """As surveys head their columns: a question, its number, or an instruction of several words."""
    return bool(_QUESTION.search(name[:500]))


def wording(table: Table, column: int) -> str:
    """The fuller of a column's two names."""
    return max(table.names[column], *table.aliases[column : column + 1], "", key=len)


def find_column(table: Table, wanted: str) -> int | None:
    """By exact name, or else without regard to case, spaces or punctuation."""
    for names in (table.names, table.aliases):
        if wanted in names:
            return names.index(wanted)
    return named(table, frozenset({plain(wanted)} - {""}))


def named(table: Table, wanted: frozenset[str]) -> int | None:
    every = (*enumerate(table.names), *enumerate(table.aliases))
    return next((at for at, name in every if plain(name) in wanted), None)


def no_such_column(table: Table, wanted: str) -> InputError:
    return InputError(
        f"There is no column named “{wanted}”. The columns are: {listing(table.names)}."
    )


def listing(names: list[str]) -> str:
    """Names of columns for a message, and how many more there are."""
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def sample(table: Table) -> list[list[str]]:
    """The cells of each column, in rows from all over the table."""
    rows = table.rows[:: len(table.rows) // _SAMPLED_ROWS + 1]
    return [[row[column].strip() for row in rows] for column in range(len(table.names))]


def parts(name: str) -> tuple[str, ...]:
    """The words of "createdAt" or "Date of speech"."""
    return _parts(name[:200])


def plain(name: str) -> str:
    return "".join(_parts(name[:200]))


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[str, ...]:
    return tuple(map(str.lower, _NAME_PARTS.findall(unicodedata.normalize("NFKC", name))))
