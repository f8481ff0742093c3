"""Texts into vectors: finding the model, and computing only what is not yet known."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rtm._core.arrays import Floats
from rtm.errors import InputError
from rtm.executors import Executor, Local, task_progress
from rtm.meaning import layout
from rtm.meaning.catalogue import EncoderId, Meaning, choose, offer_of
from rtm.meaning.store import FileStore, MemoryStore, Store, keys_of
from rtm.progress import Progress, portion, silent
from rtm.text.corpus import Corpus

if TYPE_CHECKING:
    from rtm.meaning.network import Network

# Raise it with any change to the vectors that a model gives, so that kept ones are not mixed in.
_METHOD = 1
_TASK_CHARACTERS = 16_000
_DOWNLOAD_SHARE = 0.5
_loading = threading.Lock()
_in_memory = MemoryStore()


class _Use(NamedTuple):
    store: Store | None = None
    download: bool = True
    executor: Executor = Local()


_use: ContextVar[_Use] = ContextVar("use", default=_Use())  # noqa: B039


class ModelAbsentError(InputError):
    """The model is not on this computer, and may not be downloaded now."""


@contextmanager
def using(
    store: str | os.PathLike[str] | None = None,
    *,
    download: bool = True,
    executor: Executor | None = None,
) -> Iterator[None]:
    """How all that this thread encodes within the block is done.

    Vectors are kept in the file `store`. The default is the file that `RTM_VECTORS` names, or
    else memory. With `download=False`, a model that is not on this computer is an error.
    """
    token = _use.set(_Use(FileStore(Path(store)) if store else None, download, executor or Local()))
    try:
        yield
    finally:
        _use.reset(token)


def identify(
    meaning: Meaning, texts: Corpus | Sequence[str] = (), progress: Progress = silent
) -> EncoderId:
    """The model that `meaning` stands for on these texts, with its revision.

    Of a hub's model that is not one of the two on offer, that is known only once it is downloaded.
    """
    model = choose(meaning, language_of(texts) if meaning is True else "")
    if model.revision:
        return model
    if model.is_folder:
        return EncoderId(model.name, layout.folder_digest(Path(model.name)))
    return EncoderId(model.name, _folder(model, progress).name)


def language_of(texts: Corpus | Sequence[str]) -> str:
    from rtm.text.recognising import guess_language

    if isinstance(texts, Corpus):
        if texts.preparation and texts.preparation.units == "words" and texts.preparation.language:
            return texts.preparation.language
        texts = [document.text for document in texts.documents]
    # Sorted, so that the order of the texts decides nothing.
    return guess_language(" ".join(text[:1000] for text in sorted(texts)[:: len(texts) // 200 + 1]))


def encode(
    texts: Iterable[str],
    meaning: Meaning = True,
    *,
    query: bool = False,
    progress: Progress = silent,
) -> Floats:
    """A float32 row of unit length for each text, so that `a @ b` is a cosine.

    A row depends on its text and the model alone. `query` marks questions to search with, which
    some models read differently.
    """
    listed = [texts] if isinstance(texts, str) else list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise InputError("Encoding needs a list of texts.")
    if not listed:
        return np.zeros((0, 0), np.float32)
    model = identify(meaning, listed, lambda done: progress(0.0))
    keys = _keys(model, listed, query)
    store = _store()
    known = store.find(list(dict.fromkeys(keys)))
    if new := {key: text for key, text in zip(keys, listed, strict=True) if key not in known}:
        share = 0.0 if is_present(model) else _DOWNLOAD_SHARE
        network = load(model, portion(progress, 0, share))
        batches = _batches(new)

        def keep(index: int, vectors: Floats) -> None:
            made = dict(zip(batches[index], map(np.ndarray.tobytes, vectors), strict=True))
            store.add(made)
            known.update(made)

        tasks = [([new[key] for key in batch], query) for batch in batches]
        _use.get().executor.map(_encode, network, tasks, portion(progress, share, 1), keep)
    progress(1.0)
    rows = bytearray().join(known[key] for key in keys)
    return np.frombuffer(rows, np.float32).reshape(len(keys), -1)


def is_present(model: EncoderId) -> bool:
    """Whether the model is on this computer."""
    if model.is_folder:
        return Path(model.name).is_dir()
    from rtm.meaning import hub

    return hub.local_folder(model) is not None


def load(model: EncoderId, progress: Progress = silent) -> "Network":
    """The model, ready to run. `progress` is that of its download."""
    folder = _folder(model, progress)
    with _loading:
        return _network(model, folder)


def _folder(model: EncoderId, progress: Progress) -> Path:
    if model.is_folder:
        if layout.folder_digest(Path(model.name)) != model.revision:
            raise InputError(f"The model in the folder “{model.title}” has changed since its use.")
        return Path(model.name)
    from rtm.meaning import hub

    if folder := hub.local_folder(model):
        return folder
    if not _use.get().download:
        raise ModelAbsentError(f"The meaning model {model.title} has not been downloaded.")
    return hub.download(model, progress)


@lru_cache(2)
def _network(model: EncoderId, folder: Path) -> "Network":
    from rtm.meaning.network import Network

    offer = offer_of(model)
    try:
        if offer and layout.file_digest(folder / layout.SAFETENSORS) != offer.weights_digest:
            raise ValueError("wrong weights")
        network = Network.load(folder)
        network.encode(["trial"], False)
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # The tokeniser and ONNX Runtime raise nothing narrower.
        if offer:
            from rtm.meaning import hub

            hub.discard(*(folder / name for name in hub.OFFERED_FILES))
            raise ModelAbsentError(
                f"The meaning model {model.title} was damaged, and must be downloaded again."
            ) from error
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise InputError(f"The meaning model {model.title} cannot be used: {reason}.") from error
    return network


def _store() -> Store:
    path = os.environ.get("RTM_VECTORS")
    return _use.get().store or (FileStore(Path(path)) if path else _in_memory)


def _keys(model: EncoderId, texts: Sequence[str], query: bool) -> list[bytes]:
    return keys_of(f"{_METHOD} {model.revision} {query}", texts)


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
