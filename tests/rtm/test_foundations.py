import threading
import weakref

import numpy as np
import pytest
import scipy.special
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import rtm
from rtm._core import threads
from rtm._core.arrays import distinct, largest, ranges
from rtm._core.special import digamma


@given(st.floats(1e-8, 1e9))
def test_digamma_equals_scipys(x):
    assert digamma(x) == pytest.approx(scipy.special.digamma(x), rel=1e-12, abs=1e-12)


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_ranges_joins_aranges(pairs):
    starts, lengths = np.array(pairs, np.int64).reshape(-1, 2).T
    expected = [i for start, length in pairs for i in range(start, start + length)]
    assert ranges(starts, starts + lengths).tolist() == expected


def test_nested_runs_keep_their_order():
    table = threads.run(lambda a: threads.run(lambda b: a * b, range(20)), range(20))
    assert table == np.outer(range(20), range(20)).tolist()


@pytest.mark.skipif(threads.count() < 2, reason="needs two cores")
def test_an_error_on_a_pool_thread_reaches_the_caller():
    both_started = threading.Barrier(2, timeout=30)

    def work(part):
        both_started.wait()
        if threading.current_thread() is not threading.main_thread():
            raise KeyError(part)

    with pytest.raises(KeyError):
        threads.run(work, range(2))


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"n_topics": 0}, "n_topics cannot be 0"), ({"topics": 5}, "no setting named topics")],
)
def test_a_bad_setting_is_named(values, cause):
    with pytest.raises(rtm.InputError, match=cause):
        rtm.LDA(**values)


def test_work_that_is_done_is_let_go_while_the_pool_is_still_busy():
    def is_let_go(_):
        table = np.ones(3)
        threads.run(table.__getitem__, range(3))
        watched = weakref.ref(table)
        del table
        return watched() is None

    assert all(threads.run(is_let_go, range(50)))


def test_blas_has_one_thread_during_a_run_and_its_own_number_after():
    def fewest(_=None):
        return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    def after_a_nested_run(_):
        threads.run(fewest, range(2))
        return fewest()

    with threadpool_limits(2, "blas"):
        assert threads.run(after_a_nested_run, range(4)) == [1] * 4
        assert fewest() == 2


@pytest.mark.parametrize("size", [0, 1, 50])
def test_quick_selections_agree_with_numpy(size):
    values = np.random.default_rng(0).integers(0, 9, size)
    assert distinct(values[:7], values[7:]).tolist() == np.unique(values).tolist()
    for n in (0, 1, 12, 60):
        assert largest(values + 0.0, n).tolist() == np.argsort(-values, kind="stable")[:n].tolist()
