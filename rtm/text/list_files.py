"""The lists of a preparation, from files."""

from rtm.reading import read_word_list
from rtm.reading.decoding import decode


def read_list(setting: str, data: bytes) -> tuple[str, ...]:
    """Synonyms come a group a line, so a spreadsheet's rows serve, saved as CSV."""
    if setting != "synonyms":
        return read_word_list(data)
    lines = (line.strip(" \t,;") for line in decode(data)[0].splitlines())
    return tuple(dict.fromkeys(line for line in lines if line and not line.startswith("# ")))
