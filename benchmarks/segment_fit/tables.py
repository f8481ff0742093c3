"""How segmentations that were made out of sample are reported."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from benchmarks.harness import print_table
from benchmarks.segment_fit.examples import Outcome
from benchmarks.segment_sets import SETS
from filters import metrics
from rtm._core.arrays import Floats

_BINS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.01)

Outcomes = Mapping[str, Sequence[Outcome]]


def accuracy(title: str, outcomes: Outcomes) -> None:
    header = ["Set", "Pk", "Pk of no cuts", "WindowDiff", "F1", "Segments", "True", "Ratio"]
    means = {
        name: np.mean([_scores(each) for each in own], axis=0) for name, own in outcomes.items()
    }
    means["mean of the five prose sets"] = np.mean([means[name] for name in SETS], axis=0)
    rows = (
        [name, *(f"{value:.1f}" for value in row), f"{row[-2] / row[-1]:.2f}"]
        for name, row in means.items()
    )
    print_table(title, header, rows)


def _scores(outcome: Outcome) -> Floats:
    (sentences, truth), _, found = outcome
    pk, window_diff, f1 = metrics.score(truth, found, len(sentences))
    errors = np.array([pk, metrics.pk(truth, [], len(sentences)), window_diff, f1])
    return np.append(100 * errors, [len(found) + 1, len(truth) + 1])


def reliability(title: str, outcomes: Outcomes) -> None:
    header = ["Stated chance", *outcomes]
    columns = [list(_bins(own)) for own in outcomes.values()]
    names = [f"{low:.0%} to {min(high, 1):.0%}" for low, high in pairwise(_BINS)] + ["All"]
    print_table(
        f"{title}: mean stated → share true, in % (places)",
        header,
        zip(names, *columns, strict=True),
    )


def _bins(outcomes: Sequence[Outcome]) -> Iterator[str]:
    stated = np.concatenate([each.probability[1:] for each in outcomes])
    true = np.concatenate(
        [np.isin(np.arange(1, len(each.probability)), each.text.boundaries) for each in outcomes]
    )
    for low, high in (*pairwise(_BINS), (0, _BINS[-1])):
        taken = (low <= stated) & (stated < high)
        if taken.any():
            means = (f"{100 * values[taken].mean():.1f}" for values in (stated, true))
            yield f"{' → '.join(means)} ({taken.sum():,})"
        else:
            yield ""


def pages(title: str, real: Outcomes, shuffled: Outcomes) -> None:
    def row(name: str) -> list[str]:
        exact = np.mean([each.boundaries.tolist() == each.text.boundaries for each in real[name]])
        pk, *_, segments, _ = np.mean([_scores(each) for each in real[name]], axis=0)
        cut, by_chance = _share_cut(real[name]), _share_cut(shuffled[name])
        return [name, cut, f"{exact:.0%}", f"{pk:.1f}", f"{segments:.1f}", by_chance]

    header = ["Set", "With any boundary", "Exactly right", "Pk", "Segments", "Cut when shuffled"]
    print_table(title, header, map(row, real))


def _share_cut(outcomes: Sequence[Outcome]) -> str:
    return f"{np.mean([len(each.boundaries) > 0 for each in outcomes]):.0%}"


def silence(title: str, outcomes: Outcomes) -> None:
    rows = (
        [name, len(own), _share_cut(own),
         f"{np.median([each.probability.max() for each in own]):.1%}"]
        for name, own in outcomes.items()
    )  # fmt: skip
    print_table(title, ["Set", "Texts", "With any boundary", "Median highest chance"], rows)
