"""Install RTM Explorer into .venv beside this file, and start it.

python3 start.py [options of rtm-explorer]
python3 start.py japanese [options of rtm-explorer]    adds the Japanese analyser (200 MB), once
python3 start.py test [options of pytest]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ON_EVERY_CORE = ("--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal")


def install(target: str) -> None:
    """Once, and again whenever the dependencies change."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    done = ENVIRONMENT / f"installed-{hashlib.sha256(lists + target.encode()).hexdigest()[:12]}"
    if done.exists():
        return
    print("Installing RTM Explorer. This takes a minute or two, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", target]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    done.touch()


def run(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # Signals then reach the app itself.


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("RTM Explorer needs Python 3.11 or later.")
    if sys.argv[1:2] == ["test"]:
        install(".[test]")
        os.chdir(ROOT)
        run("pytest", *ON_EVERY_CORE, *sys.argv[2:])
    elif sys.argv[1:2] == ["japanese"]:
        install(".[japanese]")
        run("rtm_explorer", *sys.argv[2:])
    else:
        install(".")
        run("rtm_explorer", *sys.argv[1:])


if __name__ == "__main__":
    main()
