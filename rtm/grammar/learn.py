"""Re-Pair: replace the most frequent adjacent pair with a new symbol, again and again.

- A count is of non-overlapping occurrences, taken left to right: `a a a` holds `a a` once.
- Of tied pairs the oldest wins: the one that entered the text at the earliest step, and of those
  that entered together, the one that then stood furthest left. Documents are read in the
  alphabetical order of their texts.
- No pair crosses one of the corpus's barriers.
"""

import math

from pydantic import Field

from rtm.corpus import Corpus, require_corpus
from rtm.grammar.merger import Merger
from rtm.grammar.model import Grammar
from rtm.progress import Progress, silent
from rtm.settings import EXPERT, Settings
from rtm.storable import storable


@storable
class GrammarSettings(Settings):
    """When Re-Pair stops."""

    min_count: int | None = Field(
        None,
        ge=2,
        le=10**9,
        title="Fewest repeats",
        description="A pair becomes a rule only if it occurs this often. Left empty, it follows "
        "the size of the text: 2 for a few pages, 10 for a million words.",
    )
    max_rules: int | None = Field(
        None,
        ge=0,
        le=10**9,
        title="Most rules",
        description="Stop after this many rules, even if pairs still repeat.",
        json_schema_extra=EXPERT,
    )


def default_min_count(n_words: int) -> int:
    """2 for short texts, and 10 at a million words, which gives the paper's grammar of Brown."""
    return max(2, round(math.sqrt(n_words) / 100))


def repair(
    corpus: Corpus,
    min_count: int | None = None,
    max_rules: int | None = None,
    progress: Progress = silent,
) -> Grammar:
    """Build rules while some pair occurs `min_count` times. See `GrammarSettings`."""
    settings = GrammarSettings(min_count=min_count, max_rules=max_rules)
    require_corpus(corpus, "Re-Pair")
    threshold = settings.min_count or default_min_count(len(corpus.kept.words))
    merger = Merger(corpus, threshold)
    merger.advance(settings.max_rules, progress)
    return Grammar(corpus, merger.rules(), merger.counts(), merger.joins(), threshold)
