"""The rules on imports that import-linter cannot state. The others are in pyproject.toml."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import networkx as nx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["importlinter"]["root_packages"]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)


def test_no_module_imports_itself_through_others(graph):
    """import-linter compares siblings, so it misses a cycle through a package's own file."""
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    groups = nx.strongly_connected_components(nx.DiGraph(imports))
    assert [group for group in groups if len(group) > 1] == []


def test_whatever_is_imported_is_a_declared_dependency(graph):
    listed = (ROOT / "requirements.txt").read_text().splitlines()
    lines = [line for line in listed if not line.startswith("#")]
    for extra, requirements in PROJECT["project"]["optional-dependencies"].items():
        if extra not in ("test", "lint", "peers"):
            lines += requirements
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions()
    outside = {module.split(".")[0] for module in graph.modules}
    # scikit-learn is imported only in a method that it alone calls.
    outside -= {*PACKAGES, *sys.stdlib_module_names, "sklearn"}
    undeclared = [
        name for name in outside if declared.isdisjoint(map(canonicalize_name, providers[name]))
    ]
    assert outside and undeclared == []


def test_reading_a_text_loads_no_model_and_no_dataframe(tmp_path):
    (tmp_path / "text.txt").write_text("The fish market opened.")
    command = [sys.executable, "-X", "importtime", "-m", "rtm_explorer", "read", "text.txt"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    loaded = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert "numpy" in loaded and done.returncode == 0
    assert not loaded & {"pandas", "streamlit", "rtm.topics.lda", "onnxruntime"}
