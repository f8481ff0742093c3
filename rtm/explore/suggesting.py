"""Which stretches of a text are likeliest to deserve a code, judging by a few examples.

1. Ridge regression on the examples scores every unit. Other codes' examples count against a code.
2. Scores are averaged over each unit's neighbours, which need share no word with an example.
3. The units that now clearly belong to one code rather than to another, or to none, stand in as
   further examples, and the averaging is repeated.

A score is in standard deviations above the code's mean over all units. It ranks, and is no
probability. `benchmarks/suggestions.py` measures the constants.
"""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import hstack, issparse

from rtm import meaning as encoders
from rtm._core.arrays import Bools, Floats, Ints, largest, ranges, starts_of
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.text.corpus import Corpus, require_corpus
from rtm.topics.pairs import count_pairs
from rtm.topics.similarity import (
    letter_groups,
    neighbour_graph,
    product,
    summed_likeness,
    unit_rows,
    word_vectors,
)

if TYPE_CHECKING:
    from rtm.meaning import Meaning

_NEIGHBOURS = 15
_RIDGE = 0.3
_REJECTED = -0.25
"""The regression's target for a rejected unit. An example's is 1."""
_NEIGHBOURS_SHARE, _AVERAGINGS = 0.6, 4
_STAND_INS_SHARE, _ROUNDS = 0.55, 3
_SHARPNESS = 3.0
_SCORE_OF_NO_CODE = 1.5
_MOST_FITTED, _LEAST_FITTED_A_CODE = 800, 10
_MOST_RIVALS = 5
_REASON_WORDS = 5


class Evidence(NamedTuple):
    """What is known of one code. Units are given by their indices."""

    accepted: Sequence[int] | Ints = ()
    rejected: Sequence[int] | Ints = ()
    keywords: Sequence[str] = ()
    """Words of the vocabulary. Together they count as much as one example."""


class Suggestion(NamedTuple):
    unit: int
    score: float
    nearest: int | None
    """The accepted unit that is most like it, if any is like it at all."""
    words: list[str]
    """Those that it shares with the accepted units and the keywords, the most telling first."""


