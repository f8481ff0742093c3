"""The regression that answers a question, and the comparisons to read from it."""

from math import prod
from typing import NamedTuple

import numpy as np
from scipy import linalg

from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.wording import listed, plural
from rtm.errors import InputError
from rtm.explore.adjusting.rows import Rows
from rtm.explore.adjusting.variables import Level, Variable
from rtm.explore.intervals import FEWEST_DOCUMENTS

MOST_LEVELS = 50
_MOST_TERMS = 300
_SINGULAR = 1e-9
_MOST_INFLATION = 10
_BEYOND_RANGE = 0.1
"""A group's curve is trusted for this share of its own range past either end."""


class Comparison(NamedTuple):
    """`level` against `baseline`: in all, `within` a moderator's level, or within one against
    `within_baseline`, which is a difference of differences."""

    level: Level
    baseline: Level
    within: Level | None = None
    within_baseline: Level | None = None

    @property
    def cells(self) -> list[tuple[int, Level, Level | None]]:
        """The sign and the levels of each expected share that it adds up."""
        sides = [(1, self.within), *[(-1, self.within_baseline)] * bool(self.within_baseline)]
        ends = (1, self.level), (-1, self.baseline)
        return [(sign * side, level, within) for side, within in sides for sign, level in ends]


class Design:
    """A constant, the compared column, the moderator, their products, and the controls."""

    def __init__(self, rows: Rows) -> None:
        self.rows, compared, moderator = rows, rows.compared, rows.moderator
        _require_usable(rows)
        self._held = {control.name: control.columns(control.values) for control in rows.controls}
        own = self._own_terms(compared.values, moderator.values if moderator else None)
        whole = np.hstack([own, *self._held.values()])
        self._typical = np.average(whole[:, own.shape[1] :], 0, rows.weights)
        self._gram = whole.T @ whole
        widths = [own.shape[1], *(block.shape[1] for block in self._held.values())]
        self._owners = np.repeat(np.arange(-1, len(self._held)), widths)
        """For each term, its control, or -1."""
        self._independent = _independent(self._gram)
        self.matrix: Floats = whole[:, self._independent]
        if len(rows.documents) < len(self._independent) + FEWEST_DOCUMENTS:
            raise rows.refusal(
                f"{plural(len(rows.documents), 'document')} are too few for the "
                f"{len(self._independent)} terms of this comparison. Compare fewer groups, or hold "
                "fewer columns constant."
            )

    def comparisons(self, baseline: str | None = None) -> list[Comparison]:
        compared, moderator = self.rows.compared, self.rows.moderator
        levels = compared.levels()
        labels = [level.label for level in levels]
        if baseline is not None and baseline not in labels:
            raise InputError(
                f"“{compared.name}” has no value “{baseline}” to compare with. "
                f"Choose {listed([f'“{label}”' for label in labels], 'or')}."
            )
        first = levels.pop(0 if baseline is None else labels.index(baseline))
        if moderator is None:
            return [Comparison(level, first) for level in levels]
        within = moderator.levels()
        return [Comparison(level, first, each) for level in levels for each in within] + [
            Comparison(level, first, each, within[0]) for level in levels for each in within[1:]
        ]

    def expected(self, level: Level, within: Level | None) -> Floats:
        """The terms of the share at some levels, averaged over the documents' controls."""
        values = np.array([level.value]), np.array([within.value]) if within else None
        return np.concatenate([self._own_terms(*values)[0], self._typical])

    def contrast(self, comparison: Comparison) -> Floats:
        cells = comparison.cells
        return np.sum([sign * self.expected(level, within) for sign, level, within in cells], 0)

    def reduced(self, contrasts: Floats) -> Floats:
        """In the terms of `matrix`. NaN for those that the documents do not determine."""
        is_known = self._are_known(contrasts)
        return np.where(is_known[:, None], contrasts[:, self._independent], np.nan)

    def members(self, level: Level, within: Level | None) -> Bools:
        return level.members & within.members if within else level.members

    def where(self, level: Level, within: Level | None) -> str:
        """The `members` in words, such as “party is Whig and age is about 30”."""
        pairs = (self.rows.compared, level), (self.rows.moderator, within)
        return " and ".join(
            f"{column.name} is {'about ' * (column.numbers is not None)}{at.label}"
            for column, at in pairs
            if column and at
        )

    def described(self, column: Variable) -> str:
        """Its name, and how it enters the regression."""
        if column.numbers is None:
            return f"{column.name} ({len(column.labels):,} categories)"
        compared, moderator = self.rows.compared, self.rows.moderator
        crossed = moderator if column is compared else compared if column is moderator else None
        n_knots = len(column.knots(_curves_for(crossed) if crossed else 1))
        shape = f"a natural cubic spline with {n_knots} knots" if n_knots > 2 else "linear"
        return f"{column.name} ({shape})"

    def unseen(self, level: Level, within: Level | None) -> str:
        """Why a share at two levels would be an extrapolation, if it would."""
        if (moderator := self.rows.moderator) is None or within is None:
            return ""
        column, at, other = self.rows.compared, level, within
        if column.numbers is None and moderator.numbers is not None:
            column, at, other = moderator, within, level
        seen = column.values[other.members]
        reach = _BEYOND_RANGE * np.ptp(seen)
        is_near = seen.min() - reach <= at.value <= seen.max() + reach
        if at.value in seen or (is_near and column.numbers is not None):
            return ""
        return f"There is no document where {self.where(level, within)}."

    def too_few(self, level: Level, within: Level | None) -> str:
        """Why a group has no interval, if that is for its size."""
        members, cluster = self.members(level, within), self.rows.cluster
        count = len(np.unique(cluster.codes[members])) if cluster else np.count_nonzero(members)
        if count >= FEWEST_DOCUMENTS:
            return ""
        units = plural(count, "document")
        if cluster and count:
            units = f"{plural(count, 'value')} of “{cluster.name}”"
        return (
            f"The group where {self.where(level, within)} is too small: it has {units}, "
            f"and an interval needs {FEWEST_DOCUMENTS}."
        )

    def require_separable(self, contrasts: Floats) -> None:
        """Refuse collinear columns, by name."""
        name, controls = self.rows.compared.name, list(self._held)
        if not self._are_known(contrasts).any():
            raise InputError(
                f"“{name}” is collinear with {self.entangled(contrasts)}: once that is held "
                f"constant, “{name}” no longer varies, so their effects cannot be told apart."
            )
        for index, control in reversed(list(enumerate(controls))):
            if self._rank(index) == len(self._independent):
                needed = [
                    f"“{other}”"
                    for at, other in enumerate(controls)
                    if at != index and self._rank(index, at) < self._rank(at)
                ]
                needed = needed or [f"“{column.name}”" for column in self._others(control)]
                raise InputError(
                    f"“{control}” is collinear with {listed(needed)}, so holding it constant adds "
                    "nothing. Leave it out."
                )

    def entangled(self, contrasts: Floats) -> str:
        """The columns that keep some contrasts from being determined."""
        moderator, controls = self.rows.moderator, list(self._held)
        if moderator and not self._are_known(contrasts, *range(len(controls))).any():
            return f"“{moderator.name}”"
        alone = [name for at, name in enumerate(controls) if self._are_known(contrasts, at).any()]
        return listed([f"“{name}”" for name in alone or controls])

    def near_collinearity(self, contrasts: Floats) -> str:
        """A note, if the controls leave little of the compared column's variation."""
        contrasts, controls = contrasts[self._are_known(contrasts)], range(len(self._held))
        whole = self._variances(contrasts)
        if (inflation := (whole / self._variances(contrasts, *controls)).max()) < _MOST_INFLATION:
            return ""
        worst = max(controls, key=lambda at: (whole / self._variances(contrasts, at)).max())
        return (
            f"“{self.rows.compared.name}” is nearly collinear with “{list(self._held)[worst]}”, "
            f"which makes intervals up to {inflation**0.5:.0f} times as wide."
        )

    def _others(self, control: str) -> list[Variable]:
        every = [self.rows.compared, *filter(None, [self.rows.moderator]), *self.rows.controls]
        return [column for column in every if column.name != control]

    def _own_terms(self, compared: Floats, moderator: Floats | None) -> Floats:
        one, other, ones = self.rows.compared, self.rows.moderator, np.ones((len(compared), 1))
        if other is None or moderator is None:
            return np.hstack([ones, one.columns(compared)])
        left = np.hstack([ones, one.columns(compared, _curves_for(other))])
        right = np.hstack([ones, other.columns(moderator, _curves_for(one))])
        return (left[:, :, None] * right[:, None, :]).reshape(len(compared), -1)

    def _without(self, controls: tuple[int, ...]) -> tuple[Floats, Bools]:
        kept = ~np.isin(self._owners, controls)
        return self._gram[np.ix_(kept, kept)], kept

    def _rank(self, *without: int) -> int:
        return len(_independent(self._without(without)[0]))

    def _are_known(self, contrasts: Floats, *without: int) -> Bools:
        """A contrast is determined if it is a combination of the documents' rows."""
        gram, kept = self._without(without)
        basis, own = _independent(gram), contrasts[:, kept]
        spanned = own[:, basis] @ np.linalg.solve(gram[np.ix_(basis, basis)], gram[basis])
        return np.abs(spanned - own).max(axis=1) < 1e-5

    def _variances(self, contrasts: Floats, *without: int) -> Floats:
        gram, kept = self._without(without)
        basis = _independent(gram)
        own = contrasts[:, kept][:, basis]
        return np.einsum("ct,tc->c", own, np.linalg.solve(gram[np.ix_(basis, basis)], own.T))


