"""From a value of `meaning` to a model that is ready to run."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from rtm.errors import InputError
from rtm.meaning import layout, use
from rtm.meaning.catalogue import EncoderId, Meaning, choose, offer_named, offer_of
from rtm.meaning.errors import ModelAbsentError
from rtm.progress import Progress, silent
from rtm.text.corpus import Corpus

if TYPE_CHECKING:
    from rtm.meaning.network import Network

_loading = threading.Lock()


def identify(
    meaning: Meaning, texts: Corpus | Sequence[str] = (), progress: Progress = silent
) -> EncoderId:
    """The model that `meaning` stands for on these texts, with its revision.

    Of a hub's model that is not one of the two on offer, that is known only once it is downloaded.
    """
    if isinstance(meaning, str) and not offer_named(meaning):
        _require_allowed(EncoderId(meaning))  # Before any look at the disk.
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


def is_present(model: EncoderId) -> bool:
    """Whether the model is on this computer."""
    if model.is_folder:
        return Path(model.name).is_dir()
    from rtm.meaning import hub

    return hub.local_folder(model) is not None


def load(model: EncoderId, progress: Progress = silent) -> "Network":
    """`progress` is that of its download. A model on offer that is damaged is fetched again."""
    try:
        return _load(model, progress)
    except ModelAbsentError:
        if not use.current().download:
            raise
        return _load(model, progress)


def _load(model: EncoderId, progress: Progress) -> "Network":
    folder = _folder(model, progress)
    with _loading:
        return _network(model, folder)


def _require_allowed(model: EncoderId) -> None:
    allowed = use.current().allowed
    if allowed is not None and model.name not in allowed:
        raise InputError(f"This classroom's host does not offer the meaning model {model.title}.")


def _folder(model: EncoderId, progress: Progress) -> Path:
    _require_allowed(model)
    if model.is_folder:
        if layout.folder_digest(Path(model.name)) != model.revision:
            raise InputError(f"The model in the folder “{model.title}” has changed since its use.")
        return Path(model.name)
    from rtm.meaning import hub

    if folder := hub.local_folder(model):
        return folder
    now = use.current()
    if not now.download:
        raise ModelAbsentError(
            f"This needs the meaning model {model.title}, which is not on this computer. Download "
            "it with the button that offers meaning, or with the flag --meaning."
        )
    return hub.download(model, now.progress_of("downloading", progress))


@lru_cache(2)
def _network(model: EncoderId, folder: Path) -> "Network":
    from rtm.meaning.network import Network

    offer = offer_of(model)
    try:
        if offer and layout.file_digest(folder / layout.SAFETENSORS) != offer.weights_digest:
            raise ValueError("wrong weights")
        network = Network.load(folder)
        network.encode(["trial"], query=False)
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # The tokeniser and ONNX Runtime raise nothing narrower.
        if offer and (files := _damaged_files(folder, offer.weights_digest)):
            from rtm.meaning import hub

            hub.discard(*files)
            raise ModelAbsentError(
                f"The meaning model {model.title} was damaged, and must be downloaded again."
            ) from error
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise InputError(f"The meaning model {model.title} cannot be used: {reason}.") from error
    return network


def _damaged_files(folder: Path, weights_digest: str) -> list[Path]:
    small = [folder / name for name in (*layout.DESCRIPTIONS, layout.TOKENIZER)]
    damaged = [path for path in small if not layout.is_json(path)]
    weights = folder / layout.SAFETENSORS
    return damaged if layout.file_digest(weights) == weights_digest else [*damaged, weights]
