"""From the chain's posterior to segments. Where nothing recurs, each text keeps its own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from filters.hidden_markov.learning import Fit
from filters.hidden_markov.units import CHANGES, FREE, Units
from filters.segmentation import Segmentations
from filters.segmentation.speaker_labels import before_labels
from rtm._core.arrays import Bools, Ints, distinct
from rtm.corpus import Break, Corpus
from rtm.errors import InputError

Boundaries = Mapping[int, Sequence[int]]
"""By a document's index, the character offsets at which all of its later segments start."""

WITHIN_DOCUMENTS = 0.5
"""The share of the gain that must come from changes of subject inside documents."""
SHARPNESS = 0.47
"""The least mean chance of a change at the places where changes are."""
FOREIGN = 0.1
"""A document that gains less than this share of the usual gain is on other subjects."""


class Cuts(NamedTuple):
    segmentations: Segmentations
    is_first: Bools
    """Per unit, whether it is the first of a segment or of a run."""
    foreign: Ints
    """The documents that hold none of the subjects."""


def given_tokens(corpus: Corpus, boundaries: Boundaries | None) -> dict[int, Ints]:
    given = {}
    for document, offsets in (boundaries or {}).items():
        if not isinstance(document, int | np.integer) or not 0 <= document < len(corpus):
            raise InputError(
                f"Boundaries were given for {document!r}, which is no document's index."
            )
        cuts, length = np.asarray(offsets), len(corpus.documents[document].text)
        if cuts.ndim != 1 or (
            cuts.size and (cuts.dtype.kind not in "iu" or cuts.min() < 0 or cuts.max() > length)
        ):
            raise InputError(
                f"The boundaries of document {document} must be a list of character offsets from "
                f"0 to {length:,}."
            )
        own = corpus.tokens_of(document)
        tokens = own.start + np.searchsorted(corpus.token_end[own], cuts, "right")
        given[int(document)] = np.unique(before_labels(corpus, tokens[tokens < own.stop]))
    return given


def usual_gain(units: Units, fit: Fit) -> float:
    """What knowing the subjects gains for a unit, in nats, or 0 if they do not recur.

    Any collection has kinds of document, and any text drifts. Subjects recur if they tell the parts
    of a document apart, and give way to each other at clear places.
    """
    one_each = np.maximum(np.add.reduceat(fit.evidence, units.runs[:-1]).max(axis=1), 0).sum()
    change = fit.posterior.change
    is_within = fit.log_likelihood - one_each > WITHIN_DOCUMENTS * fit.log_likelihood > 0
    is_sharp = change @ change > SHARPNESS * change.sum()
    return fit.log_likelihood / len(change) if is_within and is_sharp else 0.0


def cut(
    alone: Segmentations, given: Mapping[int, Ints], units: Units, fit: Fit, gain: float
) -> Cuts:
    corpus, order = alone.corpus, np.argsort(units.tokens)
    tokens, shares = units.tokens[order], fit.posterior.subjects[order]
    documents = corpus.document_of(tokens)
    is_opening = corpus.token_break[tokens] == Break.DOCUMENT
    chance, verdicts = np.minimum(fit.posterior.change[order], 1), units.given[order]
    joins = np.flatnonzero(np.isin(order, units.runs) & ~is_opening)
    chance[joins] = np.maximum(1 - (shares[joins - 1] * shares[joins]).sum(axis=1), 0)
    is_cut = np.diff(shares.argmax(axis=1), prepend=-1) != 0
    is_cut = np.where(verdicts == FREE, is_cut, verdicts == CHANGES) & ~is_opening
    chance = np.where(verdicts == FREE, chance, is_cut)

    of_run = corpus.document_of(units.tokens[units.runs[:-1]])
    gains = np.bincount(of_run, fit.posterior.log_likelihood, len(corpus))
    is_foreign = gains < FOREIGN * gain * np.bincount(documents, minlength=len(corpus))
    keeps_own = is_foreign | (gain == 0)
    keeps_own[list(given)] = False

    places = distinct(alone.places, tokens)
    probability, is_boundary = np.zeros(len(places)), np.zeros(len(places), np.bool_)
    for chosen, at, chances, cuts in (
        (~keeps_own[documents], tokens, chance, is_cut),
        (
            keeps_own[corpus.document_of(alone.places)],
            alone.places,
            alone.probability,
            alone.is_boundary,
        ),
    ):
        index = np.searchsorted(places, at[chosen])
        probability[index], is_boundary[index] = chances[chosen], cuts[chosen]
    is_first = np.isin(units.tokens, places[is_boundary])
    is_first[units.runs[:-1]] = True
    found = Segmentations(corpus, places, probability, is_boundary)
    return Cuts(found, is_first, np.flatnonzero(is_foreign & (gain > 0)))
