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

SPLICED, SHUFFLED, EXCERPT = "spliced", "shuffled", "excerpt"
_RIDGE, _GENTLE = 5.0, 0.1
# Missing a text's order, or that it is a splice, counts as this many times worse than the reverse.
_MISS = 2.0
_DIGITS = 4

Experts = tuple[Regression, Regression]
Rows = tuple[Measures, Bools, float]
"""Some cases' measures and outcomes, and the weight of each."""


def fit(examples: Sequence[Example]) -> Weights:
    spliced = [each for each in examples if each.kind == SPLICED]
    real = [each for each in examples if each.kind not in (SPLICED, SHUFFLED, EXCERPT)]
    prose = [each for each in real if not each.clues.conversation]
    talks = [each for each in real if each.clues.conversation]
    experts = (
        _regress(_places(prose, prose_places, lambda clues: clues.prose, balanced=True)),
        _regress(_places(talks, turn_places, lambda clues: clues.conversation, balanced=False)),
    )
    # Without excerpts to set against short splices, being short would pass for being spliced.
    either = [each for each in examples if each.kind != SHUFFLED and may_be_spliced(each.clues)[0]]
    splicing = [_whole(each.clues.splicing, each.kind == SPLICED) for each in either]
    order = [_whole(e.clues.order, e.kind != SHUFFLED) for e in examples if e.kind != EXCERPT]
    return Weights(
        *experts, _regress(splicing, _GENTLE), _regress(order, _GENTLE), _splice(spliced, experts)
    )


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


def _whole(measures: Measures, outcome: bool) -> Rows:
    first = {name: values[:1] for name, values in measures.items()}
    return first, np.array([outcome]), _MISS if outcome else 1.0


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
