"""MALLET's lines with spaces between their parts: a name, a label, and then the text."""

import re

from rtm.reading.content import Roles, SourceFile, Table
from rtm.reading.limits import check_before_parsing, check_rows

_LINE = re.compile(r"([^\W\d][^\s\d]*\d\S*)(?<![:.,)]) (\S+) (.*)")


def read(source: SourceFile) -> list[Table] | None:
    """Only if every name is new and the labels are years or few: "Q1 What …" is no such line."""
    text = source.text()
    check_before_parsing(text, "")
    rows, numbers = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _LINE.fullmatch(line):
            rows.append(list(found.groups()))
            numbers.append(number)
            check_rows(len(rows))
        elif line.strip():
            return None
    labels = {label for _, label, _ in rows}
    are_labels = 3 * len(labels) <= len(rows) or all(map(str.isdigit, labels))
    if len(rows) < 3 or len({row[0] for row in rows}) < len(rows) or not are_labels:
        return None
    return [Table(["name", "label", "text"], rows, numbers, "line", roles=Roles(("text",), "name"))]
