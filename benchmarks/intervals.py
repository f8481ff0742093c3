"""How often each kind of interval holds the truth, by simulation.

A document is drawn from one of two populations of skewed shares, whose topics have opposite sizes.
Its chance of the second depends on its columns, so every true mean and effect is known.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks.harness import Options, print_table
from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.adjusting.answer import FALSE_DISCOVERIES, Answer
from rtm.explore.adjusting.measures import Measures
from rtm.explore.adjusting.rows import Rows
from rtm.explore.adjusting.variables import Variable
from rtm.explore.estimates import mean_rates, mean_shares

_POPULATION, _TOPICS = 40_000, 12
_LEAST_DRAWN = 0.25
"""An interval that is drawn less often than this is counted over all trials, not those alone."""
_NO_TEXT = Corpus.from_tokens([["unused"]])


class Trial(NamedTuple):
    low: Floats
    high: Floats
    estimate: Floats
    truth: Floats
    flagged: float = 0.0


class Coverage(NamedTuple):
    worst: float
    mean: float
    width: float
    """The median width, over that of an interval that knew the estimate's true variance."""
    withheld: float
    flagged: float


@cache
def shares(kind: str) -> Floats:
    """(documents, topics). The largest topic is twelve times the smallest, or more."""
    random, sizes = np.random.default_rng(0), 1 / np.arange(1, _TOPICS + 1)
    sizes /= sizes.sum()
    single = np.eye(_TOPICS)[random.choice(_TOPICS, _POPULATION, p=sizes)]
    if kind == "one topic each":
        return single
    if kind == "short texts":
        return random.dirichlet(sizes, _POPULATION)
    if kind == "long texts":
        return random.dirichlet(20 * sizes, _POPULATION)
    if kind == "even, with spikes":
        even = random.dirichlet(np.full(_TOPICS, 3), _POPULATION)
        return np.where(random.random((_POPULATION, 1)) < 0.15, 0.1 * even + 0.9 * single, even)
    # Codes do not sum to 1, and most documents lack each.
    return (random.random(single.shape) < sizes) * random.beta(1, 3, single.shape)


KINDS = ("short texts", "long texts", "one topic each", "even, with spikes", "codes")


@dataclass(frozen=True)
class Mixture:
    kind: str

    def draw(self, random: Generator, chances: Floats, people: Ints | None = None) -> Floats:
        """Given `people`, most of a person's documents are alike."""
        luck, rows = random.random(len(chances)), random.integers(_POPULATION, size=len(chances))
        if people is not None:
            first = np.searchsorted(people, people)
            own = np.where(random.random(len(people)) < 0.8, first, np.arange(len(people)))
            luck, rows = luck[own], rows[own]
        drawn = shares(self.kind)[rows]
        return np.where((luck < chances)[:, None], drawn[:, ::-1], drawn)

    def mean(self, chances: Floats) -> Floats:
        first = _mean(self.kind)
        return first + np.asarray(chances)[..., None] * (first[::-1] - first)


@cache
def _mean(kind: str) -> Floats:
    return shares(kind).mean(axis=0)


def prevalence(random: Generator, kind: str, sizes: tuple[int, ...]) -> Trial:
    groups, chances = np.repeat(np.arange(len(sizes)), sizes), np.linspace(0.5, 0, len(sizes))
    found = mean_shares(groups, len(sizes), Mixture(kind).draw(random, chances[groups]))
    return Trial(found.low, found.high, found.mean, Mixture(kind).mean(chances))


