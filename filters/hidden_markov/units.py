"""A collection as the model reads it: runs of units, each a bag of terms.

A *unit* is a sentence, or an interviewer's turn with its answer. A *term* is a stem, stop words
included. A *run* is a document, or a part of a long one, which bounds the memory of inference.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from filters.hidden_markov.interviews import read_interviews
from filters.segmentation import Segmentations
from rtm._core.arrays import Bools, Floats, Ints, distinct, ranges, starts_of
from rtm.corpus import REMOVED, Corpus
from rtm.text import Fate, token_fates
from rtm.topics.pairs import count_pairs

FREE, CHANGES, STAYS = range(3)
"""What is known of the place before a unit, from a person or from the turns of talk."""
PLAIN, GUIDE, PROMPT = range(3)
"""A guide's word is asked in several interviews, about once in each. One that keeps coming back, as
in "Tell me more", is a prompt, and says nothing of the subject."""

LONGEST_RUN = 1000
FUNCTION_WEIGHT = 0.5
"""Of a stop word, against a content word."""
_SUREST = 0.005
_USES_PER_INTERVIEW = 1.3
_READ_FATES = (Fate.MODELLED, Fate.STOP_WORD, Fate.RARE)


class Units(NamedTuple):
    tokens: Ints
    """The corpus token at which each starts."""
    runs: Ints
    """The units of each run."""
    bags: csr_array
    """(units, terms): a term's weight in a unit, which grows as the root of its uses."""
    asked: csr_array
    """(units, terms): 1 for each term that an interviewer says."""
    questions: csr_array
    """The same for those of the guide's questions alone."""
    originality: Floats
    """1 over the number of units with the very same terms, which count as one together."""
    odds: Floats
    """Of a change before each, by its text alone."""
    given: Ints
    """`FREE`, `CHANGES` or `STAYS`."""
    is_coarse: Bools
    """Per run, whether its units are longer than sentences."""

    @property
    def n_runs(self) -> int:
        return len(self.runs) - 1

    @property
    def run_of(self) -> Ints:
        return np.repeat(np.arange(self.n_runs), np.diff(self.runs))

    @property
    def along(self) -> Floats:
        """How far through its run each unit lies, from 0 to 1."""
        runs = self.run_of
        return (np.arange(len(runs)) - self.runs[runs] + 0.5) / np.diff(self.runs)[runs]

    def cues(self, power: float) -> Floats:
        """Log factors on the odds of a change. They say where, not how many: a run's mean is 1."""
        odds, sizes = self.odds**power, np.diff(self.runs)
        return np.log(odds / np.repeat(np.add.reduceat(odds, self.runs[:-1]) / sizes, sizes))

    def select(self, runs: Ints) -> Units:
        rows = ranges(self.runs[runs], self.runs[runs + 1])
        return Units(
            self.tokens[rows],
            starts_of(np.diff(self.runs)[runs]),
            self.bags[rows],
            self.asked[rows],
            self.questions[rows],
            self.originality[rows],
            self.odds[rows],
            self.given[rows],
            self.is_coarse[runs],
        )

    def joined(self, is_first: Bools) -> Units:
        """With a unit for each segment. A run's first unit must be the first of one."""
        firsts = np.flatnonzero(is_first)
        rows = np.append(firsts, len(is_first))
        bags = joined_rows(self.bags, rows)
        return Units(
            self.tokens[firsts],
            np.searchsorted(firsts, self.runs),
            csr_array((np.sqrt(bags.data), bags.indices, bags.indptr), bags.shape),
            csr_array(bags.shape, dtype=np.float32),
            joined_rows(self.questions, rows),
            np.ones(len(firsts), np.float32),
            np.ones(len(firsts)),
            np.full(len(firsts), CHANGES),
            np.ones(self.n_runs, np.bool_),
        )


def joined_rows(matrix: csr_array, starts: Ints) -> csr_array:
    """The sum of the rows between each two `starts`."""
    n_rows = matrix.shape[0]
    parts = (
        np.ones(n_rows, np.float32),
        np.arange(n_rows, dtype=np.int32),
        starts.astype(np.int32),
    )
    return csr_array(parts, (len(starts) - 1, n_rows)) @ matrix


class Terms(NamedTuple):
    """Those that two runs or more use, in alphabetical order."""

    stems: list[str]
    roles: Ints
    """What each is where an interviewer says it: `PLAIN`, `GUIDE` or `PROMPT`."""


