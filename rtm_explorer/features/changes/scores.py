"""Boundaries, scored against the true joins, the user's own or a class's guess."""

from typing import Any

import numpy as np

from filters import metrics
from filters.segmentation import Segmentation
from filters.segmentation.places import find_places, has_words
from filters.texttiling import nearest
from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm_explorer.features.changes import methods
from rtm_explorer.pipeline.analysis import Analysis


class Scorer:
    """Boundaries are tokens, and are scored at the nearest sentence starts."""

    def __init__(self, corpus: Corpus, document: int) -> None:
        tokens = corpus.tokens_of(document)
        self._places = find_places(corpus, tokens.start, tokens.stop)
        self._tolerance, self.tolerance_in_words = (
            (1, "one sentence") if has_words(corpus) else (2, "two symbols")
        )

    def scored(self, truth: Ints, cuts: Ints) -> dict[str, float]:
        true, ours = self._indices(truth), self._indices(cuts)
        scores = metrics.score(true, ours, len(self._places), self._tolerance)
        return {"segments": len(cuts) + 1, **scores._asdict()}

    def reaches(self, cuts: Ints) -> Ints:
        """(boundaries, 2): the first and the last token at which a guess would hit each."""
        ends = np.unique(self._indices(cuts))[:, None] + [-self._tolerance, self._tolerance]
        return self._places[ends.clip(0, len(self._places) - 1)]

    def _indices(self, cuts: Ints) -> Ints:
        indices = np.searchsorted(self._places, nearest(self._places, cuts))
        return indices[indices > 0]


def score_table(
    analysis: Analysis,
    corpus: Corpus,
    document: int,
    truth: Ints,
    count: int | None,
    guess: Ints | None = None,
) -> dict[str, Any]:
    """Any guess, no boundaries, and each method's before any edit. Those not run come last."""
    scorer = Scorer(corpus, document)
    rows: list[dict[str, Any]] = []
    if guess is not None and len(guess):
        rows.append({"title": "Your guess", "isGuess": True, **scorer.scored(truth, guess)})
    rows.append({"title": "No boundaries at all", **scorer.scored(truth, truth[:0])})
    for name in methods.offered(analysis, corpus):
        found = methods.find(analysis, corpus, document, name)
        if count and isinstance(found, Segmentation):
            found = methods.resized(found, 0, count)
        scores = scorer.scored(truth, found.edges[1:-1]) if found else {}
        rows.append({"name": name, "title": methods.title_of(name), **scores})
    return {
        "truth": (truth - corpus.tokens_of(document).start).tolist(),
        "rows": sorted(rows, key=lambda row: "segments" not in row),
        "tolerance": scorer.tolerance_in_words,
    }
