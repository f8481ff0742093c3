"""Models from the Hugging Face hub, kept in its usual cache. Only `download` contacts it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub
from huggingface_hub import constants, errors

from rtm.errors import InputError
from rtm.meaning import layout
from rtm.meaning.catalogue import EncoderId, offer_of
from rtm.meaning.errors import DownloadError
from rtm.progress import Progress, silent

# Without telemetry, the client makes no request of its own. Plain HTTP, in small pieces, lets a
# download show its progress and be cancelled.
_CLIENT_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": True,
    "HF_HUB_DISABLE_XET": True,
    "DOWNLOAD_CHUNK_SIZE": 1 << 18,
}
_OFFERED_FILES = (*layout.DESCRIPTIONS, layout.TOKENIZER, layout.SAFETENSORS)
_PATIENCE_SECONDS = 20
_MOST_RESTARTS = 2
_downloading = threading.Lock()


def local_folder(model: EncoderId) -> Path | None:
    """The folder of a model that is on this computer. Its name is the revision."""

    def find(name: str) -> Path | None:
        path = huggingface_hub.try_to_load_from_cache(
            model.name, name, revision=model.revision or None
        )
        return Path(path) if isinstance(path, str) else None

    tokenizer = find(layout.TOKENIZER)
    # Weights are fetched last, so with them the model is whole.
    is_whole = all(map(find, _OFFERED_FILES)) if offer_of(model) else any(map(find, layout.WEIGHTS))
    return tokenizer.parent if tokenizer and is_whole else None


def download(model: EncoderId, progress: Progress = silent) -> Path:
    """Fetch what the cache lacks, with no token and no word about this computer or the texts."""
    offer, revision = offer_of(model), model.revision or None
    fetch = partial(huggingface_hub.hf_hub_download, model.name, revision=revision, token=False)
    try:
        with _quiet_client(progress):
            # This fails at once with no connection. A download would try for half a minute.
            address = huggingface_hub.hf_hub_url(model.name, layout.TOKENIZER, revision=revision)
            huggingface_hub.get_hf_file_metadata(address, token=False, timeout=_PATIENCE_SECONDS)
            names = _OFFERED_FILES if offer else _listed_files(model)
            for name in names:
                bar = partial(_Bar, progress, name in layout.WEIGHTS)
                weights = Path(fetch(name, tqdm_class=bar))
    except errors.OfflineModeIsEnabled:
        raise _not_downloaded(model, "HF_HUB_OFFLINE is set") from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if not offer and status in (401, 403, 404):
            raise InputError(
                f"{model.name} is neither a folder nor a public model on the Hugging Face hub "
                f"that has a {layout.TOKENIZER}."
            ) from None
        raise _not_downloaded(model, f"Hugging Face answered with error {status}") from None
    except (errors.LocalEntryNotFoundError, httpx2.HTTPError):
        raise _not_downloaded(model, "there is no working connection to Hugging Face") from None
    except OSError as error:
        raise _not_downloaded(model, error.strerror or "the download broke off") from None
    if offer and layout.file_digest(weights) != offer.weights_digest:
        discard(weights)
        raise _not_downloaded(model, "it arrived damaged")
    return weights.parents[name.count("/")]


def discard(*files: Path) -> None:
    """Delete damaged files from the cache, so that the next download fetches them anew."""
    for file in files:
        file.resolve().unlink(missing_ok=True)
        file.unlink(missing_ok=True)


def _listed_files(model: EncoderId) -> list[str]:
    about = huggingface_hub.model_info(model.name, revision=model.revision or None, token=False)
    names = layout.wanted_files({file.rfilename for file in about.siblings or ()}.__contains__)
    if names[-1] not in layout.WEIGHTS:
        raise InputError(f"{model.name} has neither {layout.SAFETENSORS} nor model.onnx.")
    return names


@contextmanager
def _quiet_client(progress: Progress) -> Iterator[None]:
    while not _downloading.acquire(timeout=0.2):
        progress(0.0)
    before = {name: getattr(constants, name) for name in _CLIENT_SETTINGS}
    vars(constants).update(_CLIENT_SETTINGS)
    try:
        yield
    finally:
        vars(constants).update(before)
        _downloading.release()


class _Bar:
    """Stands in for the client's progress bar. Files other than the weights count for nothing."""

    def __init__(self, progress: Progress, is_weights: bool, **bar: Any) -> None:
        self._progress, self._done, self._restarts = progress, bar["initial"], 0
        self._per_byte = is_weights / bar["total"] if bar["total"] else 0.0

    def __enter__(self) -> "_Bar":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def update(self, count: int) -> None:
        # Where a download breaks and cannot be resumed, the client would start again for ever.
        self._restarts += count < 0
        if self._restarts > _MOST_RESTARTS:
            raise OSError
        self._done += count
        self._progress(min(self._done * self._per_byte, 1.0))


def _not_downloaded(model: EncoderId, reason: str) -> DownloadError:
    return DownloadError(f"The meaning model {model.title} could not be downloaded: {reason}.")
