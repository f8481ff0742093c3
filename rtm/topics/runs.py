"""What a model keeps of the runs that it pooled, and what they say about its topics."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import Floats
from rtm.corpus import Corpus
from rtm.storable import storable
from rtm.topics.counting import sum_rows
from rtm.topics.leading_words import LeadingWords
from rtm.topics.similarity import unit_rows

SAME_TOPIC = 0.7
"""Two topics whose word probabilities have at least this cosine count as the same one."""
_WORDS_KEPT = 100


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    n_runs: int
    topics: LeadingWords
    """The first run's topics, then the second's, and so on."""

    @classmethod
    def of(cls, topics: csr_array, n_runs: int, vocabulary: list[str]) -> Self:
        return cls(n_runs, LeadingWords.of(topics, vocabulary, _WORDS_KEPT))

    def is_consistent(self) -> bool:
        is_whole = isinstance(self.topics, LeadingWords) and type(self.n_runs) is int
        return is_whole and self.n_runs > 0 and len(self.topics) % self.n_runs == 0

    def versions(self, corpus: Corpus, word_counts: Floats) -> Iterator[csr_array]:
        """For each run, its version of each of a model's topics, as (topics, words) counts.

        A run has spare topics, so a version is the sum of those that are nearest to the topic.
        """
        is_held = word_counts.sum(axis=0) > 0
        found, units = self.topics.in_words_of(corpus), unit_rows(word_counts)
        nearest = (found @ units.T).argmax(axis=1)
        found.data *= is_held[found.indices]
        for run in np.arange(len(nearest)).reshape(self.n_runs, -1):
            yield sum_rows(found[run], nearest[run], len(units))

    def firmness(self, corpus: Corpus, word_counts: Floats) -> Floats:
        """For each of a model's topics, the share of the runs whose version is the same topic."""
        units = unit_rows(word_counts)
        cosines = [(unit_rows(own) * units).sum(axis=1) for own in self.versions(corpus, units)]
        return (np.array(cosines) >= SAME_TOPIC).mean(axis=0)

    def completed(self, corpus: Corpus, word_counts: Floats) -> Iterator[Floats]:
        """`versions`, in which the rare words that a run did not keep have the model's counts."""
        for version in self.versions(corpus, word_counts):
            version.eliminate_zeros()
            cells, rarest = version.tocoo(), np.full(len(word_counts), np.inf)
            np.minimum.at(rarest, cells.row, cells.data)
            counts = np.minimum(word_counts, rarest[:, None])
            counts[cells.row, cells.col] = cells.data
            yield counts
