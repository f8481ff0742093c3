"""What the formats of bibliographies share: a table with a row for each work."""

import re
from collections.abc import Iterable

from rtm.errors import InputError
from rtm.reading.content import Roles, SourceFile, Table
from rtm.reading.limits import check_table

_FIRST_COLUMNS = ("title", "abstract", "date", "authors", "journal", "keywords")
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_IN_FIGURES = re.compile(r"(\d{4})[/-](\d\d?)(?:[/-](\d\d?))?(?!\d)")
_IN_WORDS = re.compile(r"(?:\b(\d\d?) )?([^\W\d_]{3,})\.?(?: (\d\d?)(?!\d))?")


def works_table(
    source: SourceFile, works: list[dict[str, str]], numbers: list[int], id_field: str = ""
) -> list[Table]:
    """The text is the abstract; only where no work has one is it the title."""
    if not works:
        raise InputError("The file holds no references that can be read.")
    found = dict.fromkeys(name for work in works for name, value in work.items() if value)
    names = list(dict.fromkeys([*(name for name in _FIRST_COLUMNS if name in found), *found]))
    if not {"abstract", "title"} & found.keys():
        raise InputError("The references have neither abstracts nor titles.")
    if "abstract" not in found:
        source.note("The references have no abstracts, so their titles are the text.")
    check_table(len(works), len(names))
    roles = Roles(
        text=("abstract" if "abstract" in found else "title",),
        id=id_field if id_field in found else "",
        date="date" if "date" in found else "",
        speaker="",
    )
    rows = [[work.get(name, "") for name in names] for work in works]
    return [Table(names, rows, numbers, "record", roles=roles)]


def publication_date(fields: Iterable[str]) -> str:
    """The first year in the fields, with a month and day from any that does not contradict it.

    They hold such things as "2016/09//", "2019 Dec-2020 Jan", "JUN 8" and "Spring".
    """
    given = [field[:60] for field in fields if field]
    year = next((found[0] for field in given if (found := _YEAR.search(field))), "")
    for field in given:
        if not year or ((own := _YEAR.search(field)) and own[0] != year):
            continue
        if figures := _IN_FIGURES.match(field):
            return "-".join(filter(None, figures.groups()))
        if words := _IN_WORDS.search(field):
            return f"{words[1] or words[3] or ''} {words[2]} {year}".strip()
    return year
