"""Sorting segments into subjects.

The boundaries come from as many subjects as recur. Fewer are made by merging those, and more by
parting their segments, so a number that does not suit the collection costs no boundary.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from filters.hidden_markov import learning, search
from filters.hidden_markov.cutting import Cuts
from filters.hidden_markov.learning import Fit, SubjectChain
from filters.hidden_markov.units import Units
from filters.segmentation import Segmentations
from rtm._core import integrity
from rtm._core.arrays import Floats, Ints, distinct
from rtm.storable import storable

NO_SUBJECT = -1


@storable
@dataclass(eq=False, repr=False)
class SubjectSegments:
    """Every segment of a corpus with its subject. A document with no words has none."""

    segmentations: Segmentations
    subjects: Ints
    """Of each segment, from 0. It is -1 in a document that holds none of the subjects."""

    def __repr__(self) -> str:
        return f"<SubjectSegments: {len(self.subjects):,} segments>"

    def is_consistent(self) -> bool:
        return integrity.are_indices(self.subjects, (len(self.edges) - 1,), 2**31, NO_SUBJECT)

    @property
    def edges(self) -> Ints:
        """Segment i is the corpus tokens `edges[i]:edges[i + 1]`."""
        return _edges(self.segmentations)

    @property
    def documents(self) -> Ints:
        return self.segmentations.corpus.document_of(self.edges[:-1])

    def subjects_between(self, edges: Ints) -> Ints:
        """The subject with the most tokens between each two of these rising tokens."""
        return _commonest(self.edges, self.subjects, edges)

    def moves(self, size: int) -> Ints:
        """(size, size): how often each subject is followed by each."""
        return count_moves(self.documents, self.subjects, size)


def count_moves(documents: Ints, subjects: Ints, size: int) -> Ints:
    before, after = subjects[:-1], subjects[1:]
    is_move = (np.diff(documents) == 0) & (before != NO_SUBJECT) & (after != NO_SUBJECT)
    return np.bincount((before * size + after)[is_move], minlength=size**2).reshape(size, size)


def sort_segments(
    units: Units, cuts: Cuts, fit: Fit, size: int | None, rng: np.random.Generator
) -> tuple[SubjectChain, SubjectSegments]:
    """Into `size` subjects, or as many as `fit` uses, numbered by where in documents they come."""
    segments = units.joined(cuts.is_first)
    labels = np.add.reduceat(fit.posterior.subjects, np.flatnonzero(cuts.is_first)).argmax(axis=1)
    labels = np.unique(labels, return_inverse=True)[1]
    size = size or labels.max() + 1
    while labels.max() >= size:
        distances = search.distances(_fit_of(segments, labels, labels.max() + 1))
        # As in Ward's criterion, or one subject would swallow the rest.
        shares = 1 / np.bincount(labels)
        distances = np.maximum(distances, 0) / (shares[:, None] + shares)
        labels = search.pair_off(distances, max((labels.max() + 1 - size) // 4, 1), 0)[labels]
    while labels.max() + 1 < min(size, len(labels)):
        rows = np.flatnonzero(labels == np.bincount(labels).argmax())
        along = search.main_directions(segments.bags[rows], np.arange(len(rows)), 0 * rows, rng)
        n_moved = np.clip((along > 0).sum(), 1, len(rows) - 1)
        labels[rows[np.argsort(-along, kind="stable")[:n_moved]]] = labels.max() + 1
    labels = np.argsort(np.argsort(_positions(segments, labels), kind="stable"))[labels]
    return _fit_of(segments, labels, size).subjects, _labelled(cuts, segments, labels)


def label_segments(units: Units, cuts: Cuts, subjects: SubjectChain) -> SubjectSegments:
    segments = units.joined(cuts.is_first)
    shares = learning.expect(segments, subjects).posterior.subjects
    return _labelled(cuts, segments, shares.argmax(axis=1))


def _fit_of(segments: Units, labels: Ints, size: int) -> Fit:
    """Its posterior keeps these labels."""
    shares = np.eye(size, dtype=np.float32)[labels]
    moves = count_moves(segments.run_of, labels, size).astype(np.float64)
    fit = learning.from_shares(segments, shares, moves)
    return fit._replace(posterior=fit.posterior._replace(subjects=shares))


def _positions(segments: Units, labels: Ints) -> Floats:
    return np.bincount(labels, segments.along) / np.bincount(labels)


def _labelled(cuts: Cuts, segments: Units, labels: Ints) -> SubjectSegments:
    """`segments` are also parted where a long document's runs meet."""
    corpus, order = cuts.segmentations.corpus, np.argsort(segments.tokens)
    edges = _edges(cuts.segmentations)
    subjects = _commonest(np.append(segments.tokens[order], corpus.n_tokens), labels[order], edges)
    subjects[np.isin(corpus.document_of(edges[:-1]), cuts.foreign)] = NO_SUBJECT
    return SubjectSegments(cuts.segmentations, subjects)


def _edges(found: Segmentations) -> Ints:
    return distinct(found.corpus.document_starts, found.places[found.is_boundary])


def _commonest(edges: Ints, labels: Ints, wanted: Ints) -> Ints:
    """The label that covers most of each wanted span. An empty span has `NO_SUBJECT`."""
    if len(wanted) < 2:
        return np.zeros(0, np.int64)
    cuts = distinct(edges[(edges > wanted[0]) & (edges < wanted[-1])], wanted)
    spans, own = (np.searchsorted(each, cuts[:-1], "right") - 1 for each in (wanted, edges))
    shape = (len(wanted) - 1, labels.max(initial=0) + 2)
    sizes = csr_array((np.diff(cuts), (spans, labels[own] + 1)), shape)
    return sizes.argmax(axis=1).astype(np.int64) - 1
