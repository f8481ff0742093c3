"""A stretch of the original text, cut into tokens for the browser to lay out."""

from typing import Any

import numpy as np

from rtm._core.wording import shortened
from rtm.corpus import Corpus

_LONGEST_MARK = 12


def excerpt(corpus: Corpus, first: int, stop: int) -> dict[str, Any]:
    """Each token's wording and word id, and the punctuation before and after it."""
    documents = corpus.document_of(np.arange(first, stop)).tolist()
    texts, before, after = [], [], []
    for token, document in enumerate(documents, first):
        text = corpus.documents[document].text
        own_first, own_stop = corpus.document_starts[document : document + 2].tolist()
        start, end = int(corpus.token_start[token]), int(corpus.token_end[token])
        texts.append(text[start:end])
        if token == own_first:
            before.append(_mark(text[:start]))
        else:
            before.append(_mark(_divide(text[corpus.token_end[token - 1] : start])[1]))
        if token + 1 == own_stop:
            after.append(_mark(text[end:]))
        else:
            after.append(_mark(_divide(text[end : corpus.token_start[token + 1]])[0]))
    return {
        "texts": texts,
        "before": before,
        "after": after,
        "words": corpus.token_word[first:stop].tolist(),
    }


def _divide(between: str) -> tuple[str, str]:
    """What follows the last space, such as an opening quotation mark, goes with the next token."""
    pieces = (between + ".").rsplit(None, 1)
    if len(pieces) == 2:
        return pieces[0], pieces[1][:-1]
    return ("", between) if between[:1].isspace() else (between, "")


def _mark(text: str) -> str:
    return shortened(" ".join(text.split()), _LONGEST_MARK)
