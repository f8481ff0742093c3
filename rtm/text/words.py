"""Which word of the vocabulary each form stands for."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Ints, number_distinct
from rtm.text.forms import normalise, which
from rtm.text.languages import stem, stop_list
from rtm.text.settings import Preparation

_NUMBER = re.compile(r"\d[\d.,'⁄٫٬_;]*(?:st|nd|rd|th|'?s|d)?")
# ICU keeps "l'état" whole. The word that matters follows the apostrophe.
_ELISION = re.compile(r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:a|da|de|ne|su)ll|quest)'(?=.)")
_ELIDING = frozenset({"fr", "it", "ca"})
# ICU's dictionary cuts Japanese verb endings into scraps that no stop list holds.
_SHORT_HIRAGANA = re.compile("[ぁ-ゟ]{1,2}|[っんてでま][ぁ-ゟ]{2}")


class Words(NamedTuple):
    """Forms with the same key are one word."""

    spellings: list[str]
    """Each form, as a topic would list it."""
    of_form: Ints
    """Each form's word, as an index of `keys`."""
    keys: list[str]
    """Each word's stem, or its spelling where forms are not merged."""
    is_stop: Bools


def group_forms(forms: list[str], preparation: Preparation) -> Words:
    """`forms` are distinct, and `preparation.language` must be resolved."""
    language = str(preparation.language)
    spellings = keys = forms
    if preparation.units == "words":
        # Plain text marks emphasis _like this_, and ICU counts the underscores as letters.
        if "_" in "".join(forms):
            spellings = keys = [form.strip("_") for form in forms]
        if language in _ELIDING:
            spellings = keys = [_ELISION.sub("", form) for form in spellings]
    stops = _stop_words(spellings, preparation)
    is_listed = which(stops.__contains__, spellings)
    if preparation.stemming and preparation.units == "words":
        keys = stem(spellings, language)
        for form in np.flatnonzero(is_listed).tolist():
            # The space keeps a stop word apart from a stem that is spelled the same.
            keys[form] = f" {spellings[form]}"
    if keys is forms:
        return Words(forms, np.arange(len(forms), dtype=np.int32), forms, is_listed)
    of_form, distinct = number_distinct(keys)
    is_stop = np.zeros(len(distinct), np.bool_)
    is_stop[of_form] = is_listed
    return Words(spellings, of_form, distinct, is_stop)


def are_numbers(forms: list[str]) -> Bools:
    """Figures, ordinals such as "21st" and decades such as "1990s"."""
    found = np.zeros(len(forms), np.bool_)
    others = ~which(str.isalpha, forms)
    found[others] = [bool(_NUMBER.fullmatch(form)) for form in compress(forms, others.tobytes())]
    return found


def _stop_words(spellings: list[str], preparation: Preparation) -> frozenset[str]:
    language = str(preparation.language)
    if not preparation.use_stop_words:
        return frozenset()
    if preparation.units != "words":
        return frozenset(preparation.stop_words or ())
    if preparation.stop_words is None:
        listed = stop_list(language)
    else:
        words = " ".join(preparation.stop_words).split()
        listed = frozenset(normalise(words, language))
    if language == "ja":
        return listed.union(filter(_SHORT_HIRAGANA.fullmatch, spellings))
    return listed
