"""How many subjects there are, and a start from which EM finds them.

From a start with too many subjects, the most alike are merged for as long as the leave-one-out
likelihood allows. Then all are split in two and merged again, which frees subjects that were stuck
together. One start goes by words, and one by the position in the document.
"""

import numpy as np
from scipy.sparse import csr_array

from filters.hidden_markov.chain import Posterior
from filters.hidden_markov.learning import Fit, from_shares, improve, step
from filters.hidden_markov.units import Units
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.progress import Progress

SAMPLE_TERMS = 60_000
"""The search reads runs until they hold this many terms, so its time has a limit."""
FEWEST_RUNS = 12
SUBJECT_COST = 4.0
"""What a further subject must gain, in nats."""
ENTROPY_POWER = 0.4
"""The gain is divided by the subjects' entropy to this power: the halves of a subject must differ
by some share of what parts the subjects from each other."""
MOST_SUBJECTS = 64
_MOST_AT_FIRST = 40
_PIECE = 4
_DIMENSIONS = 24
_REFUSALS = 3


def sample_of(units: Units) -> Units:
    """The runs are in the order of their digests, which is as good as random."""
    enough = np.searchsorted(units.bags.indptr[units.runs], SAMPLE_TERMS)
    return units.select(np.arange(min(max(enough, FEWEST_RUNS), units.n_runs)))


def search(units: Units, at_least: int, rng: np.random.Generator, progress: Progress) -> Fit:
    """The best fit found. Its starts have `at_least` so many subjects, if the text has room."""
    pieces = _pieces(units)
    n_pieces = pieces[-1] + 1
    size = min(max(min(n_pieces // 12, _MOST_AT_FIRST), 8, at_least), n_pieces)
    fits = []
    for guess in (_by_words(units, pieces, size, rng), _by_position(units, size)):
        fits.append(_merge_down(units, improve(units, from_shares(units, guess), 8)))
        progress(0.3 * len(fits))
    best = max(fits, key=lambda fit: _worth(units, fit))
    for round in range(3):
        if best.size > MOST_SUBJECTS // 2:
            break
        halves = np.hstack([halve(units, best.posterior, k, rng) for k in range(best.size)])
        fit = _merge_down(units, improve(units, from_shares(units, halves), 5))
        progress(0.7 + 0.1 * round)
        gain = _worth(units, fit) - _worth(units, best)
        best = fit if gain > 0 else best
        if gain < SUBJECT_COST:
            break
    return best


def merged(posterior: Posterior, groups: Ints) -> Posterior:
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


def halve(units: Units, posterior: Posterior, subject: int, rng: np.random.Generator) -> Floats:
    """(units, 2): a subject's shares, parted along the direction in which its pieces vary most."""
    shares = posterior.subjects[:, subject]
    rows = np.flatnonzero(posterior.subjects.argmax(axis=1) == subject)
    is_second = np.zeros(len(shares), np.bool_)
    if len(rows) > 1:
        pieces = np.unique(_pieces(units, posterior.change > 0.5)[rows], return_inverse=True)[1]
        is_second[rows] = main_direction(units.bags[rows], pieces, rng)[pieces] > 0
    return np.column_stack((shares * ~is_second, shares * is_second))


def main_direction(bags: csr_array, pieces: Ints, rng: np.random.Generator) -> Floats:
    """Where each piece lies along the direction in which they vary most."""
    return _vectors(bags, pieces, 1, rng)[:, 0]


def _worth(units: Units, fit: Fit) -> float:
    sizes = fit.posterior.subjects.sum(axis=0, dtype=np.float64) + 1e-9
    entropy = -(sizes / sizes.sum()) @ np.log(sizes / sizes.sum())
    return float(fit.log_likelihood / (1 + entropy) ** ENTROPY_POWER - SUBJECT_COST * fit.size)


def _merge_down(units: Units, fit: Fit) -> Fit:
    """Several pairs at once while that works, then one by one."""
    at_once, refused = max(fit.size // 4, 1), 0
    while fit.size > 1 and refused < min(_REFUSALS, fit.size - 1):
        groups = pair_off(distances(fit), at_once, refused)
        tried = step(units, step(units, merged(fit.posterior, groups)).posterior)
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
        if len(taken) < 2 * n_pairs and not taken & {i, j}:
            groups[j] = i
            taken |= {i, j}
    return np.unique(groups, return_inverse=True)[1]


def _pieces(units: Units, is_cut: Bools | None = None) -> Ints:
    """Each unit's piece: an exchange, or a few sentences between likely changes."""
    cues = np.pad(units.cues, 1, constant_values=-np.inf)
    is_first = (units.cues > np.maximum(cues[:-2], cues[2:])) & (units.cues > 0)
    is_first = (is_first if is_cut is None else is_cut) | units.is_coarse[units.run_of]
    is_first[units.runs[:-1]] = True
    firsts = np.flatnonzero(is_first)
    sizes = np.diff(firsts, append=len(is_first))
    parts = np.maximum(sizes // _PIECE, 1)
    whole = np.repeat(np.arange(len(sizes)), sizes)
    within = np.arange(len(is_first)) - firsts[whole]
    return starts_of(parts)[whole] + within * parts[whole] // sizes[whole]


def _vectors(bags: csr_array, pieces: Ints, dimensions: int, rng: np.random.Generator) -> Floats:
    """The pieces' centred tf-idf vectors along their main directions, by subspace iteration."""
    summed = csr_array((np.ones(len(pieces)), (pieces, np.arange(len(pieces))))) @ bags
    holders = summed.sign().sum(axis=0)
    weighted = summed.sqrt() * (np.log((summed.shape[0] + 1) / (holders + 1)) * (holders > 1))
    weighted = csr_array(weighted / (np.sqrt(weighted.power(2).sum(axis=1))[:, None] + 1e-9))
    vectors = rng.standard_normal((summed.shape[0], min(dimensions, summed.shape[0])))
    for _ in range(8):
        vectors = weighted @ (weighted.T @ np.linalg.qr(vectors - vectors.mean(axis=0))[0])
    return vectors - vectors.mean(axis=0)


def _by_words(units: Units, pieces: Ints, size: int, rng: np.random.Generator) -> Floats:
    """Spherical k-means on the pieces, from centres that are far apart."""
    vectors = _vectors(units.bags, pieces, _DIMENSIONS, rng)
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
