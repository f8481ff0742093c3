"""RIS, PubMed, Web of Science and EndNote: a field on each line, after a short tag.

rispy reads two of them, but passes in silence over a repeated tag and a record with no end.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.records.references import publication_date, works_table
from rtm.reading.limits import check_before_parsing, check_rows


class _Dialect(NamedTuple):
    opening: str
    """A pattern for the line that starts a record."""
    field: str
    """A pattern for any line with a tag, and its value."""
    names: dict[str, str]
    """The tags that each column is taken from, the best first. Other tags name themselves."""
    dates: str
    lists: str
    """The tags whose further lines are further items."""
    id_field: str = ""


_DIALECTS = (
    _Dialect(
        r"TY  ?[-–] ",
        r"([A-Z][A-Z\d])  ?[-–](?: (.*)|$)",
        {
            "title": "TI T1 CT",
            "abstract": "AB N2",
            "authors": "AU A1",
            "journal": "JF T2 JO JA",
            "keywords": "KW",
            "type": "TY",
            "language": "LA",
            "publisher": "PB",
            "DOI": "DO",
        },
        dates="PY Y1 DA",
        lists="KW AU A1",
    ),
    _Dialect(
        r"PMID- ",
        r"(?=.{4}-)([A-Z][A-Z\d]{1,3}) *-(?: (.*)|$)",
        {
            "title": "TI BTI",
            "abstract": "AB OAB",
            "authors": "FAU AU",
            "journal": "JT TA",
            "keywords": "OT",
            "MeSH terms": "MH",
            "type": "PT",
            "language": "LA",
        },
        dates="DP",
        lists="",
        id_field="PMID",
    ),
    _Dialect(
        r"PT [A-Z] *$",
        r"([A-Z][A-Z\d])(?: (.*)|$)",
        {
            "title": "TI",
            "abstract": "AB",
            "authors": "AF AU",
            "journal": "SO",
            "keywords": "DE",
            "keywords plus": "ID",
            "type": "DT",
            "language": "LA",
            "publisher": "PU",
            "times cited": "TC",
            "cited references": "CR",
            "DOI": "DI",
        },
        dates="PY PD EA",
        lists="AU AF CR C1 BE",
        id_field="UT",
    ),
    _Dialect(
        r"%0 ",
        r"(%\S)(?: (.*)|$)",
        {
            "title": "%T",
            "abstract": "%X",
            "authors": "%A",
            "journal": "%J %B",
            "keywords": "%K",
            "type": "%0",
            "publisher": "%I",
            "DOI": "%R",
        },
        dates="%D %8",
        lists="%K",
    ),
)
_FRAME = re.compile(r"FN |VR \d|EF\s*$")  # Web of Science's first and last lines.
_COUNTER = re.compile(r"(?m)^\d++\. *+(?=\nTY )")  # Ovid numbers its records.

_Fields = dict[str, list[list[str]]]
"""For each tag, the lines of each of its uses."""


def read(source: SourceFile) -> list[Table]:
    # Exports that were joined into one file each keep their byte order mark.
    text = _COUNTER.sub("", source.text().replace("\ufeff", "").replace("\xa0", " "))
    check_before_parsing(text, "\n")
    starts = {
        found.start(): dialect
        for dialect in _DIALECTS
        if (found := re.search(f"(?m)^{dialect.opening}", text))
    }
    if not starts:
        raise InputError("The file holds no RIS, PubMed, Web of Science or EndNote records.")
    dialect = starts[min(starts)]
    works = []
    for fields in _records(source, text, dialect):
        works.append(_work(fields, dialect))
        check_rows(len(works))
    return works_table(source, works, list(range(1, len(works) + 1)), dialect.id_field)


def _records(source: SourceFile, text: str, dialect: _Dialect) -> Iterator[_Fields]:
    """A record ends at its end tag, or where that is missing, at the start of the next."""
    opening, field = re.compile(dialect.opening), re.compile(dialect.field)
    fields: _Fields = defaultdict(list)
    value: list[str] = []
    outside = []
    for number, line in enumerate(text.split("\n"), 1):
        tagged = field.match(line)
        is_end = line.rstrip(" -–") == "ER"
        if fields and (is_end or opening.match(line)):
            yield fields
            fields = defaultdict(list)
        if is_end or not line.strip() or (not fields and _FRAME.match(line)):
            continue
        if tagged:
            value = [(tagged[2] or "").strip()]
            fields[tagged[1]].append(value)
        elif fields:
            value.append(line.strip())
        else:
            outside.append(number)
    if fields:
        yield fields
    source.leave_out("Outside the records.", "line", outside)


def _work(fields: _Fields, dialect: _Dialect) -> dict[str, str]:
    lists, abstracts = dialect.lists.split(), dialect.names["abstract"].split()
    values = {}
    for tag, uses in fields.items():
        items = (("; " if tag in lists else " ").join(filter(None, lines)) for lines in uses)
        if value := ("\n\n" if tag in abstracts else "; ").join(filter(None, items)):
            values[tag] = value
    work = {"date": publication_date(values.get(tag, "") for tag in dialect.dates.split())}
    for name, tags in dialect.names.items():
        if tag := next((tag for tag in tags.split() if tag in values), ""):
            work[name] = values.pop(tag)
    return work | values