def read_units(
    alone: Segmentations, given: Mapping[int, Ints], terms: Terms | None = None
) -> tuple[Units, Terms]:
    """`alone` is the corpus segmented text by text, and `given` has the tokens at which the
    segments of some documents start. Runs come in an order that depends on their text alone."""
    corpus = alone.corpus
    talk = read_interviews(corpus, alone.places)
    opens = corpus.document_starts[:-1][np.diff(corpus.document_starts) > 0]
    changes = np.concatenate([opens[:0], *given.values()])
    free = alone.places[talk.may_open]
    tokens = distinct(free, alone.places[alone.is_boundary], opens, changes)
    documents = corpus.document_of(tokens)
    runs = _runs(np.searchsorted(tokens, np.append(opens, corpus.n_tokens)))

    stems, is_stop, token_stem = _stems(corpus, talk.is_asked)
    edges = np.append(tokens, corpus.n_tokens)
    said, asked = (
        count_pairs(np.where(chosen, token_stem, REMOVED), edges, len(stems)).matrix()
        for chosen in (~talk.is_asked, talk.is_asked)
    )
    terms = terms or _shared_terms(stems, is_stop, said, asked, runs)
    index = {stem: at for at, stem in enumerate(stems)}
    known = np.array([(index[s], at) for at, s in enumerate(terms.stems) if s in index], np.int32)
    own, columns = known.reshape(-1, 2).T

    def as_terms(counts: csr_array, weights: Floats | Bools) -> csr_array:
        shape = (len(stems), len(terms.stems))
        return counts @ csr_array((weights.astype(np.float32), (own, columns)), shape)

    bags = as_terms(said.sqrt(), np.where(is_stop[own], FUNCTION_WEIGHT, 1.0))
    bags += as_terms(asked.sign(), terms.roles[columns] != PROMPT)
    questions = as_terms(asked.sign(), terms.roles[columns] == GUIDE)
    asked = as_terms(asked.sign(), np.ones(len(own)))
    for matrix in (bags, asked, questions):
        matrix.sort_indices()
    verdicts = np.where(np.isin(tokens, changes), CHANGES, STAYS)
    is_free = np.isin(tokens, free) & ~np.isin(documents, list(given))
    units = Units(
        tokens,
        runs,
        bags,
        asked,
        questions,
        _originality(bags),
        _odds(alone, tokens),
        np.where(is_free, FREE, verdicts),
        talk.is_interview[documents[runs[:-1]]],
    )
    return units.select(_content_order(units)), terms


def _runs(documents: Ints) -> Ints:
    sizes = np.diff(documents)
    parts = -(-sizes // LONGEST_RUN)
    whole, part = np.repeat(np.arange(len(sizes)), parts), ranges(np.zeros_like(parts), parts)
    return np.append(documents[whole] + sizes[whole] * part // parts[whole], documents[-1])


def _stems(corpus: Corpus, is_asked: Bools) -> tuple[list[str], Bools, Ints]:
    """An interviewer is read even if the topics leave them out."""
    if corpus.preparation is None:
        return corpus.forms, np.zeros(len(corpus.forms), np.bool_), corpus.token_form
    way = corpus.rules.lexicon.merging
    if way == "none":
        way = "lemmas" if corpus.preparation.is_analysed else "stems"
    words, fates = corpus.rules.group(corpus.forms, way), token_fates(corpus)
    is_read = np.isin(fates, _READ_FATES) | (is_asked & (fates == Fate.EXCLUDED_SPEAKER))
    return words.keys, words.is_stop, np.where(is_read, words.of_form[corpus.token_form], REMOVED)


def _shared_terms(
    stems: list[str], is_stop: Bools, said: csr_array, asked: csr_array, runs: Ints
) -> Terms:
    def rows_with_each(matrix: csr_array) -> Ints:
        return np.bincount(matrix.indices, minlength=len(stems))

    holders = rows_with_each(joined_rows(said + asked, runs))
    shared = sorted(np.flatnonzero(holders > 1).tolist(), key=stems.__getitem__)
    interviews = rows_with_each(joined_rows(asked, runs))
    # A question that follows up the last with the same word is no new use of it.
    uses = rows_with_each(asked) - rows_with_each(csr_array(asked[1:] * asked[:-1]))
    roles = np.where(uses > _USES_PER_INTERVIEW * interviews, PROMPT, GUIDE)
    roles = np.where(is_stop, PROMPT, np.where(interviews > 1, roles, PLAIN))
    return Terms([stems[stem] for stem in shared], roles[shared])


def _originality(bags: csr_array) -> Floats:
    signatures = bags @ np.random.default_rng(0).random(bags.shape[1])
    _, kinds, copies = np.unique(signatures, return_inverse=True, return_counts=True)
    return (1 / copies[kinds]).astype(np.float32)


def _odds(alone: Segmentations, tokens: Ints) -> Floats:
    at = np.minimum(np.searchsorted(alone.places, tokens), len(alone.places) - 1)
    # Rounded, so that no last digit that depends on a document's neighbours reaches the model.
    chance = np.clip(alone.probability[at].round(5), _SUREST, 1 - _SUREST)
    return chance / (1 - chance)


def _content_order(units: Units) -> Ints:
    bags = units.bags

    def digest(first: int, stop: int) -> bytes:
        rows = bags.indptr[first : stop + 1].astype(np.int64)
        parts = (np.diff(rows), bags.indices[rows[0] : rows[-1]].astype(np.int64))
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()

    digests = [digest(*run) for run in pairwise(units.runs.tolist())]
    return np.array(sorted(range(units.n_runs), key=digests.__getitem__), np.int64)
