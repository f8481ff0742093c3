"""Where in the untouched text a segment begins, and two texts made into one."""

import unicodedata

from rtm.corpus import Corpus
from rtm.document import Document


def cut_before(corpus: Corpus, text: str, token: int) -> int:
    """The offset of a boundary before a token. An opening quote or bullet goes with the token."""
    previous, start = int(corpus.token_end[token - 1]), int(corpus.token_start[token])
    gap = text[previous:start]
    if "\n" in gap:
        return previous + gap.rindex("\n") + 1
    is_spaced = any(character.isspace() for character in gap)
    while start > previous and (
        not text[start - 1].isspace()
        if is_spaced
        else unicodedata.category(text[start - 1]) in ("Ps", "Pi")
    ):
        start -= 1
    return start


def joined(first: str, second: str) -> Document:
    """The join looks like the texts' other breaks, so that no method can find it by its layout."""
    first, second = first.strip(), second.strip()
    glue = next((end for end in ("\n\n", "\n") if end in first or end in second), " ")
    return Document("joined", first + glue + second, joins=(len(first + glue),))
