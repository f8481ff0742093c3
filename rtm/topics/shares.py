"""The kernels of collapsed variational Bayes, CVB0 (Asuncion, Welling, Smyth and Teh 2009).

Each distinct (passage d, word w) pair holds a share of every topic k, whose target is

    share[k] ∝ (n[d, k] + α[k]) (n[w, k] + g[w, k] + β) / (n[k] + Σg[·, k] + Vβ)

where the counts n leave out the word itself. The guidance g (`rtm.topics.guidance`) is 0 in plain
LDA, and the table of word counts holds n + g. Shares are stored as fractions of the largest number
of an unsigned integer type, which keeps the largest table small and quick to stream.
"""

import math

import numpy as np

from rtm._core import lanes
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import inline_kernel, kernel
from rtm._core.lanes import (
    SINGLES,
    Lanes,
    add_to,
    at_least,
    load,
    reciprocal,
    rounded,
    store,
    total,
    zeros,
)
from rtm._core.unrolling import Unrolled, common_width, unrolled

BATCH = 8
"""This many pairs see the same counts, so that the processor can overlap their updates."""
# What a banned word weighs. It keeps a sum of targets above 0.
_NEXT_TO_NOTHING = np.float32(1e-12)
# Rows of the work table.
_ALPHA, _TOTAL, _INVERSE, CHANGE, _SCALES, _TARGETS = range(6)

Tables = tuple[Ints, Ints, Floats, Ints, Floats, Floats]
"""Each pair's passage, word, count and shares; then the counts by passage and by word."""


def work_table(alpha: Floats, smoothed_totals: Floats) -> Floats:
    """One call's own table. Its row `CHANGE` receives the change in the topics' totals."""
    work = lanes.table(_TARGETS + BATCH, len(alpha), np.float32)
    work[_ALPHA, : len(alpha)] = alpha
    work[_TOTAL] = smoothed_totals
    work[_INVERSE] = 1 / smoothed_totals
    return work


@kernel
def regroup(shares: Ints, plan: Ints, merged: Ints) -> None:
    whole = np.iinfo(shares.dtype).max
    for pair in range(len(shares)):
        old, new = shares[pair], merged[pair]
        for k in range(len(plan)):
            to = np.uint64(plan[k])  # A signed index would be checked for counting from the end.
            new[to] = min(np.int64(new[to]) + old[k], whole)


@kernel
def add_up(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
) -> None:
    for pair in range(len(words)):
        held = zeros(word_counts)
        for k in range(0, shares.shape[1], SINGLES):
            held = held + load(shares, pair, k)
        weight = counts[pair] / max(total(held), np.float32(1))
        for k in range(0, shares.shape[1], SINGLES):
            expected = load(shares, pair, k) * weight
            add_to(passage_counts, passages[pair], k, expected)
            add_to(word_counts, words[pair], k, expected)


@inline_kernel
def _target(
    own: Lanes, counted: tuple[Lanes, Lanes], work: Floats, k: int, beta: np.float32
) -> Lanes:
    """The formula of this module's docstring."""
    in_passage = at_least(counted[0] - own, 0) + load(work, _ALPHA, k)
    in_topic = at_least(counted[1] - own + beta, _NEXT_TO_NOTHING)
    return in_passage * (in_topic * load(work, _INVERSE, k))


def update(tables: Tables, work: Floats, beta: float, step: float) -> None:
    """Move each pair's shares `step` times the way to their target, and the counts with them."""
    _update(*tables, work, np.float32(beta), np.float32(step), unrolled(work))


@kernel
def _update(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
    work: Floats,
    beta: np.float32,
    step: np.float32,
    known: Unrolled,
) -> None:
    width = common_width(known, SINGLES, shares, passage_counts, word_counts, work)
    whole = np.float32(np.iinfo(shares.dtype).max)
    unit = np.float32(1) / whole
    retreat = (step - np.float32(1)) / step * unit
    for first in range(0, len(words), BATCH):
        size = min(BATCH, len(words) - first)
        for i in range(size):
            pair = first + i
            passage, word = passages[pair], words[pair]
            norm = zeros(work)
            for k in range(0, width, SINGLES):
                counted = load(passage_counts, passage, k), load(word_counts, word, k)
                target = _target(load(shares, pair, k) * unit, counted, work, k, beta)
                store(work, _TARGETS + i, k, target)
                norm = norm + target
            work[_SCALES, i] = total(norm) * retreat
        for i in range(size):
            norm, back = zeros(work), work[_SCALES, i]
            for k in range(0, width, SINGLES):
                beyond = load(work, _TARGETS + i, k) - load(shares, first + i, k) * back
                store(work, _TARGETS + i, k, at_least(beyond, 0))
                norm = norm + at_least(beyond, 0)
            work[_SCALES, i] = whole / total(norm)
        for i in range(size):
            pair = first + i
            passage, word = passages[pair], words[pair]
            scale, weight = work[_SCALES, i], counts[pair] * unit
            for k in range(0, width, SINGLES):
                share = rounded(load(work, _TARGETS + i, k) * scale)
                change = (share - load(shares, pair, k)) * weight
                store(shares, pair, k, share)
                add_to(passage_counts, passage, k, change)
                add_to(word_counts, word, k, change)
                add_to(work, CHANGE, k, change)
        for k in range(0, width, SINGLES):
            smoothed = at_least(load(work, _TOTAL, k) + load(work, CHANGE, k), beta)
            store(work, _INVERSE, k, reciprocal(smoothed))


@kernel
def score(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
    work: Floats,
    beta: np.float32,
    others: Floats,
    stride: int,
) -> float:
    """The mean log of the targets' sum over `others`: a leave-one-out prediction of each word."""
    unit = np.float32(1 / np.iinfo(shares.dtype).max)
    log_likelihood = n_words = 0.0
    for pair in range(0, len(words), stride):
        passage, word = passages[pair], words[pair]
        norm = zeros(work)
        for k in range(0, shares.shape[1], SINGLES):
            counted = load(passage_counts, passage, k), load(word_counts, word, k)
            norm = norm + _target(load(shares, pair, k) * unit, counted, work, k, beta)
        log_likelihood += counts[pair] * math.log(total(norm) / others[passage])
        n_words += counts[pair]
    return log_likelihood / n_words
