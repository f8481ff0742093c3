import json
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.workspace import Workspace

DATA = Path(__file__).with_name("data")

# A first call may compile a kernel, so no example has a deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def contained_app_test(monkeypatch):
    # AppTest leaves its script in this place, and a cluster's workers would then run it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    # And it spends four fifths of its time searching the installed packages for components.
    search = "streamlit.components.v2.manifest_scanner.scan_component_manifests"
    monkeypatch.setattr(search, list)


@pytest.fixture(scope="session")
def reference():
    return json.loads((DATA / "reference.json").read_text())


@pytest.fixture(scope="session")
def inputs():
    return DATA / "inputs"


@pytest.fixture(scope="session")
def workspace_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace")


@pytest.fixture(scope="session")
def analyse(workspace_folder):
    """The one-button analysis of a sample's key or a list of files, as a new project."""
    from rtm.executors import connect

    workspace = Workspace.at(workspace_folder)

    def analyse(text, changes=None, workspace=workspace):
        project = workspace.create("Test")
        requests.start(project, text, changes or {}, connect(None), lambda doing, done: None)
        return Analysis(project)

    return analyse
