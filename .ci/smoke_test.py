"""Install the wheel elsewhere, by the Dockerfile's steps, and use it as a newcomer would."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.driving.driver import PAGES, Server  # noqa: E402
from benchmarks.driving.visitor import Visitor  # noqa: E402


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def copy_context(destination):
    """What .dockerignore lets through, of the files that are committed."""
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    wanted = [line.removeprefix("!") for line in lines if line.startswith("!")]
    for name in output("git", "-C", ROOT, "ls-files", *wanted).splitlines():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, destination / name)


def follow_dockerfile(root):
    """Its steps, with `root` as the image's, but for making the user. Returns the entry point."""
    text = re.sub(r"(?<=[ =])/(?=home|data)", f"{root}/", (ROOT / "Dockerfile").read_text())
    steps = [line.split(" ", 1) for line in text.splitlines() if line[:1].isupper()]
    for kind, rest in steps[[kind for kind, _ in steps].index("USER") + 1 :]:
        if kind == "WORKDIR":
            Path(rest).mkdir(parents=True)
            os.chdir(rest)
            os.environ["XDG_CACHE_HOME"] = f"{rest}/.cache"
        elif kind == "ENV":
            name, value = os.path.expandvars(rest).split("=")
            os.environ[name] = value
        elif kind == "COPY":
            copy_context(Path(rest.split()[-1]))
        elif kind == "RUN":
            output("sh", "-c", rest)
        else:
            assert kind in ("VOLUME", "EXPOSE", "ENTRYPOINT"), kind
    return json.loads(dict(steps)["ENTRYPOINT"])


def use_app(entry_point, is_new):
    """On loopback, where a host name makes it ask for the key as it does in a container."""
    command = (*entry_point, "--address", "127.0.0.1", "--host", "localhost", "--port")
    workspace = Path(os.environ["RTM_EXPLORER_WORKSPACE"])
    with Server(workspace, command=command) as server:
        with pytest.raises(RuntimeError, match="workspace is private"):
            Visitor(server.port)
        visitor = Visitor(server.port, f"/?rtm_key={(workspace / 'workspace.key').read_text()}")
        if is_new:
            visitor.open("Train")
            visitor.click("Analyse")
            visitor.wait_for_jobs()
        for title in PAGES:
            visitor.open(title)
        assert visitor.project_names()[0].startswith("State of the Union")
        visitor.close()


def use_commands(program):
    Path("text.txt").write_text("The fish market opened. The night train left. " * 5)
    results = {"read": "documents", "grammar": "rules", "topics": "topics", "segment": "segments"}
    for command, result in results.items():
        assert json.loads(output(program, command, "text.txt", "--json"))[result]


def compiled(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nbc")}


with TemporaryDirectory() as name:
    root = Path(name)
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"  # The image's Python
    entry_point = follow_dockerfile(root)
    shutil.rmtree("source")
    when_built = compiled(root)
    use_app(entry_point, is_new=True)
    use_app(entry_point, is_new=False)
    use_commands(entry_point[0])
    later = compiled(root).items() - when_built.items()
    assert when_built and not later, f"Using it compiled {later}"
    print("The installed wheel works.")
