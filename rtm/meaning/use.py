"""How encoding is done within a `with` block: where vectors are kept, and what is permitted."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from rtm.executors import Executor, Local
from rtm.meaning.store import FileStore, MemoryStore, Store
from rtm.progress import Progress

Phase = Literal["downloading", "encoding"]

_in_memory = MemoryStore()
_current: ContextVar["Use"] = ContextVar("use")


def _default_store() -> Store:
    path = os.environ.get("RTM_VECTORS")
    return FileStore(Path(path)) if path else _in_memory


@dataclass(frozen=True)
class Use:
    store: Store = field(default_factory=_default_store)
    download: bool = True
    """Whether a model that is not on this computer is downloaded."""
    executor: Executor = field(default_factory=Local)
    allowed: Collection[str] | None = None
    """The names of the only models that may be run."""
    most_characters: int | None = None
    """More new text than this raises `NotEncodedError`."""
    watch: Callable[[Phase, float], None] | None = None
    """Told how far each phase is, in place of the caller's `progress`."""

    def progress_of(self, phase: Phase, callers: Progress) -> Progress:
        return partial(self.watch, phase) if self.watch else callers


def current() -> Use:
    return _current.get(None) or Use()


@contextmanager
def using(store: Store | str | os.PathLike[str] | None = None, **changes: Any) -> Iterator[None]:
    """Change any field of `Use` for this thread. `store` may be a file's path."""
    if store is not None:
        changes["store"] = FileStore(Path(store)) if isinstance(store, str | os.PathLike) else store
    token = _current.set(replace(current(), **changes))
    try:
        yield
    finally:
        _current.reset(token)
