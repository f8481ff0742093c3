"""Completing the records that the upgrade made of format 1's edits, once their text is at hand.

Format 1 named a text by its digest alone, quoted nothing, and kept no suggestions. It laid its
marks over the current ones, and a mark stood for every suggestion at the same sentence start.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from filters.segmentation import Segmentation, SegmentSettings, resize
from filters.segmentation.places import find_places
from filters.texttiling import nearest
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations.anchors import Anchor, finder_of, tokens_at
from rtm_explorer.annotations.boundaries import Boundary, Cutting, Scope
from rtm_explorer.annotations.store import Annotations


def complete(
    annotations: Annotations,
    scope: Scope,
    marks: dict[str, Boundary],
    counts: dict[str, Cutting],
    corpus: Corpus,
    suggest: Callable[[int], Segmentation],
    method: str,
) -> None:
    """Give each document with a marked text its own records, for the segments that it showed."""
    anchors = [mark.anchor for mark in marks.values()] + [old.anchor for old in counts.values()]
    for digest in {anchor.digest for anchor in anchors}:
        own = {id: mark for id, mark in marks.items() if mark.anchor.digest == digest}
        asked = {id: old.count for id, old in counts.items() if old.anchor.digest == digest}
        count = next(iter(asked.values()), None)
        if not (documents := finder_of(corpus).with_digest(digest)):
            continue
        for found in map(suggest, documents):
            sized = resize(found, SegmentSettings(n_segments=count)) if count else found
            _write(annotations, scope, sized, list(own.values()), count, method)
        for id in own:
            annotations.remove(Boundary, id)
        for id in asked:
            annotations.remove(Cutting, id)


def _write(
    annotations: Annotations,
    scope: Scope,
    found: Segmentation,
    marks: list[Boundary],
    count: int | None,
    method: str,
) -> None:
    corpus, document, (first, *suggested, stop) = found.corpus, found.document, found.edges.tolist()
    places = find_places(corpus, first, stop)

    def anchor(token: int) -> Anchor:
        return finder_of(corpus).anchor(document, cut_before(corpus, document, token))

    def sentence(token: int) -> int:
        return int(nearest(places, np.array(token)))

    by_token: defaultdict[int, list[Boundary]] = defaultdict(list)
    tokens = tokens_at(corpus, document, [mark.anchor.offset for mark in marks]).clip(max=stop - 1)
    for token, mark in zip(tokens.tolist(), marks, strict=True):
        by_token[token].append(mark)
    judged = {sentence(token) for token in by_token if token > first}
    unclaimed = {sentence(token): token for token in suggested}
    id = f"{scope}/{anchor(first).document_key}"
    for token, merged in by_token.items():
        origin = unclaimed.pop(sentence(token), None) if token > first else None
        annotations.change(
            Boundary,
            f"{id}-{token}",
            anchor=anchor(token),
            origin=origin and anchor(origin),
            is_removed=all(mark.is_removed for mark in merged),
            label=" / ".join(mark.label for mark in merged if mark.label),
            note=" / ".join(mark.note for mark in merged if mark.note),
        )
    kept = [anchor(token) for token in suggested if sentence(token) not in judged]
    fixed = {"method": method, "suggestions": kept} if marks else {}
    annotations.change(Cutting, id, anchor=anchor(first), count=count, **fixed)
