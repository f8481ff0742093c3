"""Topics' keywords as people write them: a topic a line, as in "Health: doctor, clinic"."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from rtm.errors import InputError

Keywords = tuple[tuple[str, tuple[str, ...]], ...]

_COLON = re.compile("[:：]")
_HEADINGS = {"topic", "topics", "name", "theme", "label", "category", "code"}


def parsed(text: str) -> Keywords:
    """A line with no name is named after its first keyword. Lines of one name add up."""
    return _joined(_line(line) for line in text.splitlines() if line.strip() and line[:2] != "# ")


def written(keywords: Keywords) -> str:
    return "\n".join(f"{name}: {', '.join(words)}" for name, words in keywords)


def read(name: str, data: bytes) -> Keywords:
    """A text file of such lines, or a CSV or TSV file whose rows start with the topic's name."""
    from rtm.reading.decoding import decode

    kind = PurePath(name).suffix.lower()
    try:
        if kind not in ("", ".txt", ".md", ".csv", ".tsv"):
            raise InputError("Keywords are read from a text, CSV or TSV file.")
        text = decode(data)[0]
        found = _joined(_rows(text)) if kind in (".csv", ".tsv") else parsed(text)
        if not found:
            raise InputError("It holds no keywords.")
    except (InputError, csv.Error) as error:
        raise InputError(f"{name}: {error}") from None
    return found


def _line(line: str) -> tuple[str, Sequence[str]]:
    from rtm.reading import read_word_list

    *name, listed = _COLON.split(line, maxsplit=1)
    words = read_word_list(listed)
    return "".join(name).strip() or "".join(words[:1]), words


def _rows(text: str) -> Iterator[tuple[str, Sequence[str]]]:
    from rtm.reading import read_word_list

    first = re.search("[\t;,]", text)
    table = csv.reader(io.StringIO(text, newline=None), delimiter=first[0] if first else ",")
    rows = [row for row in table if "".join(row).strip()]
    if rows and rows[0][0].strip().lower() in _HEADINGS:
        del rows[0]
    for name, *cells in rows:
        if _COLON.search(name):
            yield _line(",".join([name, *cells]))
        else:
            yield name.strip(), read_word_list(",".join(cells))


def _joined(topics: Iterable[tuple[str, Sequence[str]]]) -> Keywords:
    joined: dict[str, tuple[str, ...]] = {}
    for name, words in topics:
        if not words:
            which = f"The topic “{name}”" if name else "A line"
            raise InputError(f"{which} has no keywords. Write them as in “Health: doctor, clinic”.")
        if not name:
            raise InputError(f"The keyword “{words[0]}” has no topic's name before it.")
        joined[name] = tuple(dict.fromkeys([*joined.get(name, ()), *words]))
    return tuple(joined.items())
