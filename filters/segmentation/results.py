"""What segmenting returns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from filters.segmentation import explain
from filters.segmentation.chances import Reason
from rtm._core import integrity
from rtm._core.arrays import Bools, Floats, Ints
from rtm.corpus import Corpus
from rtm.meaning import EncoderId
from rtm.storable import storable


@storable
@dataclass(eq=False, repr=False)
class Segmentation:
    """One document's segments. A *place* is where one may start: as a rule, at a sentence."""

    corpus: Corpus
    document: int
    places: Ints
    """The corpus token at each place."""
    probability: Floats
    """p(change at each place | all words). The first is 0."""
    boundaries: Ints
    """The first place of each later segment."""
    filtered: Floats | None = None
    """p(change at each place | the words up to its first), from a trained context."""
    reasons: Ints | None = None
    """The `Reason` bits that speak for a change at each place, from the default method."""
    encoder: EncoderId | None = None
    """The model that read the sentences' meaning."""

    def __repr__(self) -> str:
        return f"<Segmentation: {len(self.boundaries) + 1:,} segments, {len(self.places):,} places>"

    def is_consistent(self) -> bool:
        tokens = self.corpus.tokens_of(self.document)
        return _has_places(self, tokens) and _rises(self.boundaries, slice(1, len(self.places)))

    @property
    def edges(self) -> Ints:
        """Segment i is the corpus tokens `edges[i]:edges[i + 1]`."""
        tokens = self.corpus.tokens_of(self.document)
        return np.concatenate(([tokens.start], self.places[self.boundaries], [tokens.stop]))

    def keywords(self, n: int = 3) -> list[list[str]]:
        """A label for each segment."""
        return explain.keywords(self.corpus, self.edges, n)

    def reasons_at(self, token: int) -> list[Reason]:
        """What the default method found to speak for a change just before this corpus token."""
        return [] if self.reasons is None else reasons_at(self.places, self.reasons, token)

    def evidence(
        self, boundary: int, n: int = 8
    ) -> tuple[list[explain.WordEvidence], list[explain.WordEvidence]]:
        """The words that end at `boundaries[boundary]`, and those that begin there."""
        index = range(len(self.boundaries))[boundary]
        first, cut, stop = self.edges[index : index + 3].tolist()
        return explain.evidence(self.corpus, first, cut, stop, n)


@storable
@dataclass(eq=False, repr=False)
class Segmentations:
    """Every document's `Segmentation`, end to end. Index it by document."""

    corpus: Corpus
    places: Ints
    probability: Floats
    is_boundary: Bools
    filtered: Floats | None = None
    reasons: Ints | None = None
    encoder: EncoderId | None = None

    def is_consistent(self) -> bool:
        has_flags = integrity.are_flags(self.is_boundary, len(self.places))
        return has_flags and _has_places(self, slice(0, self.corpus.n_tokens))

    def __len__(self) -> int:
        return len(self.corpus)

    def __iter__(self) -> Iterator[Segmentation]:
        return (self[document] for document in range(len(self)))

    def __getitem__(self, document: int) -> Segmentation:
        document = range(len(self))[document]
        part = slice(*np.searchsorted(self.places, self.corpus.document_starts[document:][:2]))
        return Segmentation(
            self.corpus,
            document,
            self.places[part],
            self.probability[part],
            np.flatnonzero(self.is_boundary[part]),
            None if self.filtered is None else self.filtered[part],
            None if self.reasons is None else self.reasons[part],
            self.encoder,
        )


def reasons_at(places: Ints, bits: Ints, token: int) -> list[Reason]:
    """Of places that share a token, the last is the one with words."""
    index = int(np.searchsorted(places, token, "right")) - 1
    is_place = index >= 0 and places[index] == token
    return [reason for reason in Reason if is_place and reason & int(bits[index])]


def _has_places(result: Segmentation | Segmentations, tokens: slice) -> bool:
    curves = [result.probability] + ([] if result.filtered is None else [result.filtered])
    reasons, size = result.reasons, result.places.shape
    if reasons is not None and not integrity.are_indices(reasons, size, 2 * max(Reason)):
        return False
    # A sentence with no words shares the next one's place, or lies at the very end.
    return _rises(result.places, slice(tokens.start, tokens.stop + 1)) and all(
        integrity.are_amounts(curve, result.places.shape) for curve in curves
    )


def _rises(indices: Ints, within: slice) -> bool:
    is_inside = integrity.are_indices(indices, (len(indices),), within.stop, within.start)
    return is_inside and bool((np.diff(indices) >= 0).all())
