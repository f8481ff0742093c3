"""Run a compiled parser in a process of its own.

On a damaged file, or a sheet with one cell in a far corner, calamine and ReadStat can end the
process that they run in, which no `except` would catch.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from rtm.errors import InputError
from rtm.reading import limits
from rtm.reading.content import SourceFile

_SCRIPT = Path(__file__).with_name("native.py")
_LEAST_PATIENCE_SECONDS = 120
_SLOWEST_BYTES_A_SECOND = 20_000


def read_apart(source: SourceFile, kind: str) -> Any:
    """What `native.py` makes of the file."""
    most = limits.MAX_ROWS, limits.MAX_COLUMNS, limits.MAX_CELLS
    done = subprocess.run(
        [sys.executable, "-P", _SCRIPT, kind, source.settings.encoding or "", *map(str, most)],
        input=source.data,
        capture_output=True,
        timeout=_LEAST_PATIENCE_SECONDS + len(source.data) / _SLOWEST_BYTES_A_SECOND,
        check=False,
    )
    if b"ModuleNotFoundError" in done.stderr:
        raise ImportError(done.stderr.decode(errors="replace").splitlines()[-1])
    if b"password" in done.stderr.lower():
        raise InputError("The workbook has a password; save a copy without one.")
    if b"memory allocation of" in done.stderr or b"MemoryError" in done.stderr:
        raise InputError("The file is damaged, or has cells too far apart to be one table.")
    done.check_returncode()
    source.allowance.spend(max(len(done.stdout) - len(source.data), 0))
    result = json.loads(done.stdout)
    limits.check_table(*result.get("too large", (0, 0)))
    return result["content"]
