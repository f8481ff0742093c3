"""Japanese and Chinese: take out the line ends and spaces that would cut words in two."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rtm.reading.content import SourceFile, Text

_LETTER = "[\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff]"
UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f]"
"""A letter or a punctuation mark of these scripts."""

_ANY_LETTER = re.compile(_LETTER)
_SPACED_PAIR = re.compile(f"(?<={_LETTER})[ \u3000](?={_LETTER})")
_CLOSE_PAIR = re.compile(f"{_LETTER}(?={_LETTER})")
_SPACE = re.compile(f"(?<={UNSPACED})[ \u3000](?={UNSPACED})")
# A line that starts with a speaker's label or a bullet is not the rest of the line before.
_GOES_ON = re.compile(rf"(?!\w{{1,8}}[:：]|・){_LETTER}")
_SENTENCE_END = re.compile("[。．！？]")
_NARROWEST = 10
_SAMPLE = 50_000


def apply(source: SourceFile, content: Text) -> Text:
    text = content.text
    if text.isascii() or not _ANY_LETTER.search(text[:: len(text) // 1000 | 1]):
        return content
    if _is_letter_spaced(text):
        spaces = [space.span() for space in _SPACE.finditer(text)]
        source.note(f"Spaces between single characters were taken out: {len(spaces):,}.")
        content = content.without(spaces)
    if source.settings.split != "line" and (wraps := list(_wraps(content.text))):
        content = content.without(wraps)
    return content


def is_cut_between(line: str, following: str) -> bool:
    """Whether a word may go on from one line into the next."""
    return bool(_ANY_LETTER.match(line[-1:]) and _GOES_ON.match(following))


def _is_letter_spaced(text: str) -> bool:
    """In text that a tool has split into words, many characters still touch."""
    middle = max(len(text) - _SAMPLE, 0) // 2
    sample = text[middle : middle + _SAMPLE]
    spaced = len(_SPACED_PAIR.findall(sample))
    return spaced >= 8 and spaced > 10 * len(_CLOSE_PAIR.findall(sample))


def _wraps(text: str) -> Iterator[tuple[int, int]]:
    """The line ends inside words, if the text is wrapped: its lines stop at one width."""
    lines = text.split("\n")
    cut = {
        at: _width(line)
        for at, (line, following) in enumerate(pairwise(lines))
        if is_cut_between(line.rstrip(" "), following.lstrip(" "))
    }
    widths = Counter(width for width in cut.values() if width >= _NARROWEST)
    if not widths or not _SENTENCE_END.search(text):
        return
    usual = max(widths, key=lambda width: (widths[width], width))
    slack = max(usual / 10, 1)
    full = [at for at, width in cut.items() if abs(width - usual) <= slack]
    n_longer = sum(len(line) > usual and _width(line) > usual + 2 * slack for line in lines)
    if 2 * len(full) <= widths.total() or 4 * n_longer > len(full):
        return
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for at in full:
        indent = len(lines[at + 1]) - len(lines[at + 1].lstrip(" "))
        yield starts[at] + len(lines[at].rstrip(" ")), starts[at + 1] + indent


def _width(line: str) -> int:
    """In full-width characters, of which an ASCII one is half."""
    return len(line) - len(line.encode("ascii", "ignore")) // 2
