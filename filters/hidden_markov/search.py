"""How many subjects there are, and a start from which EM finds them.

From a start with too many subjects, the most alike are merged for as long as the leave-one-out
likelihood allows. Then all are split in two and merged again, which frees subjects that were stuck
together. One start goes by words, and one by the position in the document.
"""

import numpy as np
from scipy.sparse import csr_array

from filters.hidden_markov.chain import Posterior
from filters.hidden_markov.learning import (
    CUE_POWER,
    QUESTION_WEIGHT,
    Fit,
    expect,
    from_shares,
    improve,
    maximise,
    step,
)
from filters.hidden_markov.units import Units, joined_rows
from rtm._core import threads
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.progress import Progress

SAMPLE_TERMS = 40_000
"""The search reads runs until they hold this many terms, so its time has a limit."""
FEWEST_RUNS = 12
SUBJECT_COST = 4.0
"""What a further subject must gain, in nats."""
ENTROPY_POWER = 0.4
"""The gain is divided by the subjects' entropy to this power: the halves of a subject must differ
by some share of what parts the subjects from each other."""
MOST_SUBJECTS = 64
_AMPLE_GAIN = 3.0
"""A gain of more nats a unit than this asks no more of a further subject."""
_MOST_AT_FIRST = 40
_PIECE = 4
_DIMENSIONS = 24
_REFUSALS = 3


def _sample_of(units: Units) -> Units:
    """The runs are in the order of their digests, which is as good as random."""
    enough = int(np.searchsorted(units.bags.indptr[units.runs], SAMPLE_TERMS))
    sample = units.select(np.arange(min(max(enough, FEWEST_RUNS), units.n_runs)))
    terms = np.flatnonzero(np.bincount(sample.bags.indices) > 1)
    bags, asked, questions = (m[:, terms] for m in (sample.bags, sample.asked, sample.questions))
    return sample._replace(bags=bags, asked=asked, questions=questions)


def search(units: Units, at_least: int, rng: np.random.Generator, progress: Progress) -> Fit:
    """The best fit found. Its starts have `at_least` so many subjects, if the text has room."""
    sample = _sample_of(units)
    fit = _search(sample, at_least, rng, progress)
    searched = units.select(np.arange(sample.n_runs))
    own = np.zeros((len(units.tokens), fit.size), np.float32)
    own[: len(sample.tokens)] = fit.posterior.subjects
    return expect(units, maximise(searched, fit.posterior), own)


