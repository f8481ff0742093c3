"""The syntax of a search: terms joined by OR, each perhaps in quotation marks."""

import re
from collections.abc import Iterable

from rtm.errors import InputError

LONGEST_SEARCH = 2000

_QUOTE = "[\"'`“”„‟‘’‚‛«»‹›「」『』〝〞〟《》〈〉＂＇]"
_END = r"(?= OR(?: |$)|$)"
_TERM = re.compile(rf"(?:OR )*(?:{_QUOTE}+ ?(.+?) ?{_QUOTE}+{_END}|(.+?){_END})(?: OR(?: |$))*")
_OR = re.compile(r"(?<!\S)OR(?!\S)")
_OTHER_OPERATOR = re.compile(r"(?<!\S)(AND|NOT|NEAR)(?:/\d+)?(?= )")


def tidy(query: str) -> str:
    """On one line, with single spaces."""
    if not isinstance(query, str):
        raise InputError(f"A search must be text, such as “health care”, not {query!r}.")
    if len(query) > LONGEST_SEARCH:
        raise InputError(f"A search can be at most {LONGEST_SEARCH:,} characters long.")
    return " ".join(query.split())


def split_terms(query: str) -> list[str]:
    """The words or phrases of a tidy query. Inside quotation marks, OR is a word like any other."""
    terms = list(dict.fromkeys(quoted or plain for quoted, plain in _TERM.findall(query)))
    if any(not term.strip("*＊ ") for term in terms):
        raise InputError("A * alone would match every word. Add some letters, as in immigra*.")
    return terms


def join_terms(terms: Iterable[str]) -> str:
    """The query that finds any of these words or phrases."""
    return " OR ".join(f'"{term}"' if _OR.search(term) else term for term in terms)


def operator_in(term: str) -> str | None:
    """An operator of other search engines, which is only a word here."""
    found = _OTHER_OPERATOR.search(term)
    return found[1] if found else None
