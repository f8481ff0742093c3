import os
import subprocess
import sys

import pytest

CALLEE = """
from rtm._core.kernel import kernel

OFFSET = 100

@kernel
def scaled(x):
    return 2 * x
"""
CALLER = """
import sys
import numpy as np
from rtm._core.kernel import kernel
from study import callee
from study.callee import OFFSET

@kernel
def result(x):
    return np.array([callee.scaled(x) + OFFSET])

print(result(1)[0], len(result.stats.cache_hits), "numba.typed.dictimpl" in sys.modules)
"""


@pytest.mark.skipif(bool(os.environ.get("NUMBA_DISABLE_JIT")), reason="Nothing is compiled.")
def test_a_kernel_is_compiled_again_only_when_something_in_it_changes(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/caller.py").write_text(CALLER)

    def run(callee):
        (tmp_path / "study/callee.py").write_text(callee)
        command = [sys.executable, "-B", "-m", "study.caller"]
        result, n_hits, has_compiler = subprocess.check_output(command, cwd=tmp_path).split()
        return int(result), int(n_hits), has_compiler == b"True"

    assert run(CALLEE) == (102, 0, True)
    assert run(CALLEE) == (102, 1, False)
    assert run(CALLEE.replace("2 * x", "3 * x")) == (103, 0, True)
    assert run(CALLEE.replace("100", "200")) == (202, 0, True)
