"""The probability of a change of subject before each sentence of ordinary writing or speech.

The mean shift model takes every burst of a word for a change. That is right for unrelated passages
set end to end, and cuts a text on one subject far too often. So the text's `relatedness` decides
how far the model's likelihood is trusted, and local cues carry the rest of the decision.
"""

from typing import NamedTuple

import numpy as np

from filters.segmentation import lattice
from filters.segmentation.cohesion import cohesion, relatedness
from filters.segmentation.openers import headings, openers
from filters.segmentation.places import Sentences, count_types
from filters.segmentation.stems import Stems
from rtm._core.arrays import Bools, Floats, Ints
from rtm.corpus import Break, Corpus


class Weights(NamedTuple):
    """A pair is for (a text on one subject, unrelated passages). Cues are in log odds."""

    unrelated_below: float = 0.184
    """The relatedness at which a text counts as half of each kind."""
    sharpness: float = 8.0
    content: tuple[float, float] = (0.063, 0.98)
    """The power to which the likelihood of the content words is raised."""
    function: float = 0.5
    """The share of it for function words, whose mix shows a change of tense, person or style."""
    content_prior: float = 0.9
    """Pseudo-counts for each stem."""
    function_prior: float = 300.0
    """Pseudo-counts in all, shared out as in the whole text."""
    length: float = 210.0
    """The content words in a typical segment."""
    opening: float = -1.44
    """A first segment is an introduction, shorter by this much in log length."""
    cost: float = 1.19
    """Of each further segment."""
    shapeless: float = 3.0
    """A further cost where distant sentences are as alike as neighbours."""
    across: float = -1.07
    """For each standard deviation of the cohesion across the place."""
    sides: float = 0.35
    """The same for the two sentences beside it, each with its own side."""
    opener: float = 1.14
    """For opening words that move on, and against ones that refer back."""
    paragraph: float = 2.5
    heading: float = 2.0
    under_heading: float = -6.0


WEIGHTS = Weights()
_ACROSS_REACH, _SIDE_REACH = 3.0, 10.0
_SHAPELESS = (0.8, 1.0)
# The urn has as many colours as the text has stems in this many words, however long the text is.
_WINDOW = 1000
# A text is expected to have a few segments, however short it is, but not of single sentences.
_FEWEST_SEGMENTS, _FEWEST_SENTENCES = 3, 4
# The prior's lengths count for this many segments when they are learned from the text.
_PRIOR_SEGMENTS = 1.5


def change_probability(
    corpus: Corpus, stems: Stems, starts: Ints, documents: Ints, stop: int
) -> Floats:
    """`starts` are the sentences of some documents, which end at the token `stop`."""
    w = WEIGHTS
    tokens = stems.content(starts[0], stop)
    content = Sentences.of(stems.families[stems.of_token[tokens]], tokens, starts, documents)
    tokens = stems.function(starts[0], stop)
    function = Sentences.of(stems.of_token[tokens], tokens, starts, documents)
    related = relatedness(content)
    unrelated = 1 / (1 + (related / w.unrelated_below) ** w.sharpness)

    band = lattice.empty_band(content)
    types, once = np.zeros((2, len(unrelated)))
    seen = np.zeros_like(content.counts)
    count_types(content.words, content.starts[documents], _WINDOW, seen, types, once)
    flat = np.full(len(content.counts), w.content_prior)
    trust = np.interp(unrelated, (0, 1), w.content)
    lattice.add_urn(band, content, flat, w.content_prior * types, trust)
    usual = w.function_prior * function.counts / function.per_word(function.sizes)
    lattice.add_urn(
        band, function, usual, np.full_like(trust, w.function_prior), w.function * trust
    )

    cues = _cues(corpus, stems, content, starts, stop, w)
    cost = w.cost + np.interp(related, _SHAPELESS, (0, w.shapeless))
    cues -= cost.repeat(content.lengths)
    share = np.minimum(w.length / np.maximum(content.sizes, 1), 1 / _FEWEST_SEGMENTS)
    mean = np.log(np.clip(content.lengths * share, _FEWEST_SENTENCES, lattice.LONGEST / 3))
    lengths = np.column_stack((mean, np.ones_like(mean), w.opening * (1 - unrelated)))
    _, moments = lattice.change_probability(band, documents, cues, lengths)
    _learn_lengths(lengths, moments * unrelated[:, None])
    return lattice.change_probability(band, documents, cues, lengths)[0]


def _cues(
    corpus: Corpus, stems: Stems, content: Sentences, starts: Ints, stop: int, w: Weights
) -> Floats:
    """They say where changes are, not how many: in each document their mean odds are fixed."""
    sizes = content.lengths
    firsts, sizes = content.documents[:-1][sizes > 0], sizes[sizes > 0]
    inner = np.ones(len(starts))
    inner[firsts] = 0
    places = np.maximum(sizes - 1, 1)

    def mean(values: Floats) -> Floats:
        """Over each document's places. Its first sentence is none."""
        return (np.add.reduceat(values * inner, firsts, axis=-1) / places).repeat(sizes, axis=-1)

    near, wide = cohesion(content, _ACROSS_REACH, _SIDE_REACH)
    roots = np.sqrt((near.across, wide.ahead, _previous(wide.back)))
    roots -= mean(roots)
    across, ahead, back = inner * roots / np.sqrt(mean(roots**2) + 1e-4)
    leans, turns = openers(corpus, stems.roles, starts, stop)
    is_heading = headings(corpus, starts, stop)
    cues = (
        w.across * across
        + w.sides * (ahead + back)
        + w.opener * turns
        - w.opener * leans
        + w.paragraph * (corpus.token_break[starts] == int(Break.PARAGRAPH))
        + w.heading * is_heading
        + w.under_heading * _previous(is_heading)
    )
    return cues - np.log(mean(np.exp(cues)) + 1e-9)


def _previous(values: Floats | Bools) -> Floats:
    return np.concatenate(((0.0,), values[:-1]))


def _learn_lengths(lengths: Floats, moments: Floats) -> None:
    """One step of EM for the mean and deviation of the log length."""
    mean, deviation = lengths[:, 0], lengths[:, 1]
    count = moments[:, 0] + _PRIOR_SEGMENTS
    learned = (moments[:, 1] + _PRIOR_SEGMENTS * mean) / count
    spread = moments[:, 2] - 2 * learned * moments[:, 1] + learned**2 * moments[:, 0]
    lengths[:, 1] = np.sqrt((spread + _PRIOR_SEGMENTS * deviation**2) / count)
    lengths[:, 0] = learned
