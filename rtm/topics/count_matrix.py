"""A matrix of word counts, such as scikit-learn's `CountVectorizer` gives, as a corpus."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import starts_of
from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.errors import InputError


def is_count_matrix(value: Any) -> bool:
    """A sparse matrix, or a NumPy matrix of numbers. A DataFrame is read for its text."""
    is_dense = isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "iufb"
    return is_dense or hasattr(value, "tocsr")


def corpus_of_counts(matrix: Any, vocabulary: list[str] | None = None) -> Corpus:
    """A document for each row. Word `i` is column `i`, and by default is spelt as that number."""
    counts = csr_array(matrix)
    n_rows, n_columns = counts.shape
    vocabulary = vocabulary or [str(column) for column in range(n_columns)]
    if n_columns != len(vocabulary):
        raise InputError(
            f"The matrix has {plural(n_columns, 'column')}, "
            f"but the model knows {plural(len(vocabulary), 'word')}."
        )
    if not (np.isfinite(counts.data).all() and (counts.data == np.abs(counts.data // 1)).all()):
        raise InputError(
            "The matrix must hold counts, which are whole and not negative, not weights such as "
            "tf-idf."
        )
    repeats = counts.data.astype(np.int64)
    words = np.repeat(counts.indices, repeats).astype(np.int32)
    starts = starts_of(repeats)[counts.indptr]
    spelt = np.array(vocabulary, object)[words].tolist()
    corpus = Corpus.from_tokens(spelt[starts[row] : starts[row + 1]] for row in range(n_rows))
    return replace(
        corpus, vocabulary=vocabulary, is_stop=np.zeros(n_columns, bool), token_word=words
    )
