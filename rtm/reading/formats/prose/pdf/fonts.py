"""Find the fonts whose letters come out as nonsense, and mark single letters that are lost."""

import math
import re
import unicodedata
from collections import Counter, defaultdict

from rtm.reading.formats.prose.pdf.lines import LOST, Font, Line, Page

_NO_LETTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
# Symbol fonts keep their bullets among the private characters.
_BULLET = re.compile("^[\uf000-\uf0ff\x7f](?= |$)")
# Where TeX's two encodings keep their ligatures, which its bitmap fonts leave unnamed.
_TEX_LIGATURES = dict(
    zip(
        "\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f",
        "ff fi ffi ffl ff fi fl ffi ffl".split(),
        strict=True,
    )
)
_TEX_LIGATURE = re.compile(r"[\x0b\x0c\x0e\x0f\x1b-\x1f](?:(?=[a-z]{2})|(?<=[a-z].))")
_SAMPLE = 5_000
# Languages in the Latin alphabet all lean on these letters, and on vowels. A cipher does not.
_COMMON_LETTERS, _VOWELS = "eaionrstl", "aeiouy"


def remove_unreadable(pages: list[Page]) -> dict[int, list[str]]:
    """Returns the lines that were removed, by the number of their page."""
    texts: defaultdict[Font, list[str]] = defaultdict(list)
    for page in pages:
        page.lines = [
            _mended(line) if _NO_LETTER.search(line.text) else line for line in page.lines
        ]
        for line in page.lines:
            texts[line.font].append(line.text)
    unreadable = {font for font, lines in texts.items() if _is_nonsense(lines, font.is_mapped)}
    removed = {}
    for page in pages:
        if lost := [line.text for line in page.lines if line.font in unreadable]:
            removed[page.number] = lost
            page.lines = [line for line in page.lines if line.font not in unreadable]
    return removed


def _mended(line: Line) -> Line:
    def mend(text: str) -> str:
        text = _TEX_LIGATURE.sub(lambda code: _TEX_LIGATURES[code[0]], _BULLET.sub("•", text))
        return _NO_LETTER.sub(LOST, text)

    return line.of_cells(cell._replace(text=mend(cell.text)) for cell in line.cells)


def _is_nonsense(lines: list[str], is_mapped: bool) -> bool:
    sample = " ".join(lines[:: sum(map(len, lines)) // _SAMPLE + 1])
    counts = Counter(unicodedata.normalize("NFD", sample).lower())
    n_spaces = counts.pop(" ", 0)
    total = counts.total()
    if counts[LOST] > total / 3:
        return True
    if not is_mapped and sum(n for each, n in counts.items() if each.isalnum()) < total / 2:
        return True
    latin = {each: n for each, n in counts.items() if "a" <= each <= "z"}
    n_latin = sum(latin.values())
    # Too little to judge by, or figures, or another script.
    if n_latin < 30 or len(latin) < 12 or n_latin < 0.6 * total:
        return False
    common, vowels = (
        sum(counts[each] for each in kind) / n_latin for kind in (_COMMON_LETTERS, _VOWELS)
    )
    chance = 1 / math.sqrt(n_latin)
    if common < 0.48 - chance and vowels < 0.36 - chance / 2:
        return True
    # One strange sign stands where the spaces should.
    strange = [n for each, n in counts.items() if unicodedata.category(each) in ("So", "Sm")]
    return max(strange, default=0) > max(total / 10, 2 * n_spaces)
