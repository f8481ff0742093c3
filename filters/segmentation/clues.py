"""All that is measured at each place. `chances` weighs it.

The urns and the Gaussian give the evidence of whole segments, as the log odds of a change under
the mean shift model. The other clues look at the sentences around the place. Most are in standard
deviations of their own document, so that they mean the same in any language and kind of text.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from filters import gaussian
from filters.segmentation import lattice
from filters.segmentation.cohesion import (
    Uses,
    faded,
    likeness,
    orderliness,
    relatedness,
    vector_likeness,
    vector_orderliness,
)
from filters.segmentation.conversation import Talk
from filters.segmentation.openers import Wording, headings, share_of_names, wording
from filters.segmentation.parting import OPENING, parting
from filters.segmentation.places import Sentences, Stretch, count_types
from filters.segmentation.stems import Stems
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.corpus import Break

Measures = dict[str, Floats]

# The urn has one ball for each stem that the text has in this many words, however long the text is.
_WINDOW = 1000
# A shorter text would have more stems by then: as many as this power of its length (Heaps' law).
_GROWTH = 0.75
# Pseudo-counts of function words, shared out as in the whole text.
_FUNCTION_PRIOR = 300.0
# A segment is first expected to have so many content words. However short a text is, it has two
# segments, but not of single sentences.
_SEGMENT_WORDS, _FEWEST_SEGMENTS, _FEWEST_SENTENCES = 200, 2, 4
# Less evidence of order is asked of a shorter text, down to this many sentences.
_PAGE = 20


class Bands(NamedTuple):
    """The log likelihoods of every segment, for the `lattice`."""

    content: Floats
    function: Floats
    meaning: Floats | None
    documents: Ints
    lengths: Floats
    """Per document, the log of the sentences that a segment is first expected to have."""

    def chances(
        self, trust: tuple[float, float, float], cues: Floats, learns_lengths: bool = False
    ) -> Floats:
        """Of a change at each sentence, with the three likelihoods raised to these powers."""
        band = np.zeros_like(self.content)
        for power, part in zip(trust, self[:3], strict=True):
            if power and part is not None:
                band += np.float32(power) * part
        return lattice.changes(band, self.documents, cues, self.lengths, learns_lengths)

    def log_odds(self, content: float = 0, function: float = 0, meaning: float = 0) -> Floats:
        cues = np.full(len(self.content), -1.0)
        chances = self.chances((content, function, meaning), cues)
        return np.log((chances + 1e-3) / (1 - chances + 1e-3))


class Clues(NamedTuple):
    """Every array has a value per sentence. A document's own values are repeated."""

    text: Sentences
    talk: Talk
    bands: Bands
    prose: Measures
    conversation: Measures
    """Empty if there is no conversation."""
    layout: Measures
    splicing: Measures
    """Whether the document is made of unrelated passages."""
    order: Measures
    """Whether its sentences stand in any order at all."""


def read_clues(
    stretch: Stretch, stems: Stems, vectors: Floats | None = None, spread: float = gaussian.SPREAD
) -> Clues:
    """`vectors` has a row for each sentence, and `spread` is that of their `Gaussian`."""
    first, stop = int(stretch.starts[0]), stretch.stop
    tokens = stems.content(first, stop)
    content = stretch.sentences(stems.families[stems.of_token[tokens]], tokens)
    related = content.per_sentence(np.log(relatedness(content)))
    if len(stems.talk):
        tokens = stems.telling(first, stop)
        content = stretch.sentences(stems.families[stems.of_token[tokens]], tokens)
    small_words = stems.function(first, stop)
    function = stretch.sentences(stems.of_token[small_words], small_words)
    talk, words = Talk.of(stretch), wording(stretch, stems.roles)
    reader = _Reader(content, function, vectors, spread)
    names = content.per_sentence(np.log(share_of_names(stretch) + 0.02))
    prose = reader.prose(words) | {"relatedness": related, "names": names}
    order = _order(stretch, content, tokens, talk, reader.points)
    # For its length, as a long text on one subject also parts cleanly.
    contrast = order["parting"] / content.per_sentence(np.minimum(content.lengths, OPENING))
    return Clues(
        content,
        talk,
        reader.bands,
        prose,
        reader.conversation(words, talk) if talk.is_conversation.any() else {},
        _layout(stretch, talk),
        reader.splicing(expit(prose["urn"])) | {"relatedness": related, "contrast": contrast},
        order,
    )


