"""Factiva's articles as running text: from RTF, PDF or a pasted page. Each ends with its number."""

import re
from collections.abc import Iterator

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.records.news import COPYRIGHT, article, filled_lines, find_date
from rtm.reading.limits import check_rows

_NUMBER = re.compile(r"Do[ck]umento? (\w{8}(?:19|20)\d{6}\w{9})[^\S\n]*+$", re.MULTILINE)
_LENGTH = re.compile(
    r"\d[\d,. ]* ?(?:words|mots|Wörter|palabras|parole|palavras|woorden|слов|語|字)$"
)
_TIME = re.compile(r"\d\d?:\d\d")
# With "Full Article/Report plus Indexing", each field has its code.
_CODES = {
    "HD": "title",
    "BY": "byline",
    "WC": "length",
    "PD": "date",
    "ET": "time",
    "SN": "publication",
    "SC": "source code",
    "SE": "section",
    "ED": "edition",
    "PG": "page",
    "LA": "language",
    "CY": "copyright",
    "CO": "companies",
    "IN": "industries",
    "NS": "subjects",
    "RE": "regions",
    "PUB": "publisher",
    "AN": "number",
    "LP": "",
    "TD": "",
} | {code: code for code in "CR CLM CT RF ART IPC IPD NGC GC VOL CX".split()}
_CODED = re.compile(rf"(?m)^[^\S\n]*+({'|'.join(_CODES)})(?:[^\S\n]*+$|\t|  |\xa0)")
_MOST_DETAILS = 10
_LONGEST_SUMMARY = 10_000  # Of the search, after the last article.


def apply(source: SourceFile, content: Text) -> Text | list[Text]:
    if not _NUMBER.search(content.text, max(len(content.text) - _LONGEST_SUMMARY, 0)):
        return content
    *parts, rest = _NUMBER.split(content.text)
    check_rows(len(parts) // 2)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    articles = [
        coded_article(text, number) or _plain_article(text, number) for text, number in pairs
    ]
    if not any(each.date for each in articles):
        return content
    source.leave_out_text("After the last whole article.", "end", [rest])
    return articles


def coded_article(text: str, number: str = "") -> Text | None:
    before, *parts = _CODED.split(text)
    if not {"PD", "SN"} <= set(parts[::2]):
        return None
    fields = [(_CODES[code], value) for code, value in zip(parts[::2], parts[1::2], strict=True)]
    body = "\n\n".join(value.strip() for name, value in fields if not name)
    named = [field for field in fields if field[0]]
    return article(body, [*named, ("number", number), ("notes", before)])


def head_fields(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The headline and byline come before the length and date, and the source after them."""
    dated, date = find_date(lines) or (len(lines), "")
    above, below = lines[:dated], lines[dated + 1 :]
    if above and _LENGTH.match(above[-1]):
        yield "length", above.pop()
    if above[1:] and above[-1].startswith(("By ", "Par ", "Von ", "Por ")):
        yield "byline", above.pop()
    yield "title", " ".join(above)
    yield "date", date
    if below and _TIME.match(below[0]):
        yield "time", below.pop(0)
    for at, line in enumerate(below):
        yield "copyright" if COPYRIGHT.search(line) else "details" if at else "publication", line


def _plain_article(text: str, number: str) -> Text:
    """The head runs to the copyright, or else to the publication's name."""
    rows = text.split("\n")
    filled = [at for at, row in enumerate(rows) if row.strip()]
    lines = filled_lines(text)
    counted = next((at for at, line in enumerate(lines) if _LENGTH.match(line)), None)
    if counted is None:
        return article(text, [("number", number)])
    details = range(counted + 2, min(counted + 2 + _MOST_DETAILS, len(lines)))
    last = next((at for at in details if COPYRIGHT.search(lines[at])), counted + 2)
    body = "\n".join(rows[filled[min(last, len(filled) - 1)] + 1 :])
    return article(body, [*head_fields(lines[: last + 1]), ("number", number)])
