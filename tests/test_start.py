"""start.py and the launchers, in a copy of the folder, with stand-ins for what uses the network."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These stand-ins are shell scripts.")


@pytest.fixture
def folder(tmp_path):
    copy = tmp_path / "RTM Explorer"
    copy.mkdir()
    for path in [*ROOT.glob("start*"), ROOT / "requirements.txt", ROOT / "pyproject.toml"]:
        shutil.copy(path, copy)
    return copy


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def steps(folder, uv=None):
    """What installing does. A made environment reports a suitable Python with everything in it."""
    spec = importlib.util.spec_from_file_location("start", folder / "start.py")
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    done = []

    def succeeds(*command):
        for kind in {"venv", "pip"} & set(command):
            done.append("uv " * (command[0] == uv) + kind)
        script(start.PYTHON, 'echo "[11, true, true]"')
        return True

    start.UV, start.succeeds = uv, succeeds
    start.install(".")
    return done


def test_it_installs_once_and_again_when_the_list_changes_or_the_folder_moves(folder):
    assert steps(folder) == ["venv", "pip"]
    assert steps(folder) == []
    (folder / "requirements.txt").write_text("numpy")
    assert steps(folder, "uv") == ["uv pip"]
    assert steps(folder.rename(folder.with_name("moved"))) == ["pip"]


@pytest.mark.parametrize(
    ("python", "expected"),
    [
        ("exit 127", ["venv", "pip"]),
        ('echo "[9, true, true]"', ["venv", "pip"]),
        ('echo "[99, true, false]"', ["venv", "pip"]),
        ('echo "[11, false, false]"', ["venv", "pip"]),
        ('echo "[11, true, false]"', ["pip"]),
        ('echo "[99, true, true]"', []),
    ],
)
def test_a_stale_environment_is_mended(folder, python, expected):
    steps(folder)
    script(folder / ".venv/bin/python", python)
    assert steps(folder) == expected


@pytest.fixture
def launch(folder, tmp_path):
    """On a machine that has only a few tools, and what the test adds to its `bin`."""
    (tmp_path / "bin").mkdir()
    for tool in ("sh", "dirname", "uname", "mkdir", "chmod"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def launch(name, *arguments, **variables):
        environment = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path), **variables}
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        return subprocess.run([folder / name, *arguments], env=environment, **options)

    return launch


@pytest.mark.parametrize("name", ["start-linux.sh", "start-mac.command"])
def test_with_no_python_a_launcher_fetches_uv_once(launch, tmp_path, name):
    offline = launch(name)
    assert offline.returncode and "could not be fetched" in offline.stdout

    installer = 'U="$UV_UNMANAGED_INSTALL"; mkdir "$U"; echo "echo uv \\$@" >"$U/uv"'
    script(tmp_path / "bin/curl", f"echo '{installer}; chmod +x \"$U/uv\"'")
    first, second = launch(name, "--classroom"), launch(name, "--classroom")
    assert first.stdout.startswith("Fetching uv") and first.stdout.endswith(second.stdout)
    assert second.stdout.startswith("uv run") and second.stdout.endswith("start.py --classroom\n")


def test_from_a_file_manager_it_opens_a_window_and_uses_the_python_that_is_there(
    launch, folder, tmp_path
):
    script(tmp_path / "bin/python3", f'exec {sys.executable} "$@"')
    script(tmp_path / "bin/xterm", 'echo window; exec "$2"')
    steps(folder)
    script(folder / ".venv/bin/python", '[ $1 = -I ] && echo "[11, true, true]" || echo "$@"')
    assert launch("start-linux.sh", DISPLAY=":0").stdout == "window\n-m rtm_explorer\n"
