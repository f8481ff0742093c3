"""Texts into vectors, computing only those that are not yet known."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from rtm._core.arrays import Floats
from rtm.errors import InputError
from rtm.executors import Local, task_progress
from rtm.meaning import use
from rtm.meaning.catalogue import EncoderId, Meaning
from rtm.meaning.errors import NotEncodedError
from rtm.meaning.loading import identify, is_present, load
from rtm.meaning.store import keys_of
from rtm.progress import Progress, portion, silent

if TYPE_CHECKING:
    from rtm.meaning.network import Network

# Raise it with any change to the vectors that a model gives, so that kept ones are not mixed in.
_METHOD = 1
_TASK_CHARACTERS = 16_000
_DOWNLOAD_SHARE = 0.5


def encode(
    texts: Iterable[str],
    meaning: Meaning = True,
    *,
    query: bool = False,
    progress: Progress = silent,
) -> Floats:
    """A float32 row of unit length for each text, so that `a @ b` is a cosine.

    A row depends on its text and the model alone. `query` marks questions to search with, which
    some models read differently, and whose vectors are not kept.
    """
    listed = [texts] if isinstance(texts, str) else list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise InputError("Encoding needs a list of texts.")
    if not listed:
        return np.zeros((0, 0), np.float32)
    model = identify(meaning, listed, lambda done: progress(0.0))
    keys = vector_keys(model, listed, query)
    known = use.current().store.find(list(dict.fromkeys(keys)))
    if new := {key: text for key, text in zip(keys, listed, strict=True) if key not in known}:
        known |= _compute(model, new, query, progress)
    progress(1.0)
    rows = bytearray().join(known[key] for key in keys)
    return np.frombuffer(rows, np.float32).reshape(len(keys), -1)


def vector_keys(model: EncoderId, texts: Iterable[str], query: bool = False) -> list[bytes]:
    """Those under which a store keeps these texts' vectors."""
    return keys_of(f"{_METHOD} {model.revision} {query}", texts)


def _compute(
    model: EncoderId, texts: dict[bytes, str], query: bool, progress: Progress
) -> dict[bytes, bytes]:
    now = use.current()
    if not query and sum(map(len, texts.values())) > (now.most_characters or np.inf):
        raise NotEncodedError("This text has not been read for meaning yet.")
    share = 0.0 if is_present(model) else _DOWNLOAD_SHARE
    network = load(model, portion(progress, 0, share))
    batches = _batches(texts)
    computed: dict[bytes, bytes] = {}

    def keep(index: int, vectors: Floats) -> None:
        made = dict(zip(batches[index], map(np.ndarray.tobytes, vectors), strict=True))
        computed.update(made)
        if not query:
            now.store.add(made)

    tasks = [([texts[key] for key in batch], query) for batch in batches]
    executor = now.executor if tasks[1:] else Local()  # One task is not worth sending the model.
    progress = now.progress_of("encoding", portion(progress, share, 1))
    progress(0.0)
    executor.map(_encode, network, tasks, progress, keep)
    return computed


def _batches(texts: dict[bytes, str]) -> list[list[bytes]]:
    """The keys in tasks of like size. Texts of like length go together, to run as one batch."""
    batches: list[list[bytes]] = []
    room = 0
    for key in sorted(texts, key=lambda key: -len(texts[key])):
        if room <= 0:
            batches.append([])
            room = _TASK_CHARACTERS
        batches[-1].append(key)
        room -= len(texts[key]) + 10
    return batches


def _encode(network: "Network", task: tuple[list[str], bool]) -> Floats:
    return network.encode(*task, task_progress)
