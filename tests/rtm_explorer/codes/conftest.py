import pytest

from rtm_explorer.storage.workspace import Workspace
from tests.rtm_explorer.codes.coded import prepared


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "workspace")


@pytest.fixture
def project(workspace):
    return prepared(workspace)
