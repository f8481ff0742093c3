"""Workbooks that openpyxl cannot read: .xls, .xlsb, .ods and strict .xlsx."""

import zipfile
from collections import defaultdict

from lxml import etree

from rtm.errors import InputError
from rtm.reading.archives import ZIP_START, open_office
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular import delimited
from rtm.reading.formats.tabular.isolation import read_apart
from rtm.reading.formats.tabular.sheets import Sheet, sheet_tables

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_COMMENT = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}annotation"


def read(source: SourceFile) -> list[Table]:
    if source.data.startswith(ZIP_START):
        archive = open_office(source.data, source.allowance)
        if archive.testzip():
            raise InputError("The workbook is damaged.")
        is_ods = "content.xml" in archive.namelist()
        if is_ods and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise InputError("The workbook has a password; save a copy without one.")
        return read_sheets(source, _ods_merges(source, archive) if is_ods else None)
    if source.data.startswith(_OLD_OFFICE):
        return read_sheets(source)
    # Many sites offer text as .xls, since Excel opens it all the same.
    if source.text().lstrip().startswith("<"):
        raise InputError(
            "It is a web page that Excel can open. Open it there and save it as .xlsx."
        )
    return delimited.read(source)


def read_sheets(
    source: SourceFile, merges: dict[str, list[tuple[int, int, int]]] | None = None
) -> list[Table]:
    sheets = [Sheet(*each) for each in read_apart(source, "workbook")]
    if merges:
        sheets = [sheet._replace(merges=merges.get(sheet.title, [])) for sheet in sheets]
    return [table for each in sheets for table in sheet_tables(source, each, len(sheets) == 1)]


def _ods_merges(
    source: SourceFile, archive: zipfile.ZipFile
) -> dict[str, list[tuple[int, int, int]]]:
    """By sheet. Also reports the comments: calamine passes over both."""
    merges: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    comments: list[str] = []
    n_rows: dict[str, int] = defaultdict(int)
    xml = archive.open("content.xml")
    for _, row in etree.iterparse(xml, tag=f"{_TABLE}table-row", resolve_entities=False):
        title = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name", "")
        number, column = n_rows[title] + 1, 0
        for cell in row:
            if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                merges[title].append((column, number, number + height - 1))
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        comments += [" ".join(each.itertext()) for each in row.iter(_COMMENT)]
        n_rows[title] += int(row.get(f"{_TABLE}number-rows-repeated", 1))
        row.clear()
    source.leave_out_text("Not in a cell.", "comments", comments)
    return merges
