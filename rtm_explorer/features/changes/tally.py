"""How much the user has corrected, for the methods paragraph."""

from collections import Counter
from typing import NamedTuple

from rtm_explorer.annotations.boundaries import Corrections
from rtm_explorer.features.changes.methods import title_of


class Tally(NamedTuple):
    """A boundary counts once, by how it ended up. The start of a document is none."""

    documents: int
    """Those with any boundary, label or note of the user's."""
    placed: int
    accepted: int
    moved: int
    removed: int
    """Suggestions. What the user placed and deleted again counts nowhere."""
    labelled: int
    """Segments with a label or a note."""
    resized: int
    """Documents that were given their own number of segments."""
    methods: tuple[str, ...]
    """The titles of those whose suggestions corrected documents keep."""


def tally(corrections: Corrections) -> Tally:
    counts: Counter[str] = Counter()
    for corrected in corrections.documents.values():
        counts["documents"] += bool(corrected.own or corrected.removed)
        counts["resized"] += bool(corrected.cutting.count)
        counts["removed"] += sum(bool(old.origin) for _, old in corrected.removed.values())
        for offset, (id, boundary) in corrected.own.items():
            counts["labelled"] += boundary.is_written_on
            if offset and boundary.origin is None:
                counts["placed"] += 1
            elif offset:
                counts["accepted" if corrected.origins.get(id) == offset else "moved"] += 1
    methods = {corrected.cutting.method for corrected in corrections.documents.values()} - {""}
    numbers = {name: counts[name] for name in Tally._fields if name != "methods"}
    return Tally(**numbers, methods=tuple(sorted(map(title_of, methods))))
