"""What is known of the tables that particular services export."""

import html
import re

from rtm.reading import columns
from rtm.reading.content import Merged, Roles, SourceFile, Table

# By columns that only that service's exports have together.
_ROLES = {
    ("PT", "TI", "AB", "PY"): Roles(("AB",), "UT", "PY"),  # Web of Science, whose ID is keywords.
    ("Abstract", "EID", "Year"): Roles(("Abstract",), "EID", "Year"),  # Scopus
    ("Document Title", "Publication Year"): Roles(date="Publication Year"),  # IEEE Xplore
    ("title", "selftext"): Roles(("title", "selftext")),  # Reddit's posts
}
# Reddit and Twitter write & as &amp;.
_ESCAPING = ({"created_utc"}, {"id_str", "created_at"})
_ENTITY = re.compile(r"&(?:amp|lt|gt|#x200B);")
_PLACEHOLDERS = frozenset(
    {"[deleted]", "[removed]", "[ Removed by Reddit ]", "[No abstract available]"}
)
_ABSTRACT = frozenset({"abstract", "abstractnote", "ab"})
_SIGNS = ("©", "(C) ", "(c) ", "opyright")
_COPYRIGHT = re.compile(
    r"(?<=[.?!)”\"])\s*(?:(?:Crown )?Copyright )?(?:©|\([Cc]\)(?= \d{4}\b))[^\n]{0,250}\Z"
    r"|\A(?:Copyright )?©[^\n]{0,150}?All rights reserved\.\s*"
    r"|(?:\[ABSTRACT FROM \w+\]\s{0,9})?Copyright of [^\n]{1,300}? is the property of [^\n]*\Z"
    r"|This article is protected by copyright\. All rights reserved\.\Z"
)


def known_roles(table: Table) -> Roles:
    """Those that its format gave, or else those of the service that it came from."""
    if table.roles == Roles():
        for telling, roles in _ROLES.items():
            if all(name in table.names for name in telling):
                return roles
    return table.roles


def own_text(cell: str) -> str:
    return "" if type(cell) is Merged else cell.strip()


def written_texts(source: SourceFile, table: Table, column: int) -> list[str]:
    """A column's cells without what the service put there, which is reported."""
    texts, name = [own_text(row[column]) for row in table.rows], table.names[column]
    if not _PLACEHOLDERS.isdisjoint(text for text in texts if len(text) < 30):
        for placeholder in sorted(_PLACEHOLDERS):
            numbers = (
                at for at, text in zip(table.numbers, texts, strict=True) if text == placeholder
            )
            source.leave_out(f"“{name}” holds only “{placeholder}”.", table.unit, numbers)
        texts = ["" if text in _PLACEHOLDERS else text for text in texts]
    if any(telling.issubset(table.names) for telling in _ESCAPING):
        texts = [_ENTITY.sub(lambda found: html.unescape(found[0]), text) for text in texts]
    if columns.plain(name) in _ABSTRACT:
        texts = _without_copyright(source, texts)
    return texts


def _without_copyright(source: SourceFile, abstracts: list[str]) -> list[str]:
    """A publisher's notice would otherwise make a topic of its own."""
    notices: list[str] = []

    def cut(notice: re.Match[str]) -> str:
        notices.append(notice[0])
        return ""

    kept = [
        _COPYRIGHT.sub(cut, text).strip() if any(sign in text for sign in _SIGNS) else text
        for text in abstracts
    ]
    source.leave_out_text("Not part of an abstract.", "copyright notices", notices)
    return kept
