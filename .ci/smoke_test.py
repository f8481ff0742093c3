"""Build the wheel, install it outside the checkout, and use it as a newcomer would."""

import json
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.driving.driver import PAGES, Server  # noqa: E402
from benchmarks.driving.visitor import Visitor  # noqa: E402


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder):
    # From a clone, since files that are forced into the wheel bypass the ignore rules.
    output("git", "clone", "--quiet", ROOT, folder / "clone")
    output(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "clone")
    [wheel] = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert not [name for name in names if "__pycache__" in name or name.startswith("tests/")]
    venv.create(folder / "venv", with_pip=True)
    output(folder / "venv/bin/pip", "install", "--quiet", wheel)
    return str(folder / "venv/bin/rtm-explorer")


def use_app(program, workspace):
    with Server(workspace, command=(program, "--no-browser", "--port")) as server:
        visitor = Visitor(server.port)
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
    folder = Path(name)
    os.chdir(folder)
    program = install(folder)
    use_app(program, folder / "first")
    after_first_start = compiled(folder)
    use_app(program, folder / "second")
    use_commands(program)
    later = compiled(folder).items() - after_first_start.items()
    assert after_first_start and not later, f"A second start compiled {later}"
    print("The installed wheel works.")
