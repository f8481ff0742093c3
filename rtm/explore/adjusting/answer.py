"""The numbers that answer a question, for every series."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from statsmodels.stats.multitest import multipletests

from rtm._core.arrays import Bools, Floats
from rtm._core.memo import lazy_property, remembered
from rtm._core.wording import plural
from rtm.explore.adjusting.design import Comparison, Design
from rtm.explore.adjusting.measures import Measures
from rtm.explore.adjusting.question import Question
from rtm.explore.adjusting.regression import Contrasts, Regression
from rtm.explore.adjusting.reruns import departures
from rtm.explore.adjusting.rows import Rows, rows_for
from rtm.explore.adjusting.variables import Level

FALSE_DISCOVERIES = 0.05
_CURVE_AT = np.linspace(0.01, 0.99, 41)
_MOST_REASONS = 3
_FEW_BEAR_IT = "One or two documents or clusters bear nearly all of its weight."

Cell = tuple[Level, Level | None]
"""A level of the compared column, and one of the moderator."""


class Expected(NamedTuple):
    """Shares at each value of the compared column, with the controls as they are on average."""

    cells: list[Cell]
    found: Contrasts
    reasons: list[str]
    """For each cell, why it has no interval, or nothing."""


@dataclass(eq=False)
class Answer:
    """Arrays are (comparisons, series), in the units of the `measures`' values."""

    measures: Measures
    rows: Rows
    baseline: str | None = None

    def __post_init__(self) -> None:
        self.design = design = Design(self.rows)
        self.comparisons: list[Comparison] = design.comparisons(self.baseline)
        self._contrasts = np.array([design.contrast(each) for each in self.comparisons])
        design.require_separable(self._contrasts)
        documents, words, cluster = self.rows.documents, self.measures.words, self.rows.cluster
        values = self.measures.values
        values = values[documents] if len(documents) < len(values) else values
        self._regression = Regression(
            design.matrix,
            values,
            self.rows.weights,
            cluster.codes if cluster else None,
            None if words is None else words[documents],
        )
        self.is_too_rare = self._regression.is_too_rare
        cells = [[cell[1:] for cell in each.cells] for each in self.comparisons]
        self.found, self.reasons = self._tested(self._contrasts, cells)
        if words is None:
            self.found = _within_reach(self.found, self.comparisons)
        if all(self.reasons):
            raise self.rows.refusal(self.reasons[0])

    @lazy_property
    def is_test(self) -> Bools:
        return np.isfinite(self.found.p) & self.measures.tested

    @lazy_property
    def adjusted_p(self) -> Floats:
        """Benjamini and Hochberg's, over all comparisons and series."""
        adjusted = np.full_like(self.found.p, np.nan)
        if self.is_test.any():
            adjusted[self.is_test] = multipletests(self.found.p[self.is_test], method="fdr_bh")[1]
        return adjusted

    @lazy_property
    def by_run(self) -> Floats | None:
        """(runs, comparisons, series). NaN where a run did not find the topic."""
        if self.measures.model is None:
            return None
        weights = self._regression.document_weights(self.design.reduced(self._contrasts))
        apart = departures(self.measures.model, self.rows.documents, np.nan_to_num(weights))
        return None if apart is None else self.found.estimate + apart

    @lazy_property
    def expected(self) -> Expected:
        moderator = self.rows.moderator
        within = moderator.levels() if moderator else [None]
        cells = [(at, each) for each in within for at in self.rows.compared.levels(_CURVE_AT)]
        contrasts = np.array([self.design.expected(*cell) for cell in cells])
        is_curve = self.rows.compared.numbers is not None
        found, reasons = self._tested(contrasts, [[cell] for cell in cells], is_curve)
        estimate, low, high = (x.clip(0, 1) for x in (found.estimate, found.low, found.high))
        return Expected(cells, found._replace(estimate=estimate, low=low, high=high), reasons)

    def shares_at(self, level: Level, within: Level | None) -> Floats:
        terms = self.design.reduced(self.design.expected(level, within)[None])
        return self._regression.estimates(terms)[0]

    @lazy_property
    def notes(self) -> list[str]:
        near = self.design.near_collinearity(self._contrasts)
        reasons = list(dict.fromkeys(filter(None, self.reasons)))
        if len(reasons) > _MOST_REASONS:
            lacking = plural(sum(map(bool, self.reasons)), "comparison")
            reasons[_MOST_REASONS:] = [f"In all, {lacking} have no interval, and each says why."]
        return list(filter(None, [self.rows.account, *reasons, near]))

    def _tested(
        self, contrasts: Floats, cells: list[list[Cell]], is_curve: bool = False
    ) -> tuple[Contrasts, list[str]]:
        """And why each has no interval, or nothing. `cells` are the shares that each adds up.

        A point of a curve draws on its neighbours, so it needs no documents of its own.
        """

        def first(cause: Callable[[Level, Level | None], str], own: list[Cell]) -> str:
            return next(filter(None, (cause(*cell) for cell in own)), "")

        unseen = [first(self.design.unseen, own) for own in cells]
        reasons = [
            reason or ("" if is_curve else first(self.design.too_few, own))
            for reason, own in zip(unseen, cells, strict=True)
        ]
        reduced = self.design.reduced(contrasts)
        reduced[list(map(bool, unseen))] = np.nan
        found = self._regression.test(reduced)
        for at in np.flatnonzero(np.isnan(found.low).all(axis=1)):
            if not reasons[at] and np.isnan(reduced[at]).any():
                others = self.design.entangled(contrasts[at : at + 1])
                reasons[at] = f"A group of “{self.rows.compared.name}” is collinear with {others}."
            reasons[at] = reasons[at] or _FEW_BEAR_IT
        withheld = np.array(list(map(bool, reasons)))[:, None] | self.is_too_rare
        return Contrasts(found.estimate, *np.where(withheld, np.nan, found[1:])), reasons


def _within_reach(found: Contrasts, comparisons: list[Comparison]) -> Contrasts:
    """Two shares differ by at most 1, and two such differences by at most 2."""
    most = np.array([[len(each.cells) / 2] for each in comparisons])
    return found._replace(
        low=found.low.clip(np.minimum(-most, found.estimate)),
        high=found.high.clip(max=np.maximum(most, found.estimate)),
    )


@remembered
def answer(measures: Measures, question: Question) -> Answer:
    return Answer(
        measures, rows_for(measures.corpus, question, measures.counted), question.baseline
    )
