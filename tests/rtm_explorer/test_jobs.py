import threading

import pytest

from rtm import InputError
from rtm_explorer.server.jobs import MAX_JOBS_PER_OWNER, Jobs


def endless(report):
    while True:
        report("Working", 0.5)
        threading.Event().wait(0.001)


def ended(job):
    assert job.finished.wait(30)
    return job


def test_owners_take_turns():
    jobs, order, go = Jobs(1), [], threading.Event()
    jobs.submit("a", "", lambda report: go.wait(30))
    queued = [
        jobs.submit(owner, "", lambda report, owner=owner: order.append(owner)) for owner in "aaabc"
    ]
    go.set()
    for job in queued:
        ended(job)
    assert order == list("bcaaa")


def test_one_owner_cannot_fill_the_pool_or_the_queue():
    jobs = Jobs(2)
    greedy = [jobs.submit("a", "", endless) for _ in range(MAX_JOBS_PER_OWNER)]
    with pytest.raises(InputError, match="4 jobs under way"):
        jobs.submit("a", "", endless)
    assert ended(jobs.submit("b", "", lambda report: None)).error is None
    for job in greedy:
        jobs.cancel(job)
    assert [ended(job).error for job in greedy] == [None] * MAX_JOBS_PER_OWNER


def test_a_job_past_the_time_limit_is_stopped():
    assert "may run for" in ended(Jobs(1, max_seconds=0.01).submit("a", "", endless)).error


def test_a_fault_is_logged_without_its_text(caplog):
    secret = "".join(["con", "fidential"])
    job = ended(Jobs(1).submit("a", "", lambda report: {}[secret]))
    assert "fault in RTM Explorer" in job.error
    assert "KeyError" in caplog.text
    assert secret not in caplog.text + job.error


def test_a_cancel_is_reported_unless_the_project_was_deleted(caplog):
    jobs, started, deleted = Jobs(1), threading.Event(), threading.Event()

    def outlives_its_project(report):
        started.set()
        deleted.wait(30)
        raise KeyError

    orphan = jobs.submit("a", "gone", outlives_its_project)
    cancelled = jobs.submit("a", "kept", endless)
    too_late = jobs.submit("a", "kept", lambda report: None)
    started.wait(30)
    jobs.forget("a", "gone")
    jobs.cancel(cancelled)
    jobs.cancel(too_late)
    deleted.set()
    for job in (orphan, cancelled, too_late):
        ended(job)
    assert jobs.cancelled("a") == [cancelled, too_late]
    assert (cancelled.was_stopped, too_late.was_stopped) == (True, False)
    assert (jobs.failed("a"), caplog.text) == ([], "")
    jobs.dismiss("a")
    assert not jobs.cancelled("a")
