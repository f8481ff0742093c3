"""The corpus that every model reads. `rtm.text` builds it, and defines it in `rtm.text.corpus`."""

from rtm.text.breaks import Break
from rtm.text.corpus import REMOVED, Corpus, Stream, require_corpus

__all__ = ["REMOVED", "Break", "Corpus", "Stream", "require_corpus"]
