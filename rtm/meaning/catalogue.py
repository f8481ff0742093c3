"""The models on offer, and which model a value of `meaning` stands for."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from rtm.errors import InputError
from rtm.storable import storable

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


@storable
@dataclass(frozen=True)
class EncoderId:
    """Exactly which model made some vectors."""

    name: str
    """The name on the hub, or a folder's full path."""
    revision: str = ""
    """The hub's commit, or a digest of the folder's files. Empty until that is known."""

    @property
    def is_folder(self) -> bool:
        return not _HUB_NAME.fullmatch(self.name)

    @property
    def title(self) -> str:
        """The name without its owner or the path to it."""
        return PureWindowsPath(self.name).name  # It parts at either kind of slash.

    def __str__(self) -> str:
        """As a methods paragraph names it."""
        if self.is_folder:
            return f"{self.title} (a local folder, SHA-256 digest {self.revision[:12]})"
        return f"{self.name} (revision {self.revision[:12]})"


Meaning = bool | str | os.PathLike[str] | EncoderId


class Offer(NamedTuple):
    model: EncoderId
    kind: str
    megabytes: int
    weights_digest: str
    """The SHA-256 of its `model.safetensors`."""


OFFERS = {
    "english": Offer(
        EncoderId(
            "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
        ),
        "English",
        91,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    "multilingual": Offer(
        EncoderId(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        ),
        "multilingual",
        480,
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
}


def offer_of(model: EncoderId) -> Offer | None:
    return next((offer for offer in OFFERS.values() if offer.model == model), None)


def offer_named(name: object) -> Offer | None:
    for key, offer in OFFERS.items():
        if name in (key, offer.kind, offer.model.name, offer.model.title):
            return offer
    return None


def choose(meaning: Meaning, language: str) -> EncoderId:
    """The model that `meaning` stands for. Reads no file of it, and contacts nothing."""
    if isinstance(meaning, EncoderId):
        return meaning
    if meaning is True:
        return OFFERS["english" if language == "en" else "multilingual"].model
    if not meaning or not isinstance(meaning, str | os.PathLike):
        raise InputError(f"Meaning must be True, a model's name or a folder, not {meaning!r}.")
    if offer := offer_named(meaning):
        return offer.model
    folder = Path(meaning).expanduser()
    if folder.is_dir():
        return EncoderId(str(folder.resolve()))
    if isinstance(meaning, str) and _HUB_NAME.fullmatch(meaning):
        return EncoderId(meaning)
    raise InputError(
        f"There is no folder “{meaning}”. For meaning, give a model's folder, “english”, "
        "“multilingual”, or a name on the Hugging Face hub such as intfloat/e5-small-v2."
    )
