"""Texts as vectors, and the graph that links each to those most like it.

A text may have several vectors, dense or sparse, such as its words' and its meaning's. The likeness
of two texts is the sum of their vectors' products.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array, diags_array

from rtm._core import lanes, threads
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.lanes import SINGLES, add_to, load, store, zeros

Rows = TypeVar("Rows", Floats, csr_array)
Vectors = Sequence[Floats | csr_array]

MOST_CANDIDATES = 5000
"""Neighbours are sought among at most this many texts, so that time grows with the text."""
_LETTERS = 4
_BLOCK = 256
_COMMON_SHARE, _FEWEST_COMMON = 0.12, 16
_POWER_STEPS = 3
# `python -m benchmarks short_texts` shows what these constants give.
_CROWD, _CROWDING_PENALTY = 10, 0.5


def rarities(counts: csr_array) -> Floats:
    """Each column's weight: the root of its inverse document frequency, or 0 if it links no rows.

    The root, because a short text's subject is more often in its common words than in its rarest.
    """
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.sqrt(np.log((counts.shape[0] + 1) / (holders + 0.5))) * (holders > 1)).astype("f4")


def word_vectors(counts: csr_array, weights: Floats | None = None) -> csr_array:
    """Tf-idf rows of unit length, from (texts, words) counts. `weights` default to `rarities`."""
    weights = rarities(counts) if weights is None else weights
    values = np.log1p(counts.data, dtype=np.float32) * weights[counts.indices]
    vectors = csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    vectors.eliminate_zeros()
    return unit_rows(vectors)


def letter_groups(words: Sequence[str]) -> csr_array:
    """(words, features) of unit length: each word itself, and its runs of four letters.

    So "refund" resembles "refunded", and "Miete" "Mietpreis", in any language and with no stemmer.
    """
    columns: dict[str, int] = {}
    features, starts = [], [0]
    for word in words:
        marked = f"<{word}>"
        runs = [marked[at : at + _LETTERS] for at in range(len(marked) - _LETTERS + 1)]
        own = dict.fromkeys([marked, *runs] if word[:1].isalpha() else [marked])
        features += [columns.setdefault(feature, len(columns)) for feature in own]
        starts.append(len(features))
    ones, places = np.ones(len(features), np.float32), np.array(features, np.int32)
    return unit_rows(
        csr_array((ones, places, np.array(starts, np.int32)), (len(words), len(columns)))
    )


def unit_rows(rows: Rows) -> Rows:
    """Rows of zeros stay so."""
    return _divided(rows, np.sqrt((rows * rows).sum(axis=1)))


def as_shares(rows: Rows) -> Rows:
    """Rows that sum to 1, but for rows of zeros."""
    return _divided(rows, rows.sum(axis=1))


@threads.serial_blas
def principal(rows: Floats | csr_array, n_dimensions: int) -> Floats:
    """The rows in their leading singular directions, found by power iteration."""
    if isinstance(rows, np.ndarray) and rows.shape[1] <= 3 * n_dimensions:
        return rows @ _directions(rows)[:, :n_dimensions]
    width = min(n_dimensions, *rows.shape)
    basis = np.random.default_rng(0).standard_normal((rows.shape[0], width), np.float32)
    for _ in range(_POWER_STEPS):
        basis = rows @ (rows.T @ basis)
        basis = np.ascontiguousarray(unit_rows((basis @ _directions(basis)).T).T)
    across = rows.T @ basis
    turn = _directions(across)
    return (basis @ turn) * np.linalg.norm(across @ turn, axis=0)


def nearest(texts: Vectors, candidates: Vectors, n: int) -> tuple[Ints, Floats]:
    """For each text, its `n` likest candidates and their likeness, likest first.

    A place that no candidate of positive likeness fills has a likeness of 0.
    """
    n_texts, n_candidates = texts[0].shape[0], candidates[0].shape[0]
    found, likeness = np.zeros((n_texts, n), np.int32), np.zeros((n_texts, n), np.float32)
    parts = [part for pair in zip(texts, candidates, strict=True) for part in _by_density(*pair)]

    def search(first: int) -> None:
        block = slice(first, first + _BLOCK)
        products = np.zeros((len(found[block]), n_candidates), np.float32)
        for rows, by_column in parts:
            if isinstance(by_column, np.ndarray):
                own = rows[block]
                products += (own if isinstance(own, np.ndarray) else own.toarray()) @ by_column
            else:
                _add_products(*_arrays(rows[block]), *_arrays(by_column), products)
        _keep_largest(products, found[block], likeness[block])

    threads.run(search, range(0, n_texts, _BLOCK))
    return found, likeness


def summed_likeness(texts: Rows, others: Rows, weights: Floats) -> Floats:
    """`texts @ others.T @ weights`: each text's likeness to the others, by columns of weights."""
    if isinstance(texts, np.ndarray):
        return texts @ (others.T @ weights)
    by_feature = lanes.table(others.shape[1], weights.shape[1], np.float32)
    _scatter(*_arrays(others), lanes.padded(weights, np.float32), by_feature)
    return product(texts, by_feature[:, : weights.shape[1]])


def product(rows: csr_array, table: Floats) -> Floats:
    """`rows @ table` in float32. For a few columns it is several times as fast as SciPy's."""
    sums = lanes.table(rows.shape[0], table.shape[1], np.float32)
    _gather(*_arrays(rows), lanes.padded(table, np.float32), sums)
    return sums[:, : table.shape[1]]


