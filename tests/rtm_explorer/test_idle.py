import threading

import rtm
from rtm_explorer.server.idle import Idle


def noting(log, name, done=None):
    log.append(name)
    yield
    if done:
        done.set()


def test_idle_work_waits_for_pages_and_only_an_owners_latest_is_done():
    idle, log, done = Idle(lambda: False), [], threading.Event()
    with idle.drawing_page():
        idle.submit("ann", noting(log, "replaced"))
        idle.submit("ann", noting(log, "latest", done))
        assert not done.wait(0.5)
    assert done.wait(60)
    assert log == ["latest"]


def test_a_failure_does_not_stop_other_work():
    def failing():
        yield
        raise rtm.InputError("Gone.")

    idle, done = Idle(lambda: False), threading.Event()
    idle.submit("ann", failing())
    idle.submit("bo", noting([], "next", done))
    assert done.wait(60)
