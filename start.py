"""Install RTM Explorer into .venv beside this file, and start it.

python3 start.py [options of rtm-explorer]
python3 start.py japanese [options of rtm-explorer]    adds the Japanese analyser (200 MB), once
python3 start.py test [options of pytest]              with none, all but the long tests

Python 3.8 can run this file, so that it can ask uv for a later one, or say what is needed.
"""

from __future__ import annotations

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UV = shutil.which("uv") or shutil.which("uv", path=str(ROOT / ".uv"))
PACKAGES = ("rtm", "filters", "rtm_explorer", "sample_corpora")
# One more than the cores, as a browser test spends a third of its time waiting.
ON_EVERY_CORE = (f"--numprocesses={min((os.cpu_count() or 1) + 1, 5)}", "--dist=worksteal")

_PROBE = """import json, sys; from importlib.util import find_spec
print(json.dumps([sys.version_info[1], bool(find_spec("pip")), bool(find_spec("streamlit"))]))"""


class Found(NamedTuple):
    minor_version: int
    has_pip: bool
    has_packages: bool


def supported(system: str = sys.platform, machine: str = platform.machine()) -> range:
    """The minor versions of Python 3 for which every dependency has a wheel."""
    return range(11, 14 if (system, machine) == ("darwin", "x86_64") else 15)


def install(target: str) -> None:
    """Once, and again whenever the dependencies change, this folder moves or .venv breaks."""
    found = examine()
    if not is_usable(found):
        create()
    elif found and found.has_packages and stamp(target).exists():
        return
    print("Installing RTM Explorer. This takes a minute or two, once.", file=sys.stderr)
    if UV:
        installer = [UV, "pip", "install", "--python", str(PYTHON), "--compile-bytecode"]
    else:
        installer = [str(PYTHON), "-m", "pip", "install"]
    if not succeeds(*installer, "--quiet", "--editable", target):
        fail("The installation failed; the message above says why.")
    # An editable install leaves this undone, and a Python may be set never to do it by itself.
    succeeds(str(PYTHON), "-m", "compileall", "-q", *PACKAGES)
    stamp(target).touch()


def examine() -> Found | None:
    """None if .venv is missing, or its Python has been removed."""
    try:
        command = [str(PYTHON), "-I", "-c", _PROBE]
        return Found(*json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL)))
    except (OSError, subprocess.CalledProcessError, ValueError):
        return None


def is_usable(found: Found | None) -> bool:
    if found is None or not (UV or found.has_pip):
        return False
    # A newer Python does serve someone who has compilers, and so keeps what has been installed.
    is_newer = found.minor_version > supported()[-1]
    return found.minor_version in supported() or (is_newer and found.has_packages)


def create() -> None:
    versions = supported()
    if UV:
        wanted = f">=3.{versions[0]},<3.{versions.stop}"
        python = sys.executable if sys.version_info[1] in versions else wanted
        command = [UV, "venv", "--quiet", "--seed", "--python", python]
    elif sys.version_info[1] >= versions[0]:
        command = [sys.executable, "-m", "venv"]
    else:
        fail(f"This is Python {platform.python_version()}.")
    shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    if not succeeds(*command, str(ENVIRONMENT)):
        fail("No environment could be made; the message above says why.")


def stamp(target: str) -> Path:
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    facts = lists + os.fsencode(f"{target} {ROOT}")
    return ENVIRONMENT / f"installed-{hashlib.sha256(facts).hexdigest()[:12]}"


def succeeds(*command: str) -> bool:
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def fail(reason: str) -> NoReturn:
    versions = supported()
    sys.exit(
        f"{reason}\nRTM Explorer needs Python 3.{versions[0]} to 3.{versions[-1]}. If you have "
        "none, double-click the start file for your system in this folder: it fetches one."
    )


def run(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # Signals then reach the app itself.


def main() -> None:
    if sys.argv[1:2] == ["test"]:
        install(".[test]")
        os.chdir(ROOT)
        succeeds(str(PYTHON), "-m", "rtm_explorer.server.warmup")  # Or each process compiles.
        run("pytest", *ON_EVERY_CORE, *(sys.argv[2:] or ("-m", "not thorough")))
    elif sys.argv[1:2] == ["japanese"]:
        install(".[japanese]")
        run("rtm_explorer", *sys.argv[2:])
    else:
        install(".")
        run("rtm_explorer", *sys.argv[1:])


if __name__ == "__main__":
    main()
