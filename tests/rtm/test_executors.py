"""Local threads, and a Dask cluster of two worker processes on loopback."""

import os
import signal
import sys
import time
from operator import mul, truediv

import pytest
from numpy.testing import assert_equal

import filters
import rtm
from benchmarks.driving.driver import PATIENCE_SECONDS, Server, free_port
from benchmarks.driving.visitor import Visitor
from rtm import evaluation
from rtm.executors import Cluster, connect, task_progress
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE

pytestmark = pytest.mark.thorough


def loopback_cluster(n_workers):
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster(2) as cluster:
        yield cluster


@pytest.fixture(params=["local", "cluster"])
def executor(request):
    if request.param == "local":
        return connect()
    return connect(request.getfixturevalue("cluster").scheduler_address)


@pytest.fixture(scope="module")
def grammar():
    sample = CATALOGUE["planted"]
    return rtm.repair(rtm.prepare(sample.load(), rtm.Preparation(**sample.preparation)))


def test_results_keep_the_order_of_the_tasks(executor):
    seen = []
    assert executor.map(mul, 2, [5, (1, "a"), [3]], seen.append) == [10, (1, "a", 1, "a"), [3, 3]]
    assert seen == sorted(seen) and seen[-1] == 1
    assert executor.map(mul, 2, []) == []


def test_a_tasks_error_is_raised(executor):
    with pytest.raises(ZeroDivisionError):
        executor.map(truediv, 1, [1, 0, 2])


def test_progress_cancels(executor):
    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        executor.map(mul, 2, range(50), cancel)


def test_a_local_task_reports_from_inside():
    seen = []
    connect().map(lambda shared, task: task_progress(0.25), None, [0], seen.append)
    assert seen == [0.25, 1]


def test_the_cluster_gives_the_local_results(cluster, grammar):
    remote, model = connect(cluster.scheduler_address), rtm.RTM(6).fit(grammar)
    assert_equal(vars(evaluation.sweep(grammar, executor=remote)), vars(evaluation.sweep(grammar)))
    assert_equal(vars(evaluation.stability(model, 3, remote)), vars(evaluation.stability(model, 3)))
    here, there = (filters.segment_corpus(grammar.corpus, executor=e) for e in (connect(), remote))
    for document in range(len(grammar.corpus)):
        assert_equal(there[document].probability, here[document].probability)


def test_what_is_shared_is_sent_once(cluster):
    class Counted:
        times_sent = 0

        def __reduce__(self):
            Counted.times_sent += 1
            return int, (3,)

    assert connect(cluster.scheduler_address).map(mul, Counted(), range(20))[-1] == 57
    assert Counted.times_sent == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL.")
def test_the_results_are_the_same_when_a_worker_is_killed(cluster, grammar):
    counts, killed = range(2, 22), []

    def kill_one(done):
        if 0 < done < 1 and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    remote = connect(cluster.scheduler_address)
    result = evaluation.sweep(grammar, counts, executor=remote, progress=kill_one)
    assert killed
    assert_equal(vars(result), vars(evaluation.sweep(grammar, counts)))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL.")
def test_the_app_trains_on_a_cluster_that_loses_a_worker(cluster, analyse, tmp_path):
    cluster.wait_for_workers(2)
    doomed = cluster.workers[1]
    held, pid = cluster.scheduler.workers[doomed.worker_address].processing, doomed.pid
    with Server(tmp_path, "--scheduler", cluster.scheduler_address) as server:
        visitor = Visitor(server.port)
        visitor.open("Text")
        os.kill(pid, signal.SIGSTOP)  # So that it is sure to die with a task unfinished.
        try:
            visitor.click("Tour")
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not held:
                assert time.monotonic() < deadline
                time.sleep(0.01)
        finally:
            os.kill(pid, signal.SIGKILL)
        visitor.open("Train")
        visitor.wait_for_jobs()
        visitor.close()
    [project] = Workspace.at(tmp_path).projects()
    there, here = (each[steps.RTM] for each in (Analysis(project), analyse("bulletin")))
    assert_equal(there.topic_word_, here.topic_word_)


def test_a_missing_scheduler_is_named():
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(rtm.InputError, match=f"No Dask scheduler answers at {address}"):
        Cluster(address, patience=0.3).check()


def test_a_cluster_with_no_workers_is_refused():
    with loopback_cluster(0) as empty, pytest.raises(rtm.InputError, match="has no workers"):
        Cluster(empty.scheduler_address, patience=2).map(mul, 2, [1])


def test_a_task_that_runs_tasks_reports_their_progress_as_its_own():
    def inner(shared, task):
        task_progress(0.5)

    def outer(shared, task):
        connect().map(inner, None, [0], task_progress)

    seen = []
    connect().map(outer, None, [0], seen.append)
    assert seen == [0.5, 1, 1]