def _curves_for(other: Variable) -> int:
    """How many curves a number gets, when it is crossed with `other`."""
    return len(other.labels) if other.numbers is None else len(other.knots())


def _independent(gram: Floats) -> Ints:
    """As many terms as possible, none of which follows from the others."""
    lengths = np.sqrt(np.diag(gram)).clip(1e-30)
    triangle, order = linalg.qr(gram / lengths / lengths[:, None], mode="r", pivoting=True)
    return np.sort(order[np.abs(np.diag(triangle)) > _SINGULAR])


def _require_usable(rows: Rows) -> None:
    own = [rows.compared, *filter(None, [rows.moderator])]
    for column in [*own, *rows.controls]:
        if len(column.labels) == 1:
            raise rows.refusal(
                f"“{column.name}” is “{column.labels[0]}” in every document that is used, so it "
                "tells none apart."
            )
    for column in own:
        if column.numbers is None and len(column.labels) > MOST_LEVELS:
            raise InputError(
                f"“{column.name}” has {len(column.labels):,} values, and at most {MOST_LEVELS} can "
                "be compared. Choose another column, or merge values by renaming them."
            )
    terms = {" within ".join(f"“{c.name}”" for c in own): prod(map(_curves_for, own))}
    terms |= {f"“{column.name}”": _curves_for(column) for column in rows.controls}
    if sum(terms.values()) > _MOST_TERMS:
        most = max(terms, key=terms.__getitem__)
        raise InputError(
            f"{most} makes {terms[most]:,} groups, and a comparison can allow for {_MOST_TERMS} in "
            "all. If it names people or places that have several documents, cluster by it instead."
        )
