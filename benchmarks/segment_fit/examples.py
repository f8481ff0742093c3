"""Labelled texts with their clues, which are worked out once for all the fits."""

from typing import NamedTuple

import numpy as np

from benchmarks.segment_sets import Text
from filters import gaussian
from filters.segmentation import decoding
from filters.segmentation.chances import Weights, chances, prose_places, turn_places
from filters.segmentation.clues import Clues, read_clues
from filters.segmentation.places import Stretch
from filters.segmentation.segmenting import text_of
from filters.segmentation.stems import stems_of
from filters.segmentation.vectors import sentence_vectors
from rtm._core.arrays import Bools, Floats, Ints


class Example(NamedTuple):
    kind: str
    text: Text
    clues: Clues
    item: Ints
    """For each sentence, the item of the text that it begins, or -1."""
    is_change: Bools
    """Per sentence. A boundary where the segmenter makes none goes to the nearest place."""

    @classmethod
    def of(cls, kind: str, text: Text, meaning: bool, spread: float = gaussian.SPREAD) -> "Example":
        corpus, starts, sentences = text_of(text.sentences, "en")
        vectors = sentence_vectors(corpus, sentences, True) if meaning else None
        whole = Stretch(corpus, sentences, np.array([0, len(sentences)]), corpus.n_tokens)
        clues = read_clues(whole, stems_of(corpus), vectors, spread)
        item = starts.searchsorted(sentences, "right") - 1
        item[starts[item] != sentences] = -1
        places = np.flatnonzero((prose_places(clues) | turn_places(clues)) & (item > 0))
        is_change = np.zeros(len(sentences), np.bool_)
        for boundary in text.boundaries:
            is_change[places[np.abs(item[places] - boundary).argmin()]] = True
        return cls(kind, text, clues, item, is_change)

    def segmented(self, weights: Weights) -> "Outcome":
        """As `filters.segment` would with these weights."""
        is_place = (self.item >= 0) & ~self.clues.talk.answers
        item, found = self.item[is_place], chances(self.clues, weights)[0][is_place]
        probability = np.zeros(len(self.text.sentences))
        probability[item] = found
        return Outcome(self.text, probability, item[decoding.boundaries(found)])


class Outcome(NamedTuple):
    text: Text
    probability: Floats
    boundaries: Ints
