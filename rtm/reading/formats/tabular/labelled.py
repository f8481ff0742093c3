"""SPSS and Stata files. A value is read as its label, and a variable also goes by its own."""

from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular.isolation import read_apart


def read(source: SourceFile) -> list[Table]:
    names, labels, rows = read_apart(source, "spss" if source.data.startswith(b"$FL") else "stata")
    return [Table(names, rows, list(range(1, len(rows) + 1)), "case", aliases=tuple(labels))]