def ranked_links(found: Ints, is_link: Floats, n_columns: int) -> csr_array:
    """Rows in which the first of `found` weighs 1, the second 1/2, the third 1/3 and so on."""
    weights = (is_link > 0) / np.arange(1, found.shape[1] + 1, dtype=np.float32)
    starts = np.arange(len(found) + 1, dtype=np.int32) * found.shape[1]
    links = csr_array((weights.ravel(), found.flatten(), starts), (len(found), n_columns))
    links.eliminate_zeros()
    return links


def neighbour_links(texts: Vectors, n_neighbours: int) -> csr_array:
    """(texts, texts), symmetric: the weights of the links from each text to its likest.

    A text in a crowd is near to everything, so part of its likeness to its own neighbours counts
    against it.
    """
    n_texts = texts[0].shape[0]
    chosen = np.linspace(0, n_texts - 1, min(n_texts, MOST_CANDIDATES)).round().astype(np.int32)
    found, likeness = nearest(texts, [part[chosen] for part in texts], 3 * n_neighbours // 2 + 1)
    found = chosen[found]
    likeness[found == np.arange(n_texts)[:, None]] = 0
    crowding = likeness[:, : _CROWD + 1].mean(axis=1)
    merit = np.where(likeness > 0, likeness - _CROWDING_PENALTY * crowding[found], -np.inf)
    order = np.argsort(-merit, axis=1, kind="stable")[:, :n_neighbours]
    best = np.arange(n_texts)[:, None], order
    links = ranked_links(found[best], likeness[best], n_texts)
    return links + links.T


def neighbour_graph(vectors: Floats | csr_array | Vectors, n_neighbours: int) -> csr_array:
    """`graph @ values` gives each text the mean of its neighbours' values, or 0 if it has none."""
    texts = vectors if isinstance(vectors, list | tuple) else [vectors]
    return as_shares(neighbour_links(texts, n_neighbours))


def _by_density(
    rows: Floats | csr_array, candidates: Floats | csr_array
) -> list[tuple[Floats | csr_array, Floats | csr_array]]:
    """Pairs of matrices whose products add up to `rows @ candidates.T`.

    Features that many texts hold would be most of a sparse product's work, so they are dense.
    """
    if isinstance(candidates, np.ndarray):
        return [(rows, candidates.T)]
    by_column = csr_array(candidates.T)
    is_common = np.diff(by_column.indptr) > max(_COMMON_SHARE * candidates.shape[0], _BLOCK)
    if is_common.sum() < _FEWEST_COMMON:
        return [(rows, by_column)]
    rare = diags_array(~is_common, dtype=np.float32) @ by_column
    return [(rows, rare), (rows[:, is_common], by_column[is_common].toarray())]


def _divided(rows: Rows, divisors: Floats) -> Rows:
    scales = 1 / np.where(divisors > 0, divisors, 1)
    return rows * scales[:, None] if isinstance(rows, np.ndarray) else diags_array(scales) @ rows


def _directions(rows: Floats) -> Floats:
    """The right singular vectors, as columns, strongest first."""
    return np.linalg.eigh((rows.T @ rows).astype(np.float64))[1][:, ::-1].astype(rows.dtype)


def _arrays(rows: csr_array) -> tuple[Ints, Ints, Floats]:
    """Unsigned, which spares each access the test for a negative index."""
    starts, columns = (
        np.asarray(each, np.int32).view(np.uint32) for each in (rows.indptr, rows.indices)
    )
    return starts, columns, np.asarray(rows.data, np.float32)


@kernel
def _add_products(
    starts: Ints,
    features: Ints,
    values: Floats,
    holder_starts: Ints,
    holders: Ints,
    holder_values: Floats,
    products: Floats,
) -> None:
    """Add the product of two sparse matrices to a dense one."""
    for row in range(len(products)):
        for at in range(starts[row], starts[row + 1]):
            feature, value = features[at], values[at]
            for held in range(holder_starts[feature], holder_starts[feature + 1]):
                products[row, holders[held]] += value * holder_values[held]


@kernel
def _scatter(starts: Ints, features: Ints, values: Floats, by_row: Floats, sums: Floats) -> None:
    """sums += sparse.T @ by_row."""
    for row in range(len(by_row)):
        for k in range(0, by_row.shape[1], SINGLES):
            weights = load(by_row, row, k)
            for at in range(starts[row], starts[row + 1]):
                add_to(sums, features[at], k, weights * values[at])


@kernel
def _gather(starts: Ints, features: Ints, values: Floats, by_feature: Floats, sums: Floats) -> None:
    """sums = sparse @ by_feature."""
    for row in range(len(sums)):
        for k in range(0, sums.shape[1], SINGLES):
            summed = zeros(sums)
            for at in range(starts[row], starts[row + 1]):
                summed = summed + load(by_feature, features[at], k) * values[at]
            store(sums, row, k, summed)


@kernel
def _keep_largest(table: Floats, columns: Ints, values: Floats) -> None:
    """Each row's largest cells, by insertion into lists that start as zeros."""
    last = values.shape[1] - 1
    for row in range(len(table)):
        for column in range(table.shape[1]):
            value, place = table[row, column], last
            if value <= values[row, last]:
                continue
            while place > 0 and values[row, place - 1] < value:
                values[row, place] = values[row, place - 1]
                columns[row, place] = columns[row, place - 1]
                place -= 1
            values[row, place], columns[row, place] = value, column