def _layout(stretch: Stretch, talk: Talk) -> Measures:
    is_heading = headings(stretch)
    return {
        "paragraph": 1.0 * (stretch.corpus.token_break[stretch.starts] == int(Break.PARAGRAPH)),
        "heading": 1.0 * is_heading,
        "under_heading": np.append(0.0, is_heading[:-1]),
        "guest": 1.0 * talk.is_interviewed,
        "pause": np.log(talk.pause.clip(1, 10)),
    }


def _order(
    stretch: Stretch, content: Sentences, tokens: Ints, talk: Talk, points: Floats | None
) -> Measures:
    """A conversation is tested by its lines, as a turn hangs together wherever it stands."""
    is_speeches = content.mean(talk.is_in_speech, np.ones(len(stretch.starts))) > 0.5
    is_unit = ~talk.is_conversation | talk.opens_line | (talk.is_in_speech & is_speeches)
    documents = starts_of(is_unit.astype(np.int64))[stretch.documents]
    units = Sentences.of(content.words, tokens, stretch.starts[is_unit], documents)
    sizes, scores = np.diff(stretch.documents), orderliness(units)
    if points is not None:
        parts = np.split(np.add.reduceat(points, np.flatnonzero(is_unit)), documents[1:-1])
        scores = np.maximum(scores, [vector_orderliness(p - p.mean(axis=0)) for p in parts])
    return {
        "orderliness": np.maximum(scores.repeat(sizes), talk.alternation),
        "parting": parting(units).repeat(sizes),
        "sentences": np.log(np.maximum(units.lengths, _PAGE)).repeat(sizes),
    }


