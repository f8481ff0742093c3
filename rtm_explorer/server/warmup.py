"""Getting the kernels ready while the first page is already on screen.

Compiling holds the interpreter lock, which would stall the pages. So on a first start other
processes fill numba's cache, and this one only loads from it. Run as a module, it fills the cache.
"""

import gc
import hashlib
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import platformdirs

import filters
import rtm
import rtm_explorer
import sample_corpora
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.server import first_use
from rtm_explorer.server.private_log import log_failure


class Warmup:
    def __init__(self) -> None:
        self._first_page = threading.Lock()
        self._compiled = threading.Event()
        self._imported = threading.Event()
        _in_background(_compile_elsewhere, then=self._compiled.set)

    @contextmanager
    def drawing_page(self) -> Iterator[None]:
        """The first page imports only what it needs. The rest loads while the user reads it.

        Other pages wait for that, as libraries can break when two threads import them at once.
        """
        if self._first_page.acquire(blocking=False):
            try:
                yield
            finally:
                _in_background(_import_everything, then=self._load_kernels)
        else:
            self._imported.wait()
            yield

    def wait(self, report: Report) -> None:
        """For a job, which would otherwise compile what is being compiled already."""
        while not self._compiled.wait(0.1):
            report("Getting ready, on this first start only", 0.0)
        self._imported.wait()

    def _load_kernels(self) -> None:
        self._imported.set()
        self._compiled.wait()
        for part in first_use.PARTS:
            part()
        gc.freeze()  # Collections then skip all that has been loaded.


def _in_background(work: Callable[[], None], then: Callable[[], None]) -> None:
    def run() -> None:
        for step in (work, then):
            try:
                step()
            except Exception as error:
                log_failure(error)

    threading.Thread(target=run, name="rtm-warmup", daemon=True).start()


def _import_everything() -> None:
    for package in (rtm, filters, sample_corpora, rtm_explorer):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(".__main__"):
                import_module(module.name)


def _compile_elsewhere() -> None:
    marker = platformdirs.user_cache_path("rtm-explorer", appauthor=False) / _fingerprint()
    if marker.exists():
        return
    # -P keeps the working folder, and any rtm.py that happens to lie in it, off the path.
    command = [sys.executable, "-P", "-m", first_use.__name__]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    processes = [
        subprocess.Popen([*command, str(part)], env=environment, stderr=subprocess.DEVNULL)
        for part in range(len(first_use.PARTS))
    ]
    if {process.wait() for process in processes} == {0}:
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def _fingerprint() -> str:
    """Changes whenever numba would find its cache stale."""
    folders = [Path(package.__file__ or "").parent for package in (rtm, filters)]
    sources = sorted((path, path.stat().st_mtime) for f in folders for path in f.rglob("*.py"))
    facts = (sources, sys.version, version("numba"), os.environ.get("NUMBA_CACHE_DIR"))
    return "compiled-" + hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


if __name__ == "__main__":
    _compile_elsewhere()
