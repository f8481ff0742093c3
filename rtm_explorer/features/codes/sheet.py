"""The codebook as a sheet, with a row for each code."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rtm._core.arrays import distinct
from rtm._core.wording import listed, plural
from rtm.errors import InputError
from rtm.reading import File, ReadSettings, Report, formats
from rtm.reading.content import SourceFile, Table, Text
from rtm.reading.limits import Allowance
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codebook import SEPARATOR, Codebook, checked_name, folded, names_in
from rtm_explorer.annotations.codes import Code
from rtm_explorer.annotations.store import Annotations, Values
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText

MOST_CODES = 5000

_HEADINGS = {
    "code": ("code", "codes", "code name", "name", "tag", "label", "subcode", "node"),
    "parent": ("parent", "parent code", "category", "theme", "group"),
    "colour": ("colour", "color"),
    "definition": ("definition", "description"),
    "memo": ("memo", "note", "notes", "comment"),
}
_COUNTS = ("passages", "documents")
_COLOUR = re.compile("#?([0-9A-Fa-f]{6})")
_DEFUSED = re.compile(r"^'(?=\s*[=+\-@])")


def codebook_table(analysis: Analysis) -> pd.DataFrame:
    """`parent` is a path, such as "Work > Pay". The counts leave out the codes below."""
    text = CodedText.of(analysis)
    book, codings = text.codebook, text.codings
    documents = distinct(codings.document * len(book) + codings.code) % max(len(book), 1)
    return pd.DataFrame(
        {
            "code": book.names,
            "parent": ["" if parent is None else book.paths[parent] for parent in book.parents],
            "colour": book.colours,
            "definition": [code.definition for code in book.codes],
            "memo": [code.memo for code in book.codes],
            "passages": text.counts,
            "documents": np.bincount(documents, minlength=len(book)),
        }
    )


def read(annotations: Annotations, file: File) -> str:
    """Add a sheet's codes, all or none, and say what was done.

    A code that is here already takes what the sheet fills in. None is deleted.
    """
    try:
        rows = list(_rows(file))
        if not 0 < len(rows) <= MOST_CODES:
            raise InputError(
                f"It has {plural(len(rows), 'code')}, and may have 1 to {MOST_CODES:,}."
            )
        with codes.step(annotations, f"import {file.name}"):
            return _add(annotations, rows)
    except InputError as error:
        raise InputError(f"{file.name}: {error} Nothing was imported.") from None


def _add(annotations: Annotations, rows: list[dict[str, str]]) -> str:
    book = Codebook.of(annotations)
    ids = {_key(names_in(path)): id for path, id in zip(book.paths, book.ids, strict=True)}
    last = max((code.order for code in book.codes), default=0)
    changes: dict[str, Values] = {}
    colours = book.unused_colours()
    for row, path in zip(rows, _paths(rows, book), strict=True):
        for depth, name in enumerate(path, 1):
            if _key(path[:depth]) not in ids:
                id = ids[_key(path[:depth])] = codes.new_id()
                changes[id] = {
                    "name": checked_name(name),
                    "parent": ids.get(_key(path[: depth - 1]), ""),
                    "order": last + len(changes) + 1,
                    "colour": next(colours),
                }
        given = {name: row[name] for name in ("colour", "definition", "memo") if row.get(name)}
        changes.setdefault(ids[_key(path)], {}).update(given)
    annotations.change_each(Code, changes)
    known = [id for id in changes if id in book.number]
    changed = [id for id in known if annotations.get(Code, id) != book.codes[book.number[id]]]
    added = plural(len(changes) - len(known), "code")
    there = f" Already here: {len(known):,}, of which {len(changed):,} changed."
    return f"Added {added}.{there if known else ''}"


def _paths(rows: list[dict[str, str]], book: Codebook) -> Iterator[list[str]]:
    """A parent may be given by its name alone, if it is not at the top and no other has it."""
    given = [names_in(row.get("parent", "")) + names_in(row["code"]) for row in rows]
    by_name: dict[str, dict[tuple[str, ...], list[str]]] = {}
    for path in [*given, *map(names_in, book.paths)]:
        by_name.setdefault(folded(path[-1]), {})[_key(path)] = path
    for row, path in zip(rows, given, strict=True):
        while row.get("parent") and len(same := by_name.get(folded(path[0]), {})) == 1:
            [above] = same.values()
            if len(above) == 1 or set(_key(above[:-1])) & set(_key(path)):
                break
            path = above[:-1] + path
        yield path


def _key(path: list[str]) -> tuple[str, ...]:
    return tuple(map(folded, path))


def _rows(file: File) -> Iterator[dict[str, str]]:
    """Columns of other names, such as examples, go into the memo under their headings."""
    names, lines = _cells(file)
    columns: dict[str, int] = {}
    for role, headings in _HEADINGS.items():
        found = [column for h in headings for column, name in enumerate(names) if folded(name) == h]
        columns |= {role: found[0]} if found else {}
    if "code" not in columns and "parent" in columns:
        columns["code"] = columns.pop("parent")
    if "code" not in columns:
        has = listed([f"“{name}”" for name in names[:6]])
        raise InputError(f"Its first row needs a heading “code”, and has {has}.")
    others = [c for c, n in enumerate(names) if c not in columns.values() and n not in _COUNTS]
    for line in lines:
        row = {role: _DEFUSED.sub("", line[column].strip()) for role, column in columns.items()}
        if not any(cell.strip() for cell in line):
            continue
        if not names_in(row["code"]):
            row["code"] = row.pop("parent", "")
        if not names_in(row["code"]):
            raise InputError(f"The row “{SEPARATOR.join(filter(None, line))[:60]}” names no code.")
        notes = [f"{names[column]}: {line[column]}" for column in others if line[column].strip()]
        if colour := _COLOUR.fullmatch(row.get("colour", "")):
            row["colour"] = f"#{colour[1]}"
        elif worded := row.pop("colour", ""):
            notes.append(f"{names[columns['colour']]}: {worded}")
        yield row | {"memo": "\n".join(filter(None, [row.get("memo"), *notes]))}


def _cells(file: File) -> tuple[list[str], list[list[str]]]:
    """The headings and the rows. A text file has a code on each line."""
    settings = ReadSettings(header=True)
    source = SourceFile(file.name, file.data, settings, Report(), Allowance.full())
    content = formats.read_format(source)
    if isinstance(content, Text):
        return ["code"], [[line] for line in content.text.splitlines()]
    tables = [each for each in content if isinstance(each, Table)]
    if not tables:
        raise InputError("It holds no table.")
    headed = (t for t in tables if set(map(folded, t.names)) & set(_HEADINGS["code"]))
    table = next(headed, tables[0])
    return table.names, [row[: len(table.names)] for row in table.rows]
