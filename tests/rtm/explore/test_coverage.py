"""A quick form of `python -m benchmarks intervals`. With few trials, the worst of many topics is
low by chance, so its bar allows for three standard errors.
"""

from functools import partial

import pytest

from benchmarks.intervals import DESIGNS, RANDOM_LABELS, SEARCHES, coverage


@pytest.mark.parametrize(
    ("design", "text", "n_trials"),
    [
        ("Prevalence: 12 periods of 5", "short texts", 400),
        ("Prevalence: 8, 25 and 400", "even, with spikes", 400),
        ("Prevalence: 10 and 30", "codes", 400),
        ("Effect: 20 and 20", "short texts", 300),
        ("Effect: 200, 3, 8 and 30", "one topic each", 300),
        ("Effect: 100 and 25, weighted", "codes", 200),
        ("Effect: 30 and 6 people, 4 answers each", "long texts", 200),
        ("Curve: 30 documents", "short texts", 150),
        ("Rate: 10, 40 and 300", 3000, 200),
        ("Effect on a rate: 150, 8 and 50", 3000, 200),
    ],
)
def test_intervals_cover_and_stay_useful(design, text, n_trials):
    found = coverage(lambda random: (DESIGNS | SEARCHES)[design](random, text), n_trials)
    assert found.worst >= min(0.93, 0.95 - 3 * (0.95 * 0.05 / n_trials) ** 0.5)
    assert found.mean >= 0.95
    assert found.width < 2.5
    assert found.withheld < 0.15


def test_random_labels_are_seldom_flagged():
    design = RANDOM_LABELS["Random labels: 300, 5 and 20"]
    assert coverage(partial(design, kind="short texts"), 200).flagged < 0.01
