import os
import shutil

import pytest


def require(program):
    if not (shutil.which(program) or os.environ.get("CI")):
        pytest.skip(f"This browser test needs `{program}` on the PATH.")
