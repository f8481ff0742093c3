"""BibTeX and BibLaTeX."""

import logging
import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

import bibtexparser
from bibtexparser import model
from pylatexenc.latex2text import LatexNodes2Text

from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.records.references import publication_date, works_table
from rtm.reading.limits import check_before_parsing

# What these would print about a broken entry goes into the report.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_NAMES = {"author": "authors", "journaltitle": "journal", "author_keywords": "keywords"}
_LATEX = LatexNodes2Text(math_mode="verbatim")
# Databases do not escape "5% of $3 & more", so only single commands are taken as LaTeX.
_LATEX_MARK = re.compile(
    r"""\\(?:["'`^~=.]|[cvuHkrdb](?=[ {])) ?(?:\{\\?[a-zA-Z]\}|\\[ij]\b ?|[a-zA-Z])"""
    r"|\\[a-zA-Z]++|\\[^a-zA-Z]|[{}]|-{2,3}|``|''|(?<=[\w.])~(?=\w)"
)
_PART = re.compile(r'\\.|[{}"#]')


def read(source: SourceFile) -> list[Table]:
    check_before_parsing(source.text(), ",{")
    strings: dict[str, str] = {}
    works, broken, comments = [], [], []
    # The library's own steps pass over entries with a repeated key or field, as Scopus writes.
    for block in bibtexparser.parse_string(source.text(), parse_stack=[]).blocks:
        whole = getattr(block, "ignore_error_block", None) or block
        if isinstance(whole, model.String):
            strings[whole.key.lower()] = _value(source, whole.value, strings)
        elif isinstance(whole, model.Entry):
            works.append(_work(source, whole, strings))
        elif isinstance(whole, model.ParsingFailedBlock):
            broken.append((block.start_line or 0) + 1)
        else:
            comments.append(block.raw or "")
    source.leave_out("The entry that starts here is damaged.", "line", broken)
    source.leave_out_text("Outside the entries.", "comments", comments)
    return works_table(source, works, list(range(1, len(works) + 1)), "key")


def _work(source: SourceFile, entry: model.Entry, strings: dict[str, str]) -> dict[str, str]:
    values = defaultdict(list, key=[entry.key], type=[entry.entry_type])
    for field in entry.fields:
        name = field.key.lower()
        plain = _LATEX_MARK.sub(lambda mark: _symbol(mark[0]), _value(source, field.value, strings))
        values[_NAMES.get(name, name)].append(unicodedata.normalize("NFC", " ".join(plain.split())))
    work = {name: "; ".join(filter(None, given)) for name, given in values.items()}
    year, month, day = (work.get(name, "") for name in ("year", "month", "day"))
    in_full = f"{year}-{month}-{day}" if month.isdigit() else f"{month} {day}".strip()
    work["date"] = publication_date([work.get("date", ""), year, in_full])
    return work


def _value(source: SourceFile, written: str, strings: dict[str, str]) -> str:
    """Braced or quoted parts, numbers and names of strings, joined by "#"."""
    cuts, depth, quoted = [-1], 0, False
    for mark in _PART.finditer(written) if "#" in written else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            cuts.append(mark.start())
    parts = (written[a + 1 : b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True))
    pieces = [
        part[1:-1] if part.startswith(("{", '"')) else strings.get(part.lower(), part)
        for part in parts
    ]
    # Strings made of strings can double at every line.
    source.allowance.spend(max(sum(map(len, pieces)) - len(written), 0))
    return "".join(pieces)


@lru_cache(1000)
def _symbol(latex: str) -> str:
    """A command that only styles its argument, such as \\emph, comes to nothing."""
    if latex in "{}":
        return ""
    try:
        return _LATEX.latex_to_text(latex)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        return ""  # It wanted arguments, which stay in the text.