class Suggester:
    """For units that are the tokens `starts[i]:stops[i]`. Making one is the slow part, so keep it.

    `vectors` has a row for each unit, from a sentence encoder.
    """

    def __init__(
        self, corpus: Corpus, starts: Ints, stops: Ints, vectors: Floats | None = None
    ) -> None:
        self._corpus, self.n_units = corpus, len(starts)
        tokens, edges = ranges(starts, stops), starts_of(stops - starts)
        counts = count_pairs(corpus.token_word[tokens], edges, len(corpus.vocabulary)).matrix()
        self._words = word_vectors(counts.multiply(~corpus.is_stop).tocsr())
        spelling = word_vectors(counts @ letter_groups(corpus.vocabulary))
        self._views: list[Any] = [hstack([self._words, spelling], "csr") * np.float32(0.5**0.5)]
        """Matrices with a row of unit length for each unit. Their similarities are averaged."""
        if vectors is not None:
            if len(vectors) != self.n_units:
                raise InputError(f"Give a vector for each of the {plural(self.n_units, 'text')}.")
            self._views.append(unit_rows(np.asarray(vectors - vectors.mean(axis=0), np.float32)))
        self._graph = neighbour_graph(self._views[-1], _NEIGHBOURS)

    def scores(self, codes: Sequence[Evidence]) -> Floats:
        """Units by codes. An accepted unit has the highest score, and a rejected one the lowest."""
        targets = np.zeros((self.n_units, len(codes)), np.float32)
        for column, code in zip(targets.T, codes, strict=True):
            column[list(code.rejected)] = _REJECTED
            column[list(code.accepted)] = 1
        direct = self._regression(targets)
        for column, code in zip(direct.T, codes, strict=True):
            if code.keywords:
                by_keywords = _standardised(self._words @ self._keyword_weights(code))
                column += (by_keywords - column) / (1 + len(code.accepted))
        scores = self._averaged(direct)
        # With no other code to hold it back, a code drifts towards whatever is common.
        share = _STAND_INS_SHARE * (1 - 1 / len(codes))
        for _ in range(_ROUNDS if share else 0):
            likeness = self._likeness(_memberships(scores, targets))
            scores = self._averaged((1 - share) * direct + share * likeness)
        return np.select([targets > 0, targets < 0], [scores.max(), scores.min()], scores)

    def suggest(
        self,
        code: Evidence,
        others: Sequence[Evidence] = (),
        n: int = 10,
        among: Bools | None = None,
    ) -> list[Suggestion]:
        """The likeliest units not yet judged, best first. `others` are the rest of the codebook."""
        if not (len(code.accepted) or code.keywords):
            return []
        scores = self.scores([code, *self._rivals(code, others)])[:, 0]
        is_open = scores > 0 if among is None else among & (scores > 0)
        is_open[[*code.accepted, *code.rejected]] = False
        candidates = np.flatnonzero(is_open)
        best = candidates[largest(scores[candidates], n)]
        accepted = np.asarray(code.accepted, np.int64)
        similarity = self._similarity(accepted, best)
        profile = self._words[accepted].sum(axis=0) + self._keyword_weights(code)
        return [
            Suggestion(
                unit,
                float(scores[unit]),
                int(accepted[alike.argmax()]) if (alike > 0).any() else None,
                self._shared_words(unit, profile),
            )
            for unit, alike in zip(best.tolist(), similarity.T, strict=True)
        ]

    def _regression(self, targets: Floats) -> Floats:
        """In its dual form, since there are far fewer examples than words."""
        most = max(_MOST_FITTED // targets.shape[1] // 2, _LEAST_FITTED_A_CODE)
        judged = (np.flatnonzero(mask) for mask in (*(targets > 0).T, *(targets < 0).T))
        units = np.unique(np.concatenate([_spread(each, most) for each in judged]))
        kernel = self._similarity(units, units) + _RIDGE * np.eye(len(units), dtype=np.float32)
        weights = np.linalg.solve(kernel, targets[units])
        return _standardised(
            np.sum([summed_likeness(v, v[units], weights) for v in self._views], axis=0)
        )

    def _likeness(self, memberships: Floats) -> Floats:
        """How much more a unit is like each code's members than like all units, itself apart."""
        weights = memberships / memberships.sum(axis=0).clip(1e-9) - np.float32(1 / self.n_units)
        summed = sum(summed_likeness(v, v, weights) for v in self._views) / len(self._views)
        return _standardised(summed - weights)

    def _averaged(self, scores: Floats) -> Floats:
        averaged = scores
        for _ in range(_AVERAGINGS):
            averaged = scores + _NEIGHBOURS_SHARE * (product(self._graph, averaged) - scores)
        return _standardised(averaged)

    def _similarity(self, rows: Ints, columns: Ints) -> Floats:
        products = [view[rows] @ view[columns].T for view in self._views]
        return np.mean([each.toarray() if issparse(each) else each for each in products], axis=0)

    def _rivals(self, code: Evidence, others: Sequence[Evidence]) -> list[Evidence]:
        """The codes most easily taken for this one, without the units that have both."""
        own = np.asarray(code.accepted, np.int64)
        apart = [np.setdiff1d(other.accepted, own).astype(np.int64) for other in others]
        likeness = np.sum([view @ view[own].sum(axis=0) for view in self._views], axis=0)
        ranked = sorted(filter(len, apart), key=lambda units: -likeness[units].mean())
        return [Evidence(units) for units in ranked[:_MOST_RIVALS]]

    def _keyword_weights(self, code: Evidence) -> Floats:
        index, weights = self._corpus.word_index, np.zeros(self._words.shape[1], np.float32)
        weights[[index[word] for word in code.keywords if word in index]] = 1
        return weights

    def _shared_words(self, unit: int, profile: Floats) -> list[str]:
        row = self._words[[unit]]
        weights = row.data * profile[row.indices]
        best = np.argsort(-weights, kind="stable")[:_REASON_WORDS]
        return [self._corpus.vocabulary[row.indices[each]] for each in best if weights[each] > 0]


def suggest_codes(
    corpus: Corpus,
    examples: Mapping[Any, Iterable[int]],
    meaning: Meaning = False,
    *,
    rejected: Mapping[Any, Iterable[int]] | None = None,
) -> pd.DataFrame:
    """A row for each document and a column for each code: the higher, the likelier.

    `examples` has the indices of the documents that have each code, and `rejected` of some that
    do not. With `meaning`, a sentence encoder's vectors are used beside the words.
    """
    require_corpus(corpus, "suggest_codes")
    if not isinstance(examples, Mapping) or not examples:
        raise InputError('Give some documents for each code, as in {"Pay": [3, 17], "Sleep": [4]}.')
    refused = rejected or {}
    codes = {
        name: Evidence(
            _indices(corpus, name, examples.get(name, ())),
            _indices(corpus, name, refused.get(name, ())),
        )
        for name in (*examples, *refused)
    }
    for name, code in codes.items():
        if not len(code.accepted):
            raise InputError(f"The code “{name}” needs at least one example.")
    try:
        suggester = _of_documents(corpus, encoders.identify(meaning, corpus) if meaning else False)
    except encoders.DownloadError as error:
        warnings.warn(f"{error} Words alone were used.", stacklevel=2)
        suggester = _of_documents(corpus, False)
    scores = suggester.scores(list(codes.values()))
    return pd.DataFrame(scores, columns=list(codes)).rename_axis("document")


@remembered
def _of_documents(corpus: Corpus, encoder: Meaning) -> Suggester:
    vectors = encoders.encode_documents(corpus, encoder) if encoder else None
    return Suggester(corpus, corpus.document_starts[:-1], corpus.document_starts[1:], vectors)


def _indices(corpus: Corpus, name: Hashable, given: Iterable[int]) -> list[int]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for index in listed:
        if isinstance(index, bool) or not (
            isinstance(index, Integral) and 0 <= index < len(corpus)
        ):
            raise InputError(
                f"The code “{name}” has the example {index!r}. "
                f"Examples are the indices of documents, from 0 to {len(corpus) - 1:,}."
            )
    return [int(index) for index in listed]


def _memberships(scores: Floats, targets: Floats) -> Floats:
    """A softmax over the codes and "no code". What a person decided stands."""
    top = scores.max(axis=1, keepdims=True).clip(_SCORE_OF_NO_CODE)
    odds = np.exp(_SHARPNESS * (scores - top))
    odds /= odds.sum(axis=1, keepdims=True) + np.exp(_SHARPNESS * (_SCORE_OF_NO_CODE - top))
    odds[(targets > 0).any(axis=1, keepdims=True) | (targets < 0)] = 0
    odds[targets > 0] = 1
    return odds


def _standardised(scores: Floats) -> Floats:
    return (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-6)


def _spread(units: Ints, most: int) -> Ints:
    """At most so many, from all over the text."""
    return units if len(units) <= most else units[np.arange(most) * len(units) // most]
