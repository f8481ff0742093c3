"""Tokens the plain way: ICU over the whole text, one segment at a time."""

from icu4py.breakers import CharacterBreaker, WordBreaker


def spans(text, units):
    """(start, end) of each token. White space always separates, as a line end does in ICU."""
    text = "".join(
        "\n" if c.isspace() else "\ufffd" if "\ud800" <= c <= "\udfff" else c for c in text
    )
    if units == "symbols":
        segments = [part for line in text.split("\n") for part in (line, "\n")]
    else:
        segments = (WordBreaker if units == "words" else CharacterBreaker)(text, "en")
    found, start = [], 0
    for segment in segments:
        if any(map(str.isalnum, segment)) if units == "words" else segment.strip("\n"):
            found.append((start, start + len(segment)))
        start += len(segment)
    return found
