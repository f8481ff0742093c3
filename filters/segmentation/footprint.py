"""How much memory segmenting takes."""

import numpy as np

from filters.segmentation.curves import PIECE
from filters.segmentation.places import has_words
from filters.segmentation.settings import SegmentSettings
from rtm._core import threads
from rtm.corpus import Break, Corpus

# In bytes. The tests hold the sum above the measured peak.
_PER_TOKEN, _PER_PLACE = 32, 100
_LONGEST_MEAN_SENTENCE = 60
_PER_PIECE = 12_000 * PIECE
_PER_VECTOR = 5000
_PER_EXACT_WORD, _EXACT_BLOCKS = 160, 150_000_000


def memory_needed(
    corpus: Corpus, settings: SegmentSettings | None = None, has_context: bool = False
) -> int:
    """An estimate of the peak that `segment_corpus` adds to the corpus itself, in bytes."""
    settings = settings or SegmentSettings()
    sentences = np.count_nonzero(corpus.token_break >= Break.SENTENCE)
    # A long run of symbols with no punctuation may change at any of them.
    is_unbroken = corpus.n_tokens > _LONGEST_MEAN_SENTENCE * sentences
    is_everywhere = is_unbroken or not has_words(corpus) or (has_context and settings.any_word)
    places = corpus.n_tokens if is_everywhere else sentences
    needed = _PER_TOKEN * corpus.n_tokens + _PER_PLACE * places
    at_once = np.sort(np.diff(corpus.document_starts))[-threads.count() :]
    if has_context:
        return int(needed + (_PER_EXACT_WORD * at_once + _EXACT_BLOCKS).sum())
    vectors = _PER_VECTOR * sentences if settings.meaning else 0
    return int(needed + vectors + _PER_PIECE * len(at_once))
