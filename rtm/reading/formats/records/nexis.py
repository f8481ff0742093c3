"""Articles from Nexis Uni and from classic LexisNexis, saved as Word, RTF, PDF, HTML or text."""

import re
from collections.abc import Iterator

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.records.news import COPYRIGHT, article, filled_lines, find_date
from rtm.reading.limits import check_rows

_UNI_END = re.compile(r"(?m)^[^\S\n]*+End of Document[^\S\n]*+$")
_UNI_BODY = re.compile(r"(?m)^[^\S\n]*+Body[^\S\n]*+$")
_UNI_TAIL = re.compile(r"(?m)^[^\S\n]*+(?:(?:Classification|Graphic)[^\S\n]*+$|Load-Date:)")
_UNI_HEADINGS = ("Classification", "Graphic", "Notes", "Correction")
_UNI_COVER = re.compile(r"Job Number:|Client/Matter:|Narrowed by|Search Terms:")
_UNI_FIELD = re.compile(r"([A-Z][\w-]{1,25}(?: [A-Z]\w{1,12})?):(?:\s+|$)(.*)")

_COUNTER = re.compile(
    r"\n[^\S\n]*+(?:\d++ (?:of|de|van|von) \d++ DO[CK]UMENT\w*+"
    r"|Do[ck]ument \d++ (?:of|de|van|von|sur) \d++)[^\S\n]*+(?=\n)"
)
# Named one by one, since a broadcast's "SMITH:" looks the same.
_CLASSIC_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|EDITION|SERIES|GUESTS|ANCHORS|SHOW"
    r"|LANGUAGE|GRAPHIC|SUBJECT|COMPANY|ORGANIZATION|TICKER|INDUSTRY|PERSON|GEOGRAPHIC|CITY|STATE"
    r"|COUNTRY|URL|TYPE|NOTES|CORRECTION|DISTRIBUTION|AUTEUR|RUBRIQUE|LONGUEUR|ENCART|LANGUE|SUJET"
    r"|SOCIETE|PERSONNE|GRAPHIQUE|AUTOR|RUBRIK|LÄNGE|SPRACHE|GRAFIK|UPDATE|ORIGINE-DEPECHE"
    r"|(?:LOAD|PUB|PUBLICATION|DOCUMENT|JOURNAL|CORRECTION|DATE|TYPE|CODE|LOCALISATION|SYMBOLE"
    r"|SECTEUR|ACC|ZEITUNGS|DOKUMENT)-[A-Z]++):(?s:(.*))"
)
_CLASSIC_TAIL = ("LOAD-DATE:", "LANGUAGE:", "DATE-CHARGEMENT:", "LANGUE:", "SPRACHE:")
_PARAGRAPH_END = re.compile(r"\n(?:[^\S\n]*+\n)++")
_LONGEST_COVER = 5000
_MOST_HEAD_PARAGRAPHS = 8


def apply(source: SourceFile, content: Text) -> Text | list[Text]:
    text = content.text
    if "End of Document" in text and _UNI_BODY.search(text) and _UNI_END.search(text):
        return _uni_articles(source, text) or content
    opening = text[:_LONGEST_COVER]
    if ("UMENT" in opening or "ument " in opening) and _COUNTER.search(f"\n{opening}"):
        cover, *parts = _COUNTER.split(f"\n{text}")
        check_rows(len(parts))
        articles = list(map(_classic_article, parts))
        if any(each.date for each in articles):
            source.leave_out_text("About the search, not an article.", "cover page", [cover])
            return articles
    return content


def _uni_articles(source: SourceFile, text: str) -> list[Text]:
    parts = [part for part in _UNI_END.split(text) if part.strip()]
    check_rows(len(parts))
    articles, cover, damaged = [], list[str](), []
    for number, part in enumerate(parts, 1):
        head, *rest = _UNI_BODY.split(part, maxsplit=1)
        lines = filled_lines(head)
        if not rest:
            damaged.append((number, part))
            continue
        if (found := find_date(lines)) and any(map(_UNI_COVER.match, lines)):
            first = max(found[0] - 2, 0)
            cover, lines = cover + lines[:first], lines[first:]
        tail = _UNI_TAIL.search(rest[0])
        end = tail.start() if tail else len(rest[0])
        fields = [*_uni_head(lines), *_uni_fields(filled_lines(rest[0][end:]), "notes")]
        articles.append(article(rest[0][:end], fields))
    if not any(each.date for each in articles):
        return []
    source.leave_out_text("About the search, not an article.", "cover page", cover)
    for number, part in damaged:
        source.leave_out_text(
            "It has no line “Body” to start its text.", f"article {number}", [part]
        )
    return articles


def _uni_head(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The headline, the publication and the date, and then named fields."""
    at, date = find_date(lines) or (min(len(lines), 2), "")
    yield "title", " ".join(lines[: max(at - 1, min(at, 1))])
    yield "publication", lines[at - 1] if at > 1 else ""
    if date:
        yield from _dated(lines[at], date)
    yield from _uni_fields(lines[at + bool(date) :], "edition")


def _dated(line: str, date: str) -> Iterator[tuple[str, str]]:
    yield "date", date
    yield "issue", line if line != date else ""


def _uni_fields(lines: list[str], name: str) -> Iterator[tuple[str, str]]:
    """A line with no name belongs to the field above it, and at first to `name`."""
    for line in lines:
        if line in _UNI_HEADINGS:
            name = line
        elif field := _UNI_FIELD.match(line):
            name = "notes" if field[1] == "Date" else field[1]
            yield name, field[2]
        else:
            name = "copyright" if COPYRIGHT.match(line) else name
            yield name, line


def _classic_article(text: str) -> Text:
    """The publication, date and headline; fields; the body; fields again; and the copyright."""
    paragraphs = [part.strip() for part in _PARAGRAPH_END.split(text) if part.strip()]
    named = [bool(_CLASSIC_FIELD.match(part)) for part in paragraphs]
    end = next((at for at, part in enumerate(paragraphs) if part.startswith(_CLASSIC_TAIL)), None)
    if end is None:
        end = len(paragraphs) - bool(paragraphs and COPYRIGHT.match(paragraphs[-1]))
    first_field = next((at for at in range(min(end, _MOST_HEAD_PARAGRAPHS)) if named[at]), None)
    top = [" ".join(part.split()) for part in paragraphs[: min(first_field or 3, end)]]
    dated, date = find_date(top[:2]) or find_date(top) or (0, "")
    start = min(dated + 2, max(end - 1, dated + 1)) if first_field is None else first_field
    fields = [("publication", " ".join(top[: dated if date else 1]))]
    if date:
        fields += _dated(top[dated], date)
    fields.append(("title", " ".join(paragraphs[dated + 1 : start])))
    body = start
    while body < end and named[body]:
        body += 1
    while end > body and named[end - 1]:
        end -= 1
    fields += _classic_fields([*paragraphs[start:body], *paragraphs[max(end, body) :]])
    return article("\n\n".join(paragraphs[body:end]).removeprefix("BODY:"), fields)


def _classic_fields(paragraphs: list[str]) -> Iterator[tuple[str, str]]:
    name = "notes"
    for paragraph in paragraphs:
        if field := _CLASSIC_FIELD.match(paragraph):
            name = "title" if field[1] == "HEADLINE" else field[1]
            yield name, field[2]
        else:
            name = "copyright" if COPYRIGHT.match(paragraph) else name
            yield name, paragraph