def rates(random: Generator, words: int, sizes: tuple[int, ...], adjusted: bool = False) -> Trial:
    """Rare and common words, even and bunched, in documents of very unequal length."""
    rate, shape = (x.ravel() for x in np.meshgrid([2e-4, 2e-3, 2e-2], [0.1, 0.5, 10]))
    groups, factors = np.repeat(np.arange(len(sizes)), sizes), np.linspace(2, 1, len(sizes))
    lengths = np.ceil(words * random.lognormal(0, 0.8, len(groups)))
    truth = factors[:, None] * rate
    expected = truth[groups] * lengths[:, None] * random.gamma(shape, 1 / shape, (len(groups), 9))
    uses = random.poisson(expected).astype(float)
    if adjusted:
        found = _answer(uses / lengths[:, None], _categories(groups), words=lengths).found
        return Trial(found.low, found.high, found.estimate, truth[1:] - truth[0])
    # A search is estimated by itself, and one that finds nothing is not drawn.
    each = [mean_rates(groups, len(sizes), column[:, None], lengths)[:3] for column in uses.T]
    mean, low, high = np.concatenate(each, axis=2)
    return Trial(np.where(uses.any(axis=0), low, np.nan), high, mean, truth)


def effect(
    random: Generator,
    kind: str,
    sizes: tuple[int, ...],
    answers: int = 1,
    weighted: bool = False,
    moderated: bool = False,
    size: float = 0.4,
) -> Trial:
    """`sizes` counts people, who give `answers` each on average. Age confounds the groups."""
    counts = 1 + random.poisson(answers - 1, sum(sizes))
    people = np.repeat(np.arange(sum(sizes)), counts)
    groups = np.repeat(np.arange(len(sizes)), sizes)[people]
    age = random.beta(2 + (groups > 0), 2)[np.searchsorted(people, people)]
    half, mixture = people % 2, Mixture(kind)
    chances = 0.4 * age + size * (groups > 0) * (1 - half * moderated)
    weights = random.lognormal(0, 0.7 * weighted, sum(sizes))[people]
    answer = _answer(
        mixture.draw(random, chances, people),
        _categories(groups),
        [_numbers(age)],
        _categories(half) if moderated else None,
        weights,
        _categories(people) if answers > 1 else None,
    )
    moves = np.array([size, 0, -size] if moderated else [size] * (len(sizes) - 1))
    truth, found = mixture.mean(moves) - mixture.mean(np.zeros(1)), answer.found
    flagged = float(np.mean(answer.adjusted_p <= FALSE_DISCOVERIES))
    return Trial(found.low, found.high, found.estimate, truth, flagged)


def curve(random: Generator, kind: str, n: int) -> Trial:
    """A rise and a fall, at every fourth point of the curve that is drawn."""

    def chances(age: Floats) -> Floats:
        return 0.1 + 0.6 * np.sin(np.pi * age) ** 2

    age, mixture = random.beta(2, 2, n), Mixture(kind)
    cells, found, _ = _answer(mixture.draw(random, chances(age)), _numbers(age)).expected
    at = np.linspace(0, len(cells) - 1, 11).round().astype(int)
    truth = mixture.mean(chances(np.array([cells[index][0].value for index in at])))
    return Trial(found.low[at], found.high[at], found.estimate[at], truth)


def coverage(trial: Callable[[Generator], Trial], n_trials: int, seed: int = 0) -> Coverage:
    """Each topic of each group is a cell. `worst` is that of the worst cell."""
    random, trials = np.random.default_rng(seed), []
    for _ in range(n_trials):
        try:
            trials.append(trial(random))
        except InputError:  # A refusal withholds every interval.
            continue
    low, high, estimate, truth = np.array([each[:4] for each in trials]).swapaxes(0, 1)
    is_drawn = np.isfinite(low)
    misses = (is_drawn & ((truth < low) | (truth > high))).sum(axis=0)
    drawn = is_drawn.sum(axis=0)
    held = 1 - misses / np.where(drawn < _LEAST_DRAWN * n_trials, n_trials, drawn)
    widths = (high - low) / (2 * 1.96 * np.nanstd(estimate - truth, axis=0)).clip(1e-12)
    return Coverage(
        held.min(),
        1 - misses.sum() / drawn.sum(),
        float(np.median(widths[is_drawn])),
        1 - drawn.mean() / n_trials,
        float(np.mean([each.flagged for each in trials])),
    )


