"""Topics that come back: the consensus of many short runs.

One run ends in one of many local optima, and which one is chance. So each of several runs forms
topics, with spares, on its own sample of the passages. All their topics are clustered, and the mean
of each cluster is where training on the whole text starts. What one run alone found averages away.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from rtm._core import lanes, threads
from rtm._core.arrays import Floats
from rtm.executors import Executor, task_progress
from rtm.progress import Progress, portion
from rtm.topics import collapsed
from rtm.topics.collapsed import Collapsed
from rtm.topics.consensus import consensus
from rtm.topics.guidance import Guides
from rtm.topics.leading_words import leading
from rtm.topics.pairs import Pairs
from rtm.topics.priors import Priors

# `python -m benchmarks topic_stability` shows what these constants give.
_SPARE, _FEWEST_SPARES = 0.6, 4
_SAMPLE_PART, _FEWEST_PAIRS = 0.25, 180_000
_FIRST_PART, _SWEEPS = 0.05, 10
_RUN_BETA = 0.04
_WORDS_KEPT, _FEWEST_USES = 2500, 0.1
_LEAST_BYTES_AT_ONCE = 2**28


@dataclass(frozen=True)
class Pool:
    topics: Floats
    """(words, topics): the consensus, as counts."""
    runs: csr_array
    """(runs × their topics, words): what each run found, as counts of the whole text."""


@dataclass(frozen=True)
class _Job:
    pairs: Pairs
    n_topics: int
    priors: Priors
    guides: Guides


def pool(
    pairs: Pairs,
    priors: Priors,
    guides: Guides,
    seed: int,
    n_runs: int,
    executor: Executor,
    progress: Progress,
) -> Pool:
    """As many topics as `priors` has, the guided ones first. No two seeds share a run."""
    n_topics = len(priors.alpha)
    at_once = _runs_at_once(len(pairs), pairs.n_passages, pairs.n_symbols, n_topics)
    batches = [
        [(seed, run) for run in batch.tolist()]
        for batch in np.array_split(np.arange(n_runs), min(at_once, n_runs))
    ]
    done = executor.map(_run_each, _Job(pairs, n_topics, priors, guides), batches, progress)
    runs = vstack([found for batch in done for found in batch], format="csr")
    return Pool(consensus(runs, n_runs, n_topics, len(guides)).T, runs)


def memory_needed(n_pairs: int, n_passages: int, n_words: int, n_topics: int, n_runs: int) -> int:
    """Peak bytes while the runs are made, or while they are clustered."""
    sizes = n_pairs, n_passages, n_words, n_topics
    running = min(_runs_at_once(*sizes), threads.count(), n_runs) * _run_bytes(*sizes)
    n_found, n_kept = n_runs * _with_spares(n_topics), min(n_words, _WORDS_KEPT)
    return 16 * n_pairs + 8 * n_found * n_kept + max(running, 4 * n_found * (n_found + 5 * n_kept))


def _run_each(job: _Job, seeds: list[tuple[int, int]]) -> list[csr_array]:
    return [
        _run(job, seed, portion(task_progress, done / len(seeds), (done + 1) / len(seeds)))
        for done, seed in enumerate(seeds)
    ]


def _run(job: _Job, seed: tuple[int, int], progress: Progress) -> csr_array:
    """(topics with spares, words), scaled up to the whole text."""
    random, whole = np.random.default_rng(seed), job.pairs
    part = _sample_size(len(whole)) / len(whole)
    chosen = random.permutation(whole.n_passages)[: math.ceil(part * whole.n_passages)]
    sample = whole if part == 1 else Pairs.of(whole.matrix()[chosen])
    share = float(sample.counts.sum(dtype=np.float64) / whole.counts.sum(dtype=np.float64))

    state = Collapsed(sample, _with_spares(job.n_topics, len(job.guides)), random, np.uint16)
    state.guide(job.guides.guidance(state.n_topics, share))
    first = min(max(_FIRST_PART, job.n_topics / np.count_nonzero(sample.passage_lengths)), 1)
    state.scatter(first)
    parts = np.append(np.geomspace(first, 1, _SWEEPS), 1)
    state.form(job.priors.alpha[0], _RUN_BETA, parts, progress)
    counts = state.own_word_counts()
    cells = np.flatnonzero(counts >= _FEWEST_USES)
    words, topics = np.divmod(cells.astype(np.int32), state.n_topics)
    found = csr_array((counts.ravel()[cells] / share, (topics, words)), counts.T.shape)
    return leading(found, _WORDS_KEPT)


def _with_spares(n_topics: int, n_guided: int = 0) -> int:
    """A spare would take a part of a guided topic's subject away, so only free topics get them."""
    n_free = n_topics - n_guided
    return n_topics + (max(int(_SPARE * n_free), _FEWEST_SPARES) if n_free else 0)


def _sample_size(n_pairs: int) -> int:
    return min(max(int(_SAMPLE_PART * n_pairs), _FEWEST_PAIRS), n_pairs)


def _run_bytes(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    width = _with_spares(n_topics) + -_with_spares(n_topics) % lanes.SINGLES
    return (2 * width + 32) * _sample_size(n_pairs) + width * (4 * n_passages + 40 * n_words)


def _runs_at_once(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    """So few that a large text needs no more memory than one run over all of it would."""
    sizes = n_pairs, n_passages, n_words, n_topics
    allowed = max(collapsed.memory_needed(*sizes) * 2 // 3, _LEAST_BYTES_AT_ONCE)
    return max(allowed // _run_bytes(*sizes), 1)