class _Reader:
    def __init__(
        self, content: Sentences, function: Sentences, vectors: Floats | None, spread: float
    ) -> None:
        self.text, self.uses = content, Uses.of(content)
        self.telling = np.diff(content.starts)
        """The content words of each sentence."""
        self.words = self.telling + np.diff(function.starts)
        self.is_inner = np.ones(len(self.words), np.bool_)
        self.is_inner[content.documents[:-1]] = False
        self.vectors = vectors
        self.points = None
        if vectors is not None:
            parts = zip(
                *(np.split(each, content.documents[1:-1]) for each in (vectors, self.telling)),
                strict=True,
            )
            self.points = np.concatenate([gaussian.standardised(*part) for part in parts])
        self.bands = self._bands(function, spread)
        self.wide = 2 * np.sqrt(content.per_sentence(content.sizes) + 1)
        """A reach in content words that grows with the document, as its segments do."""
        self.near = self._likeness(30.0)
        self.shared = self._shared()

    def _bands(self, function: Sentences, spread: float) -> Bands:
        text = self.text
        content, small_words, meaning = lattice.empty_band(text), lattice.empty_band(text), None
        types, once = np.zeros((2, len(text.sizes)))
        seen = np.zeros_like(text.counts)
        count_types(text.words, text.starts[text.documents], _WINDOW, seen, types, once)
        types *= np.maximum(_WINDOW / np.maximum(text.sizes, 1), 1) ** _GROWTH
        lattice.add_urn(content, text, np.ones(len(text.counts)), types)
        usual = _FUNCTION_PRIOR * function.counts / function.per_word(function.sizes)
        lattice.add_urn(small_words, function, usual, np.full_like(types, _FUNCTION_PRIOR))
        if self.points is not None:
            meaning = lattice.empty_band(text)
            lattice.add_gaussian(meaning, self.points, text.documents, spread)
        share = np.minimum(_SEGMENT_WORDS / np.maximum(text.sizes, 1), 1 / _FEWEST_SEGMENTS)
        lengths = np.clip(text.lengths * share, _FEWEST_SENTENCES, lattice.LONGEST / 3)
        return Bands(content, small_words, meaning, text.documents, np.log(lengths))

    def _shared(self) -> Measures:
        clues = {
            "words_near": self._root(self.near),
            "words_far": self._root(self._likeness(self.wide)),
        }
        if self.points is not None:
            documents = self.text.documents
            for name, reach in (("meaning_near", 10.0), ("meaning_far", self.wide)):
                time = _clock(self.telling, reach)
                clues[name] = self._standard(vector_likeness(self.points, documents, time))
        return clues

    def prose(self, words: Wording) -> Measures:
        text, (counted, holders, weights) = self.text, self.uses
        spread = ((holders - 1) / text.per_word(text.lengths))[text.words]
        is_new = np.diff(np.maximum.accumulate(text.words), prepend=-1) > 0
        opening = np.zeros(len(holders))
        in_first = ~self.is_inner.repeat(self.telling)
        opening[text.words[in_first]] = 1
        squares = weights * weights
        clues = self.shared | {
            "urn": self.bands.log_odds(content=1, function=0.5),
            "function_urn": self.bands.log_odds(function=0.5),
            "words_beside": self._root(self._likeness(8.0)),
            "main_words": self._root(text.sum(counted * spread**2)),
            "opening_words": self._root(
                text.sum(squares * opening[text.words]) / np.sqrt(text.sum(squares) + 1e-9)
            ),
            "new_words": self._root(text.sum(is_new & (spread > 0)) / (self.telling + 1)),
            "leans_back": 1.0 * words.leans_back,
            "refers_back": 1.0 * words.refers_back,
            "moves_on": 1.0 * words.moves_on,
            "introduction": np.exp(-self._words_before() / 100),
        }
        if self.vectors is not None:
            firsts = self.vectors[text.documents[:-1].repeat(text.lengths)]
            clues["opening_meaning"] = self._standard(np.einsum("ij,ij->i", self.vectors, firsts))
            clues["gaussian"] = self.bands.log_odds(meaning=0.06)
        return clues

    def conversation(self, words: Wording, talk: Talk) -> Measures:
        text, n = self.text, len(self.words)
        voices = Sentences.of(talk.speaker, np.arange(n), np.arange(n), text.documents)
        same_voices = likeness(voices, self.words + 0.0, _clock(self.words, 50.0))
        is_empty = (self.telling == 0) & ~talk.asks
        total = text.mean(self.words, np.ones(n)) * text.per_sentence(text.lengths) + 1
        done = self._words_before() / total
        turns = text.mean(talk.opens_turn, np.ones(n)) * text.per_sentence(text.lengths) + 1
        before, _ = self._rates(is_empty, 50.0)
        _, after = self._rates(is_empty, 150.0)
        return self.shared | {
            "faint_urn": self.bands.log_odds(content=0.12, function=0.06),
            "new_voices": self._root(1 - same_voices),
            "back_channel": 1.0 * is_empty,
            "lull_before": self._standard(before),
            "lull_after": self._standard(after),
            "question": 1.0 * (talk.asks & talk.is_led),
            "steering": self._standard(
                faded(words.steers, np.arange(n) / 3, text.documents).sum(axis=0)
            ),
            "moves_on": 1.0 * words.moves_on,
            "closing": 1.0 * words.closes,
            "middle": np.log(done * (1 - done) + 0.01),
            "turns": np.log(turns),
        }

    def splicing(self, urn: Floats) -> Measures:
        """`urn` has the chances of a change by the mean shift model alone."""
        text, commonest = self.text, np.ones(len(self.text.lengths))
        owners = np.arange(len(commonest)).repeat(np.diff(text.vocabularies))
        np.maximum.at(commonest, owners, self.uses.holders)
        seam = np.log(text.mean(self.near, urn * self.is_inner) + 0.01)
        return {
            "sentences": text.per_sentence(np.log(text.lengths)),
            "commonest_word": text.per_sentence(np.log(commonest / text.lengths)),
            "seam": seam,
            "elsewhere": np.log(text.mean(self.near, self.is_inner) + 0.01),
        }

    def _words_before(self) -> Floats:
        before = starts_of(self.words)
        return before[:-1] - self.text.per_sentence(before[self.text.documents[:-1]])

    def _likeness(self, reach: float | Floats) -> Floats:
        return likeness(self.text, self.uses.weights, _clock(self.telling, reach))

    def _rates(self, flags: Bools, reach: float) -> tuple[Floats, Floats]:
        """Flagged sentences per word, in about `reach` words before each place and after it."""
        time, documents = _clock(self.words, reach), self.text.documents
        counts, words = faded(flags, time, documents), faded(self.words + 1, time, documents)
        return counts[0] / (words[0] + reach / 4), counts[1] / (words[1] + reach / 4)

    def _root(self, values: Floats) -> Floats:
        return self._standard(np.sqrt(values))

    def _standard(self, values: Floats) -> Floats:
        """In standard deviations among the document's places. Its first sentence is none."""
        centred = (values - self.text.mean(values, self.is_inner)) * self.is_inner
        return centred / np.sqrt(self.text.mean(centred**2, self.is_inner) + 1e-4)


def _clock(words: Ints, reach: float | Floats) -> Floats:
    """The middle of each sentence, in units of `reach` words. Even an empty one takes a little."""
    steps = (words + 0.5) / reach
    return np.cumsum(steps) - steps / 2
