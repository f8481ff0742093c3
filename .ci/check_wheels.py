"""Every dependency resolves to a wheel, on each system and Python that the README claims."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import start  # noqa: E402

SYSTEMS = {
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-manylinux_2_28": ("linux", "x86_64"),
    "aarch64-manylinux_2_28": ("linux", "aarch64"),
}


def problem(case):
    system, minor = case
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary=:all:"]
    command += [f"--python-platform={system}", f"--python-version=3.{minor}", "requirements.txt"]
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "13.0" if minor < 14 else "14.0"}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return result.returncode and f"{system}, Python 3.{minor}:\n{result.stderr}"


cases = [(name, minor) for name, facts in SYSTEMS.items() for minor in start.supported(*facts)]
with ThreadPoolExecutor(len(cases)) as pool:
    problems = list(filter(None, pool.map(problem, cases)))
if problems:
    sys.exit("\n".join(problems))
print(f"All {len(cases)} pairs of a system and a Python resolve to wheels.")
