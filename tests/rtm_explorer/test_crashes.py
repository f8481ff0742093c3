"""The real server, killed at random moments while it saves."""

import itertools
import random
import threading
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.driving.driver import Server
from benchmarks.driving.visitor import Visitor
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.workspace import Workspace

pytestmark = pytest.mark.thorough

KILLS = 20


def test_a_killed_server_loses_nothing_that_it_showed_as_done(analyse, tmp_path):
    analyse("interviews", workspace=Workspace.at(tmp_path)).project.rename("0")
    generator, numbers = random.Random(0), itertools.count(10)
    shown = {"name": 0, "topics": 0}

    def save_once(visitor):
        number = next(numbers)
        visitor.open("Project")
        visitor.rename_project(str(number))
        shown["name"] = number
        visitor.open("Train")
        visitor.enter("Topics", number)
        visitor.click("Retrain RTM")
        visitor.wait_for_jobs()
        shown["topics"] = number

    for _ in range(KILLS):
        with Server(tmp_path) as server:
            visitor = Visitor(server.port)
            save_once(visitor)
            threading.Timer(generator.uniform(0, 0.4), server.process.kill).start()
            with suppress(ConnectionClosed, ConnectionError):
                while True:
                    save_once(visitor)
            visitor.close()

        workspace = Workspace.at(tmp_path)
        assert workspace.repairs == []
        [project] = workspace.projects()
        analysis = Analysis(project)
        assert int(project.name) >= shown["name"]
        assert analysis[steps.RTM].settings.n_topics >= shown["topics"]
        assert all(analysis.get(step) for step in steps.EVERY_MODEL)
