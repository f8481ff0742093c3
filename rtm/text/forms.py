"""Normalised forms: the spelling under which two wordings count as the same."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from rtm._core.arrays import Bools

# Soft hyphens, direction marks and the like. Joiners stay: Persian and Hindi spell with them.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_REPAIRS = {
    "’": "'",
    "‘": "'",
    "i\u0307": "i",  # What lower-casing makes of İ.
    "\u0e4d\u0e32": "\u0e33",  # NFKC takes apart the Thai and Lao vowel "am".
    "\u0ecd\u0eb2": "\u0eb3",
}
# ICU keeps "l'état" whole. The word that matters follows the apostrophe.
_ELISION = re.compile(r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:a|da|de|ne|su)ll|quest)'(?=.)")
_ELIDING = frozenset({"fr", "it", "ca"})


def which(test: Callable[[str], bool], wordings: list[str]) -> Bools:
    """Whether each passes. With a built-in test, no Python runs per wording."""
    return np.frombuffer(bytearray(map(test, wordings)), np.bool_)


def spellings_of(forms: list[str], language: str) -> list[str]:
    """Each form as a topic would list it. This is `forms` itself if none can differ."""
    # Plain text marks emphasis _like this_, and ICU counts the underscores as letters.
    if "_" in "".join(forms):
        forms = [form.strip("_") for form in forms]
    return [_ELISION.sub("", form) for form in forms] if language in _ELIDING else forms


def normalise(wordings: list[str], language: str) -> list[str]:
    """NFKC and lower case. Not case folding, which would turn "Maße" into "masse"."""
    if not wordings:
        return []
    text = "\n".join(wordings)
    if language == "tr":
        text = unicodedata.normalize("NFC", text).replace("I", "ı")
    if text.isascii():
        return text.lower().split("\n")
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    for found, wanted in _REPAIRS.items():
        text = text.replace(found, wanted)
    return text.split("\n")