def _search(units: Units, at_least: int, rng: np.random.Generator, progress: Progress) -> Fit:
    pieces = _pieces(units)
    n_pieces = pieces[-1] + 1
    size = min(max(min(n_pieces // 12, _MOST_AT_FIRST), 8, at_least), n_pieces)
    guesses = (_by_words(units, pieces, size, rng), _by_position(units, size))
    fits = threads.run(lambda guess: _settle(units, guess, 8), guesses)
    progress(0.6)
    best = max(fits, key=lambda fit: _worth(units, fit))
    for round in range(3):
        if best.size > MOST_SUBJECTS // 2:
            break
        halves = _halves(units, best.posterior, rng)
        fit = _settle(units, halves, 5)
        progress(0.7 + 0.1 * round)
        gain = _worth(units, fit) - _worth(units, best)
        best = fit if gain > 0 else best
        if gain < SUBJECT_COST:
            break
    return best


def _merged(posterior: Posterior, groups: Ints) -> Posterior:
    """With the subjects of each group as one."""
    member = np.eye(groups.max() + 1, dtype=np.float32)[groups]
    moves = member.T @ posterior.moves @ member
    return posterior._replace(subjects=posterior.subjects @ member, moves=moves)


def distances(fit: Fit) -> Floats:
    """(K, K): how much worse each subject reads the other's units, per unit, the lesser way."""
    shares = fit.posterior.subjects
    read = shares.T @ fit.evidence / (shares.sum(axis=0)[:, None] + 1)
    loss = read.diagonal()[:, None] - read
    return np.minimum(loss, loss.T) + np.diag(np.full(fit.size, np.inf))


def main_directions(
    bags: csr_array, pieces: Ints, groups: Ints, rng: np.random.Generator
) -> Floats:
    """Where each piece lies along the direction in which the pieces of its group vary most."""
    weighted = _weighted(bags, pieces)
    # With columns of its own for each group, one power iteration serves them all.
    columns = weighted.indices + np.repeat(groups, np.diff(weighted.indptr)) * weighted.shape[1]
    shape = (len(groups), (groups.max() + 1) * weighted.shape[1])
    apart = csr_array((weighted.data, columns, weighted.indptr), shape)
    along, sizes, across = rng.standard_normal(len(groups)), np.bincount(groups)[groups], apart.T
    for _ in range(8):
        along = apart @ (across @ along)
        along -= np.bincount(groups, along)[groups] / sizes
        along /= np.sqrt(np.bincount(groups, along**2))[groups] + 1e-12
    return along


def _halves(units: Units, posterior: Posterior, rng: np.random.Generator) -> Floats:
    """(units, 2 K): each subject's shares, parted in two."""
    shares, subjects = posterior.subjects, posterior.subjects.argmax(axis=1)
    pieces = _pieces(units, np.diff(subjects, prepend=-1) != 0)
    groups = subjects[np.diff(pieces, prepend=-1) > 0]
    is_second = main_directions(_stressed(units), pieces, groups, rng)[pieces, None] > 0
    return np.hstack((shares * ~is_second, shares * is_second))


def _worth(units: Units, fit: Fit) -> float:
    sizes = fit.posterior.subjects.sum(axis=0, dtype=np.float64) + 1e-9
    entropy = -(sizes / sizes.sum()) @ np.log(sizes / sizes.sum())
    at_stake = min(fit.log_likelihood, _AMPLE_GAIN * len(units.tokens))
    cost = at_stake * (1 - (1 + entropy) ** -ENTROPY_POWER) + SUBJECT_COST * fit.size
    return float(fit.log_likelihood - cost)


def _settle(units: Units, guess: Floats, rounds: int) -> Fit:
    return _merge_down(units, improve(units, from_shares(units, guess), rounds))


def _merge_down(units: Units, fit: Fit) -> Fit:
    """Several pairs at once while that works, then one by one."""
    at_once, refused = max(fit.size // 4, 1), 0
    while fit.size > 1 and refused < min(_REFUSALS, fit.size - 1):
        groups = pair_off(distances(fit), at_once, refused)
        tried = step(units, step(units, _merged(fit.posterior, groups)).posterior)
        if _worth(units, tried) > _worth(units, fit):
            fit, refused, at_once = tried, 0, min(at_once, max(tried.size // 4, 1))
        elif at_once > 1:
            at_once //= 2
        else:
            refused += 1
    return improve(units, fit, 5)


def pair_off(distance: Floats, n_pairs: int, skipped: int) -> Ints:
    """Groups that join the nearest pairs, after so many nearer ones."""
    groups, taken = np.arange(len(distance)), set[int]()
    pairs = np.column_stack(np.triu_indices(len(distance), 1))
    for i, j in pairs[np.argsort(distance[*pairs.T], kind="stable")[skipped:]].tolist():
        if len(taken) == 2 * n_pairs:
            break
        if not taken & {i, j}:
            groups[j] = i
            taken |= {i, j}
    return np.unique(groups, return_inverse=True)[1]


def _pieces(units: Units, is_cut: Bools | None = None) -> Ints:
    """Each unit's piece: an exchange, or a few sentences between likely changes."""
    cues = np.pad(units.cues(CUE_POWER), 1, constant_values=-np.inf)
    is_first = cues[1:-1] > np.maximum(cues[:-2], cues[2:]).clip(0)
    is_first = (is_first if is_cut is None else is_cut) | units.is_coarse[units.run_of]
    is_first[units.runs[:-1]] = True
    firsts = np.flatnonzero(is_first)
    sizes = np.diff(firsts, append=len(is_first))
    parts = np.maximum(sizes // _PIECE, 1)
    whole = np.repeat(np.arange(len(sizes)), sizes)
    within = np.arange(len(is_first)) - firsts[whole]
    return starts_of(parts)[whole] + within * parts[whole] // sizes[whole]


def _stressed(units: Units) -> csr_array:
    """The bags with the guide's questions. `_weighted` takes the root of each weight."""
    return units.bags + (1 + QUESTION_WEIGHT) ** 2 * units.questions


def _weighted(bags: csr_array, pieces: Ints) -> csr_array:
    """The pieces' tf-idf vectors, of length 1."""
    rows = np.searchsorted(pieces, np.arange(pieces[-1] + 2))
    summed = joined_rows(bags, rows)
    holders = np.bincount(summed.indices, minlength=bags.shape[1])
    rarity = np.log(len(rows) / (holders + 1)) * (holders > 1)
    values = np.sqrt(summed.data) * rarity[summed.indices]
    owners = np.repeat(np.arange(len(rows) - 1), np.diff(summed.indptr))
    values /= np.sqrt(np.bincount(owners, values**2))[owners] + 1e-9
    return csr_array((values.astype(np.float32), summed.indices, summed.indptr), summed.shape)


def _by_words(units: Units, pieces: Ints, size: int, rng: np.random.Generator) -> Floats:
    """Spherical k-means on the pieces' main directions, from centres that are far apart."""
    weighted = _weighted(_stressed(units), pieces)
    vectors = rng.standard_normal((weighted.shape[0], _DIMENSIONS), np.float32)
    for _ in range(6):
        vectors = weighted @ (weighted.T @ np.linalg.qr(vectors - vectors.mean(axis=0))[0])
    vectors = (vectors - vectors.mean(axis=0)).astype(np.float64)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    centres, far = np.zeros((size, vectors.shape[1])), np.full(len(vectors), 2.0)
    for centre in centres:
        centre[:] = vectors[rng.choice(len(far), p=far**2 / (far**2).sum())]
        far = np.clip(1 - vectors @ centre, 1e-6, far)
    for _ in range(8):
        member = np.eye(size, dtype=np.float32)[(vectors @ centres.T).argmax(axis=1)]
        centres = member.T @ vectors
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-12
    return member[pieces]


def _by_position(units: Units, size: int) -> Floats:
    """Each subject has a stretch of every run, as when all follow one plan."""
    sizes = np.diff(units.runs)
    size = int(np.clip(np.median(sizes / np.where(units.is_coarse, 1, _PIECE)), 2, size))
    shares = np.exp(-(((units.along[:, None] * size - np.arange(size) - 0.5) / 0.8) ** 2))
    return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
