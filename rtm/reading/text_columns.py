"""Which columns of a table hold its text, judged by how much their cells read as writing."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from rtm.reading import columns
from rtm.reading.content import Table
from rtm.reading.headers import is_figure

_OPENING = 200
"""How many characters of a cell are looked at."""
_MOST_CELLS = 60
_MOST_OPTIONS = 12
"""A closed question offers no more."""
_CAPITAL_FLOW = 0.35
"""What a word counts for that begins with a capital, or begins the cell."""
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{1,2}")
_CODE = re.compile(r"[\d_@/\\=<>{}]")
_LIST_MARK = re.compile(r"[,;|]")
_NOT_WRITING = columns.ID | columns.DATE | columns.YEAR | columns.SPEAKER | {"author"}


class Writing(NamedTuple):
    amount: float
    n_words: float
    """In a filled cell, on average."""
    is_free: bool
    """Phrases in people's own words, not labels or a choice among options."""


class TextGuess(NamedTuple):
    chosen: list[int]
    rivals: list[int]
    """Columns that would do nearly as well."""


def guess_text(table: Table, sample: list[list[str]]) -> TextGuess:
    """The column with most writing. If that answers a survey's question, all that do."""
    named = [at for at, name in enumerate(table.names) if columns.is_text_name(name)]
    if len(table.names) == 1 or (len(named) == 1 and _has_phrases(sample[named[0]])):
        return TextGuess(named or [0], [])
    weights = list(map(_weight, table.names))
    found = [
        measure(cells if weight else []) for weight, cells in zip(weights, sample, strict=True)
    ]
    scores = [weight * each.amount for weight, each in zip(weights, found, strict=True)]
    best = max(range(len(scores)), key=scores.__getitem__)
    if named:
        # Under "text" may stand a work's short title, or the name of its file.
        own = max(named, key=scores.__getitem__)
        if not (found[best].is_free and found[best].n_words > 8 * found[own].n_words > 0):
            return TextGuess([own], [])
    is_constant = len(sample[best]) > 3 and len(set(sample[best])) == 1
    if not scores[best] or is_constant:
        return TextGuess([], [])
    free = [at for at, each in enumerate(found) if each.is_free or at == best]
    answers = [at for at in free if columns.is_question(columns.wording(table, at))]
    if best in answers:
        return TextGuess([at for at in answers if scores[at] >= scores[best] / 10], [])
    return TextGuess([best], [at for at in free if at != best and scores[at] >= 0.6 * scores[best]])


def suggests_text(name: str) -> bool:
    return _weight(name) > 1 or columns.is_question(name)


def measure(cells: list[str]) -> Writing:
    """What a column repeats counts once, so the options of a closed question add up to little."""
    filled = [cell for cell in cells if cell]
    looked_at = filled[:: len(filled) // _MOST_CELLS + 1]
    seen: set[str] = set()
    amount, n_words, flow, n_new = 0.0, 0.0, 0.0, 0
    for cell in looked_at:
        opening = cell[:_OPENING]
        count, share = _words_and_flow(opening)
        count *= len(cell) / len(opening)
        items = {item.strip() for item in _LIST_MARK.split(opening)}
        novelty = len(items - seen) / len(items)
        seen |= items
        # The root, since a list of references is often ten times as long as the abstract.
        amount += novelty * math.sqrt(count) * share**2
        n_words, flow, n_new = n_words + count, flow + share, n_new + (novelty > 0)
    if not amount:
        return Writing(0, 0, False)
    size = len(looked_at)
    is_varied = n_new > _MOST_OPTIONS or n_new >= 0.8 * size
    is_free = is_varied and n_words >= 3 * size and flow >= 0.4 * size
    return Writing(amount * len(filled) / size, n_words / size, is_free)


def _words_and_flow(text: str) -> tuple[float, float]:
    """The number of words, and the share that run on from the one before, as in a sentence.

    Those in a list of names, keywords or references have a figure or a mark between, or a capital.
    """
    if is_figure(text):
        return 0, 0
    text = text.lower() if text.isupper() else text
    tokens = (text if text.isascii() else _UNSPACED.sub(" x ", text)).split()
    lettered = [token for token in tokens if token.isalpha() or any(map(str.isalpha, token))]
    n_codes = sum(not token.isalpha() and bool(_CODE.search(token)) for token in lettered)
    running = sum(
        _CAPITAL_FLOW if after[0].isupper() else 1
        for before, after in pairwise(tokens)
        if before[-1] not in ",;:.)" and after[0].isalpha()
    )
    # A lone code is an id or an address. A string of them may be a text of symbols.
    n_words = len(lettered) - n_codes * (0.9 if tokens[2:] else 1)
    return n_words, (running + _CAPITAL_FLOW) / len(tokens)


def _has_phrases(cells: list[str]) -> bool:
    return 2 * sum(cell.count(" ", 0, _OPENING) > 3 for cell in cells) > len(cells)


def _weight(name: str) -> float:
    """A heading only tips the balance: "Response ID" and "Funding Text" hold no text."""
    if columns.plain(name.rpartition(".")[2]) in columns.TEXT | columns.LIKELY_TEXT:
        return 3
    if columns.plain(name) in _NOT_WRITING:
        return 0
    is_hinted = (columns.TEXT | columns.LIKELY_TEXT).intersection(columns.parts(name))
    return 1.5 if is_hinted and not columns.is_question(name) else 1
