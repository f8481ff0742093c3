"""A stretch of the original text, cut into tokens for the browser to lay out."""

from typing import Any

import numpy as np

from rtm._core.wording import shortened
from rtm.corpus import Corpus
from rtm.explore.marking import Stretch

_LONGEST_MARK = 12


def excerpt(corpus: Corpus, first: int, stop: int) -> dict[str, Any]:
    """Each token's wording and word id, and the punctuation before and after it."""
    edges = corpus.document_starts.clip(first, stop)
    stretches = [
        Stretch(corpus, document, int(edges[document]), int(edges[document + 1]))
        for document in np.flatnonzero(np.diff(edges)).tolist()
    ]
    return {
        "texts": [word for stretch in stretches for word in stretch.words],
        "before": [_mark(text) for stretch in stretches for text in stretch.openings],
        "after": [_mark(text) for stretch in stretches for text in stretch.closings],
        "words": corpus.token_word[first:stop].tolist(),
    }


def _mark(text: str) -> str:
    return shortened(" ".join(text.split()), _LONGEST_MARK)
