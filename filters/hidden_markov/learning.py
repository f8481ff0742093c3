"""Leave-one-out EM for the subjects' words and for the chain.

E step   weigh each unit's terms under each subject, and run the `chain`
M step   count each subject's terms, the moves between subjects and the segments' lengths
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from filters.hidden_markov.chain import Chain, Posterior, infer
from filters.hidden_markov.evidence import count, weigh
from filters.hidden_markov.units import Units
from rtm._core import integrity
from rtm._core.arrays import Floats
from rtm.storable import storable

ASIDE, COARSE_ASIDE = 0.1, 0.002
"""The chance that a sentence, or a longer unit, is on any subject, whatever its segment's."""
QUESTION_WEIGHT = 2.0
"""Of the guide's questions. They have counts of their own, so that having none is no evidence."""
CUE_POWER = 0.35
"""To which the single-text segmenter's odds of a change are raised."""
AGES = 10
FIRST_HAZARDS = (0.12, 0.4)
"""Before any are learned, among sentences and among exchanges."""
YOUNG_HAZARDS = (0.005, 0.05)
"""The most after one sentence and after two. Left free, each sentence would be a segment."""
_SUREST = 40.0
_PRIOR_SEGMENTS = 10.0
_OPENING_PRIOR = 2.0


@storable
@dataclass(eq=False, repr=False)
class SubjectChain:
    """What is learned: the parts of a `Chain`, and the subjects' words."""

    first: Floats
    transitions: Floats
    hazards: Floats
    counts: Floats
    question_counts: Floats
    """(terms, K): in all that is said, and in the guide's questions."""
    openings: Floats
    """Per term, the factor on the odds of a change where an interviewer says it."""

    def is_consistent(self) -> bool:
        n_terms, size = self.counts.shape
        shapes = ((size,), (size, size), (2, AGES), (n_terms, size), (n_terms, size), (n_terms,))
        arrays = (getattr(self, field.name) for field in fields(self))
        return size > 0 and all(map(integrity.are_amounts, arrays, shapes))


class Fit(NamedTuple):
    subjects: SubjectChain
    posterior: Posterior
    evidence: Floats
    """(units, K): log p(unit | subject) / p(unit | the collection)."""

    @property
    def size(self) -> int:
        return self.evidence.shape[1]

    @property
    def log_likelihood(self) -> float:
        return float(self.posterior.log_likelihood.sum())


def from_shares(units: Units, shares: Floats, moves: Floats | None = None) -> Fit:
    """One round, from a guess at each unit's subject."""
    size = shares.shape[1]
    nothing = np.zeros((2, AGES))
    chain = _chain(
        units, shares, np.zeros((size, size)) if moves is None else moves, *[nothing] * 2
    )
    openings = np.ones(units.bags.shape[1])
    return expect(units, SubjectChain(*chain, *_counts(units, shares), openings), shares)


def improve(units: Units, fit: Fit, rounds: int, tolerance: float = 1e-3) -> Fit:
    """Up to so many rounds, until one gains less than `tolerance` a unit."""
    for _ in range(rounds):
        before, fit = fit, step(units, fit.posterior)
        if abs(fit.log_likelihood - before.log_likelihood) < tolerance * len(units.tokens):
            break
    return fit


def step(units: Units, posterior: Posterior) -> Fit:
    return expect(units, maximise(units, posterior), posterior.subjects)


def maximise(units: Units, posterior: Posterior) -> SubjectChain:
    shares = posterior.subjects
    chain = _chain(units, shares, posterior.moves, posterior.ended, posterior.reached)
    return SubjectChain(*chain, *_counts(units, shares), _openings(units, posterior.change))


def expect(units: Units, subjects: SubjectChain, own: Floats | None = None) -> Fit:
    """`own` are the units' shares in the counts, if they have any."""
    evidence = weigh(units, subjects.counts, own)
    if units.questions.nnz:
        questions = units._replace(bags=units.questions)
        evidence += QUESTION_WEIGHT * weigh(questions, subjects.question_counts, own)
    likelihood = np.exp(np.clip(evidence, -_SUREST, _SUREST))
    aside = np.where(units.is_coarse, COARSE_ASIDE, ASIDE)[units.run_of, None].astype(np.float32)
    usual = (subjects.counts.sum(axis=0) + 1e-9).astype(np.float32)
    on_any = aside * (likelihood @ (usual / usual.sum()))[:, None]
    likelihood *= 1 - aside
    likelihood += on_any
    cues = units.cues(CUE_POWER)
    if units.asked.nnz:
        n_asked = np.maximum(np.diff(units.asked.indptr), 1)
        cues = cues + units.asked @ np.log(subjects.openings) / np.sqrt(n_asked)
    chain = Chain(subjects.first, subjects.transitions, subjects.hazards)
    posterior = infer(chain, likelihood, units.runs, units.is_coarse, cues, units.given)
    return Fit(subjects, posterior, evidence)


def _counts(units: Units, shares: Floats) -> tuple[Floats, Floats]:
    said = count(units, shares)
    if not units.questions.nnz:
        return said, np.zeros_like(said)
    return said, count(units._replace(bags=units.questions), shares)


def _chain(units: Units, shares: Floats, moves: Floats, ended: Floats, reached: Floats) -> Chain:
    size = shares.shape[1]
    usual = shares.sum(axis=0, dtype=np.float64) + 1e-6
    usual /= usual.sum()
    first = shares[units.runs[:-1]].sum(axis=0) + 2 * usual
    # A move seen once may be this very run's, so it is discounted.
    transitions = moves**2 / (moves + 1) + (2 + np.minimum(moves, 1).sum(axis=1))[:, None] * usual
    if size > 1:
        np.fill_diagonal(transitions, 0)
    overall = (ended.sum(axis=1) + FIRST_HAZARDS) / (reached.sum(axis=1) + 1)
    hazards = (ended + _PRIOR_SEGMENTS * overall[:, None]) / (reached + _PRIOR_SEGMENTS)
    young = hazards[0, : len(YOUNG_HAZARDS)]
    np.minimum(young, YOUNG_HAZARDS, out=young)
    return Chain(
        first / first.sum(),
        transitions / transitions.sum(axis=1, keepdims=True),
        np.clip(hazards, 1e-4, 0.99) * (size > 1),
    )


def _openings(units: Units, change: Floats) -> Floats:
    """A guide's questions come to open segments, and prompts such as "Go on" not to."""
    if not units.asked.nnz:
        return np.ones(units.bags.shape[1])
    opens = change.copy()
    opens[units.runs[:-1]] = 1
    usual = np.clip(opens[np.diff(units.asked.indptr) > 0].mean(), 0.01, 0.99)
    uses = units.asked.sum(axis=0)
    # The first use is discounted, as it may be the very unit that is being read.
    trust = np.maximum(uses - 1, 0) / (uses + _OPENING_PRIOR)
    chance = usual + trust * (units.asked.T @ opens / np.maximum(uses, 1) - usual)
    return chance / (1 - chance) * (1 - usual) / usual