Design = Callable[..., Trial]
DESIGNS: dict[str, Design] = {
    "Prevalence: 3 and 5 documents": partial(prevalence, sizes=(3, 5)),
    "Prevalence: 12 periods of 5": partial(prevalence, sizes=(5,) * 12),
    "Prevalence: 10 and 30": partial(prevalence, sizes=(10, 30)),
    "Prevalence: 8, 25 and 400": partial(prevalence, sizes=(8, 25, 400)),
    "Prevalence: 100 and 300": partial(prevalence, sizes=(100, 300)),
    "Effect: 5 and 5 documents": partial(effect, sizes=(5, 5)),
    "Effect: 20 and 20": partial(effect, sizes=(20, 20)),
    "Effect: 200, 3, 8 and 30": partial(effect, sizes=(200, 3, 8, 30)),
    "Effect: 170 and 170": partial(effect, sizes=(170, 170)),
    "Effect: 100 and 25, weighted": partial(effect, sizes=(100, 25), weighted=True),
    "Effect: 30 and 6 people, 4 answers each": partial(effect, sizes=(30, 6), answers=4),
    "Effect: 80 and 30, moderated": partial(effect, sizes=(80, 30), moderated=True),
    "Curve: 30 documents": partial(curve, n=30),
    "Curve: 400": partial(curve, n=400),
}
RANDOM_LABELS: dict[str, Design] = {
    "Random labels: 10 and 10": partial(effect, sizes=(10, 10), size=0),
    "Random labels: 300, 5 and 20": partial(effect, sizes=(300, 5, 20), size=0),
    "Random labels: 200 and 200": partial(effect, sizes=(200, 200), size=0),
}
SEARCHES: dict[str, Design] = {
    "Rate: 4 and 10 documents": partial(rates, sizes=(4, 10)),
    "Rate: 10, 40 and 300": partial(rates, sizes=(10, 40, 300)),
    "Effect on a rate: 150, 8 and 50": partial(rates, sizes=(150, 8, 50), adjusted=True),
}


def report(options: Options) -> None:
    n_trials = 100 if options.quick else 2000
    header = "Design", "Worst topic", "Mean", "Width", "Withheld", "Flagged"
    print_table(f"Coverage of 95% intervals, in {n_trials:,} trials", header, _rows(n_trials))


def _rows(n_trials: int) -> Iterator[tuple[str, ...]]:
    """Each design's worst over the kinds of text, and the range of its widths."""
    for name, design in (DESIGNS | RANDOM_LABELS | SEARCHES).items():
        texts = (
            [{"words": 30}, {"words": 3000}] if name in SEARCHES else [{"kind": k} for k in KINDS]
        )
        found = np.array([coverage(partial(design, **text), n_trials) for text in texts])
        worst, mean, width, withheld, flagged = found.T
        yield (
            name,
            f"{worst.min():.1%}",
            f"{mean.mean():.1%}",
            f"{width.min():.1f} to {width.max():.1f}",
            f"{withheld.min():.0%} to {withheld.max():.0%}",
            f"{flagged.max():.2%}" * (name in RANDOM_LABELS),
        )


def _categories(codes: Ints) -> Variable:
    return Variable("group", "categories", list(map(str, range(codes.max() + 1))), codes)


def _numbers(values: Floats) -> Variable:
    numbers, codes = np.unique(values, return_inverse=True)
    return Variable("age", "curve", [""] * len(numbers), codes, numbers)


def _answer(
    values: Floats,
    compared: Variable,
    controls: list[Variable] | None = None,
    moderator: Variable | None = None,
    weights: Floats | None = None,
    cluster: Variable | None = None,
    words: Floats | None = None,
) -> Answer:
    n, every = len(values), np.ones(values.shape[1], np.bool_)
    measures = Measures(_NO_TEXT, "topic", values, np.ones(n, np.bool_), every, words)
    weights = np.ones(n) if weights is None else weights
    return Answer(
        measures, Rows(np.arange(n), compared, controls or [], moderator, weights, cluster, {})
    )
