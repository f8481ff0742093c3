"""Every method's boundaries, scored against the true joins or against the user's own."""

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


def score_table(
    analysis: Analysis, corpus: Corpus, document: int, truth: Ints, count: int | None
) -> dict[str, Any]:
    """Boundaries are tokens, and are scored at the nearest sentence starts, before any edit."""
    tokens = corpus.tokens_of(document)
    places = find_places(corpus, tokens.start, tokens.stop)
    tolerance, wording = (1, "one sentence") if has_words(corpus) else (2, "two symbols")

    def scored(cuts: Ints) -> dict[str, float]:
        true, ours = (np.searchsorted(places, nearest(places, each)) for each in (truth, cuts))
        scores = metrics.score(true[true > 0], ours[ours > 0], len(places), tolerance)
        return {"segments": len(cuts) + 1, **scores._asdict()}

    rows: list[dict[str, Any]] = []
    for name in methods.offered(analysis, corpus):
        found = methods.find(analysis, corpus, document, name)
        if count and isinstance(found, Segmentation):
            found = methods.resized(found, 0, count)
        rows.append(
            {
                "name": name,
                "title": methods.title_of(name),
                **(scored(found.edges[1:-1]) if found else {}),
            }
        )
    rows.append({"name": None, "title": "No boundaries at all", **scored(truth[:0])})
    return {"truth": (truth - tokens.start).tolist(), "rows": rows, "tolerance": wording}
