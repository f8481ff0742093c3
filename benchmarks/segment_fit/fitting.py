"""The segmenter's weights, each by the likelihood of the true boundaries."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.segment_fit.examples import Example
from filters.segmentation.chances import (
    Regression,
    Splice,
    Weights,
    if_spliced,
    may_be_spliced,
    on_one_subject,
    prose_places,
    turn_places,
)
from filters.segmentation.clues import Clues, Measures
from rtm._core.arrays import Bools, Floats

SPLICED, SHUFFLED = "spliced", "shuffled"
_RIDGE, _GENTLE = 5.0, 0.1
# Cutting a shuffled text counts as this many times worse than leaving a real one whole.
_SHUFFLED_WEIGHT = 2.0
_DIGITS = 4

Experts = tuple[Regression, Regression]
Rows = tuple[Measures, Bools, float]
"""Some cases' measures and outcomes, and the weight of each."""


def fit(examples: Sequence[Example]) -> Weights:
    spliced = [each for each in examples if each.kind == SPLICED]
    real = [each for each in examples if each.kind not in (SPLICED, SHUFFLED)]
    prose = [each for each in real if not each.clues.conversation]
    talks = [each for each in real if each.clues.conversation]
    experts = (
        _regress(_places(prose, prose_places, lambda clues: clues.prose, balanced=True)),
        _regress(_places(talks, turn_places, lambda clues: clues.conversation, balanced=False)),
    )
    splice = _splice(spliced, experts)
    either = [each for each in real + spliced if may_be_spliced(each.clues)[0]]
    orders = [_whole(e.clues.order, True) for e in real + spliced]
    orders += [
        _whole(e.clues.order, False, _SHUFFLED_WEIGHT) for e in examples if e.kind == SHUFFLED
    ]
    return Weights(*experts, _splicing(either, experts, splice), _regress(orders, _GENTLE), splice)


def _places(
    examples: Sequence[Example],
    where: Callable[[Clues], Bools],
    measured: Callable[[Clues], Measures],
    balanced: bool,
) -> list[Rows]:
    """If `balanced`, every set counts for as many boundaries."""
    changes = Counter(each.kind for each in examples for _ in each.text.boundaries)
    rows = []
    for each in examples:
        taken = where(each.clues)
        measures = {name: values[taken] for name, values in measured(each.clues).items()}
        weight = changes.total() / len(changes) / changes[each.kind] if balanced else 1.0
        rows.append((measures, each.is_change[taken], weight))
    return rows


def _whole(measures: Measures, outcome: bool, weight: float = 1.0) -> Rows:
    return {name: values[:1] for name, values in measures.items()}, np.array([outcome]), weight


def _regress(rows: Sequence[Rows], ridge: float = _RIDGE) -> Regression:
    """Logistic regression by Newton's method, with a ridge on all but the intercept."""
    names = list(rows[0][0])
    table = np.vstack([np.column_stack([measures[k] for k in names]) for measures, _, _ in rows])
    outcomes = np.concatenate([outcome for _, outcome, _ in rows])
    weights = np.concatenate([np.full(len(outcome), weight) for _, outcome, weight in rows])
    design = np.column_stack((np.ones(len(table)), table))
    penalty, found = np.diag([0.0] + [ridge] * len(names)), np.zeros(len(names) + 1)
    for _ in range(200):
        chance = expit(design @ found)
        curvature = (design.T * (weights * chance * (1 - chance))) @ design + penalty
        step = np.linalg.solve(
            curvature, design.T @ (weights * (outcomes - chance)) - penalty @ found
        )
        found += step / max(np.abs(step).max() / 2, 1)
        if np.abs(step).max() < 1e-6:
            break
    intercept, *slopes = found.round(_DIGITS).tolist()
    ranges = np.column_stack((table.min(axis=0), table.max(axis=0))).round(_DIGITS).tolist()
    return Regression(
        intercept, dict(zip(names, slopes, strict=True)), dict(zip(names, ranges, strict=True))
    )


def log_loss(probability: Floats, is_change: Bools) -> float:
    return float(-np.log(np.where(is_change, probability, 1 - probability) + 1e-6).sum())


def _splice(examples: Sequence[Example], experts: Experts) -> Splice:
    cues = [on_one_subject(each.clues, *experts)[0] for each in examples]

    def loss(values: Floats) -> float:
        return sum(
            log_loss(if_spliced(each.clues, cue, Splice(*values)), each.is_change)
            for each, cue in zip(examples, cues, strict=True)
        )

    has_meaning = examples[0].clues.bands.meaning is not None
    first = np.array([0.5, 0.2, 0.1 * has_meaning, 0.5, 0.0])
    bounds = [(0, 1), (0, 1), (0, 1 * has_meaning), (0, 2), (-5, 5)]
    options = {"eps": 1e-3, "ftol": 1e-4}  # The lattice's bands are in single precision.
    found = minimize(loss, first, method="L-BFGS-B", bounds=bounds, options=options).x
    return Splice(*found.round(_DIGITS).tolist())


def _splicing(examples: Sequence[Example], experts: Experts, splice: Splice) -> Regression:
    """Starts by telling splices from other texts, and ends at the best blend of the two models."""
    first = _regress([_whole(e.clues.splicing, e.kind == SPLICED) for e in examples], _GENTLE)
    alone = [on_one_subject(each.clues, *experts)[0] for each in examples]
    spliced = np.concatenate(
        [if_spliced(each.clues, p, splice) for each, p in zip(examples, alone, strict=True)]
    )
    whole, is_change = np.concatenate(alone), np.concatenate([each.is_change for each in examples])
    design = np.array([[1, *(e.clues.splicing[k][0] for k in first.weights)] for e in examples])
    sizes = [len(each) for each in alone]

    def loss(values: Floats) -> float:
        blend = whole + expit(design @ values).repeat(sizes) * (spliced - whole)
        return log_loss(blend, is_change) + _GENTLE * float(values[1:] @ values[1:]) / 2

    start = np.array([first.intercept, *first.weights.values()])
    intercept, *slopes = minimize(loss, start, method="L-BFGS-B").x.round(_DIGITS).tolist()
    return Regression(intercept, dict(zip(first.weights, slopes, strict=True)), first.ranges)
