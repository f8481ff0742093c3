"""One effect on one series, as numbers and as a plain sentence."""

import math
from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Floats
from rtm._core.wording import percent, plural
from rtm.explore.adjusting.answer import FALSE_DISCOVERIES, Answer
from rtm.explore.adjusting.design import Comparison
from rtm.explore.adjusting.measures import Measures, Series
from rtm.explore.estimates import PER_WORDS
from rtm.explore.intervals import FEWEST_DOCUMENTS

_LEAST_FOUND = 0.5
"""An effect on a topic that under this share of the runs found depends on the seed."""


@dataclass(frozen=True)
class Finding:
    answer: Answer
    series: Series
    index: int
    """Of its comparison."""
    estimate: float
    error: float
    low: float
    high: float
    p: float
    adjusted_p: float
    share: float
    baseline_share: float
    """Both with the controls as they are on average. NaN for a difference of differences."""
    runs: Floats
    """Its estimate in each pooled run that found the topic."""

    @property
    def comparison(self) -> Comparison:
        return self.answer.comparisons[self.index]

    @property
    def is_flagged(self) -> bool:
        return self.adjusted_p <= FALSE_DISCOVERIES

    @property
    def rank(self) -> tuple[float, float]:
        """Sorts the clearest first."""
        return float(np.nan_to_num(self.p, nan=2)), -float(np.nan_to_num(abs(self.estimate)))

    @property
    def run_range(self) -> tuple[float, float]:
        """Over the runs, and the model that pools them."""
        if not len(self.runs):
            return math.nan, math.nan
        every = np.append(self.runs, self.estimate)
        return float(every.min()), float(every.max())

    @property
    def depends_on_seed(self) -> bool:
        return not math.isnan(self.estimate) and (self._n_contrary > 0 or self._is_rarely_found)

    @property
    def reason(self) -> str:
        """Why it has no interval, or nothing."""
        is_rare = self.answer.is_too_rare[self.series.column]
        rare = f"Under {FEWEST_DOCUMENTS} documents have any of it." if is_rare else ""
        return self.answer.reasons[self.index] or rare

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, [self._verdict(), self._on_seeds()]))

    @property
    def amounts(self) -> str:
        """Such as “+4.2 points, 95% interval +1.0 to +7.4”."""
        if math.isnan(self.estimate):
            return "no estimate"
        size = f"{self._signed(self.estimate)} {unit(self.answer.measures)}"
        if self.reason:
            return f"{size}, with no interval"
        return f"{size}, 95% interval {self._signed(self.low)} to {self._signed(self.high)}"

    @property
    def _is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def _n_runs(self) -> int:
        return 0 if self.answer.by_run is None else len(self.answer.by_run)

    @property
    def _n_found(self) -> int:
        """As the topic's firmness counts them. Other runs may have only something like it."""
        model = self.answer.measures.model
        if model is None or model.firmness_ is None:
            return 0
        firmness = model.firmness_[self.series.column]
        return round(np.fmin(len(self.runs), firmness * self._n_runs))

    @property
    def _is_rarely_found(self) -> bool:
        return self._n_found < _LEAST_FOUND * self._n_runs

    @property
    def _n_contrary(self) -> int:
        return int(np.count_nonzero(self.runs * self.estimate < 0))

    def _verdict(self) -> str:
        rows, name = self.answer.rows, f"“{self.series.name}”"
        level, baseline, within, other = self.comparison
        here, there = f"where {rows.compared.is_at(level)}", f"where it is {baseline.label}"
        among = f" when {rows.moderator.is_at(within)}" if rows.moderator and within else ""
        if math.isnan(self.estimate):
            return (
                f"{name} has no estimate for {title(self.answer, self.comparison)}. {self.reason}"
            )
        is_clear = self._is_clear
        way = "higher" if self.estimate > 0 else "lower"
        verb = "is" if self.is_flagged else "may be"
        if other:
            gap = f"For {name}, the difference of {level.label} from {baseline.label}"
            change = f"{verb} {way}" if is_clear else "is not clearly different"
            said = f"{gap} {change}{among} than when it is {other.label}"
        elif is_clear:
            more = "more" if self.estimate > 0 else "less"
            said = f"{name} {verb} {more} common {here} than {there}{among}"
        elif self.reason:
            said = f"{name} {here} and {there}{among}"
        else:
            said = f"{name} is not clearly more or less common {here} than {there}{among}"
        tests = plural(self.answer.is_test.sum(), "comparison")
        caution = f" Among {tests}, that could be chance." * (is_clear and not self.is_flagged)
        shares = self._shares()
        numbers = f": {shares} ({self.amounts})" if shares else f" ({self.amounts})"
        return f"{said}{numbers}.{caution} {self.reason}".strip()

    def _shares(self) -> str:
        """Nothing where the regression's line has left the range of shares."""
        both, measures = (self.share, self.baseline_share), self.answer.measures
        if not all(-1e-9 <= share <= measures.scale for share in both):
            return ""
        return " against ".join(worded(measures, max(round(share, 9), 0)) for share in both)

    def _on_seeds(self) -> str:
        if not self._n_runs or math.isnan(self.estimate):
            return ""
        if self._is_rarely_found:
            counted = f"{self._n_found} of {self._n_runs}"
            return f"It depends on the seed: {counted} runs found this topic."
        found = len(self.runs)
        low, high = map(self._signed, self.run_range)
        if self._n_contrary:
            return (
                f"It depends on the seed: {self._n_contrary} of {found} runs "
                f"find{'s' * (self._n_contrary == 1)} the opposite sign ({low} to {high})."
            )
        if not self._is_clear:  # Or their agreement would read as evidence of a difference.
            return ""
        is_all = found == self._n_runs
        which = f"All {found} runs" if is_all else f"The {found} runs with a topic like it"
        return f"{which} agree on the sign ({low} to {high})."

    def _signed(self, value: float) -> str:
        """With as many decimals as the interval's width calls for."""
        factor = 100 if self.answer.measures.words is None else 1
        width = factor * (abs(self.estimate) if self.reason else self.high - self.low)
        decimals = min(max(1 - math.floor(math.log10(max(width, 1e-9))), 1), 4)
        return f"{factor * value:+,.{decimals}f}".replace("-", "−")


