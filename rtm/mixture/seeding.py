"""A first grouping of a sample of passages, by k-means.

From a random grouping, EM often leaves two clear kinds of passage in one component.
"""

import numpy as np

from rtm._core import threads
from rtm._core.arrays import Floats, Ints
from rtm.mixture.passages import Passages

DIMENSIONS = 1024
"""Words are hashed to this many columns, so that one dense product compares all passages."""
LARGEST_SAMPLE = 2000
CANDIDATES = 24
ROUNDS = 5


def draw_sample(passages: Passages, size: int, rng: np.random.Generator) -> Passages:
    n_passages = len(passages.starts) - 1
    wanted = min(max(16 * size, 400), LARGEST_SAMPLE, n_passages)
    return passages.select(np.sort(rng.choice(n_passages, wanted, replace=False)))


@threads.serial_blas
def cluster(passages: Passages, size: int, rng: np.random.Generator) -> Ints:
    """A component for each passage: greedy k-means++, then Lloyd's rounds."""
    similarity = _similarities(passages, rng)
    squares = similarity.diagonal()
    nearest = np.full(len(squares), 4 * squares.max() + 1)
    owner = np.zeros(len(squares), np.int64)
    for component in range(size):
        if not nearest.any():
            break
        candidates = rng.choice(len(squares), CANDIDATES, p=nearest / nearest.sum())
        distances = squares[candidates, None] + squares - 2 * similarity[candidates]
        best = distances[np.minimum(distances, nearest).sum(axis=1).argmin()]
        owner[best < nearest] = component
        nearest = np.minimum(nearest, best)
    for _ in range(ROUNDS):
        members = np.eye(size)[owner]
        sizes = np.maximum(members.sum(axis=0), 1)
        products = similarity @ members / sizes
        norms = (products * members).sum(axis=0) / sizes
        owner = np.where(members.any(axis=0), norms - 2 * products, np.inf).argmin(axis=1)
    return owner


def _similarities(passages: Passages, rng: np.random.Generator) -> Floats:
    """Inner products of the passages' square-rooted word counts, less their mean."""
    n_passages, n_words = len(passages.starts) - 1, len(passages.term_starts) - 1
    lengths = np.diff(passages.starts)
    columns = rng.permutation(n_words) % DIMENSIONS
    signs = rng.choice([-1.0, 1.0], n_words)
    cells = np.repeat(np.arange(n_passages) * DIMENSIONS, lengths) + columns[passages.words]
    steps = np.diff(np.sqrt(np.arange(lengths.max() + 1)))
    values = signs[passages.words] * steps[passages.repeats]
    sums = np.bincount(cells, values, n_passages * DIMENSIONS).reshape(n_passages, -1)
    vectors = sums / np.sqrt(lengths)[:, None]
    vectors -= vectors.mean(axis=0)
    # Sums of whole numbers this small are exact, so no result depends on the order of BLAS's work.
    vectors *= 2000 / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    whole = np.rint(vectors).astype(np.float32)
    return (whole @ whole.T).astype(np.float64)
