import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st

from filters import metrics
from rtm import InputError
from tests.naive.segmentation import most_matches

N = 30
cuts = st.sets(st.integers(1, N - 1), max_size=7).map(sorted)


def masses(boundaries):
    return tuple(np.diff([0, *boundaries, N]).tolist())


@given(cuts, cuts, st.none() | st.integers(2, 12))
def test_pk_and_window_diff_equal_segeval(truth, found, window):
    pair = masses(found), masses(truth)
    assert metrics.pk(truth, found, N, window) == pytest.approx(
        float(segeval.pk(*pair, window_size=window))
    )
    assert metrics.window_diff(truth, found, N, window) == pytest.approx(
        float(segeval.window_diff(*pair, window_size=window))
    )


@given(cuts.filter(bool), cuts.filter(bool))
def test_exact_f1_equals_segeval(truth, found):
    # With n_t=1 there are no near misses, and every error is an addition on one side.
    statistics = segeval.boundary_statistics(masses(found), masses(truth), n_t=1)
    hits, errors = len(statistics["matches"]), len(statistics["additions"])
    assert metrics.boundary_f1(truth, found, N) == pytest.approx(2 * hits / (2 * hits + errors))


@given(cuts.filter(bool), cuts, st.integers(0, 3))
def test_f1_takes_the_largest_matching(truth, found, tolerance):
    expected = 2 * most_matches(truth, found, tolerance) / (len(truth) + len(found))
    assert metrics.boundary_f1(truth, found, N, tolerance) == pytest.approx(expected)


@pytest.mark.parametrize("n", [0, 1, 2, 9])
def test_agreeing_on_no_boundaries_is_perfect(n):
    assert metrics.score([], [], n) == (0, 0, 1)


@pytest.mark.parametrize("found", [[0], [N], [-1], [1.5]])
def test_impossible_boundaries_are_refused(found):
    with pytest.raises(InputError, match="from 1 to 29"):
        metrics.pk([3], found, N)