def findings(answer: Answer, series: list[Series]) -> list[Finding]:
    """For each series in turn, a finding for each comparison."""
    scale, found, by_run = answer.measures.scale, answer.found, answer.by_run
    shares = np.array(
        [
            [answer.shares_at(level, each.within) for level in (each.level, each.baseline)]
            for each in answer.comparisons
        ]
    )
    is_double = np.array([each.within_baseline is not None for each in answer.comparisons])
    shares[is_double | np.isnan(found.estimate).all(axis=1)] = np.nan

    def finding(one: Series, index: int) -> Finding:
        at = index, one.column
        runs = np.empty(0) if by_run is None else by_run[:, index, one.column]
        estimate, error, low, high = (scale * float(values[at]) for values in found[:4])
        p, adjusted = float(found.p[at]), float(answer.adjusted_p[at])
        share, baseline = (scale * shares[index, :, one.column]).tolist()
        numbers = estimate, error, low, high, p, adjusted, share, baseline
        return Finding(answer, one, index, *numbers, runs[np.isfinite(runs)])

    return [finding(one, index) for one in series for index in range(len(answer.comparisons))]


def title(answer: Answer, comparison: Comparison) -> str:
    """Such as “B against A, when party is Whig”."""
    level, baseline, within, other = comparison
    said = f"{level.label} against {baseline.label}"
    if within and answer.rows.moderator:
        said += f", when {answer.rows.moderator.is_at(within)}"
    return f"{said} rather than {other.label}" if other else said


def unit(measures: Measures) -> str:
    return "points" if measures.words is None else f"uses per {PER_WORDS:,} words"


def worded(measures: Measures, amount: float) -> str:
    """A share, or a rate."""
    return percent(amount) if measures.words is None else f"{amount:,.{1 if amount >= 1 else 2}f}"
