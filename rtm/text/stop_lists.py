"""The standard stop lists: function words, and no word that could name a subject."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

import stopwordsiso

from rtm.text import english
from rtm.text.forms import normalise

Edition = Literal["function", "first"]

# Letters that writers of a language swap, so that a word is listed under both spellings.
_VARIANTS = {
    "ar": [("أإآ", "ااا")],
    "el": [("άέήίόύώ", "αεηιουω")],
    "fa": [("یک", "يك"), ("يك", "یک")],
    "ro": [("şţ", "șț"), ("șț", "şţ")],
    "ru": [("ё", "е")],
    "ur": [("یک", "يك")],
}
# All that the first release took from the stopwordsiso lists.
_FIRST_SUBJECTS = {
    "de": "gott mann mensch menschen mittel ordnung recht rechte rechten zeit",
    "es": "acuerdo empleo estado estados pais trabajar trabajo valor verdad",
    "fr": "état force gens mine parole personnes valeur",
    "it": "città consiglio forza futuro gente gruppo mondo paese persone stati uomo vita",
    "pt": "apoio conselho direita estado grupo obra pessoas povo sistema trabalho valor verdade",
}


@cache
def stop_list(language: str, edition: Edition = "function") -> frozenset[str]:
    """The language's stop words, as normalised forms. "first" is the list of release 0.1."""
    if language == "en":
        return english.STOP_WORDS | {"mine"} if edition == "first" else english.STOP_WORDS
    listed = frozenset(normalise(list(stopwordsiso.stopwords(language)), language))
    listed = listed.difference(_FIRST_SUBJECTS.get(language, "").split())
    if edition == "first":
        return listed
    amended = _amendments().get(language, {})

    def words(key: str) -> set[str]:
        return _with_variants(set(normalise(amended.get(key, "").split(), language)), language)

    if "whole" in amended:
        return frozenset(words("whole"))
    # A token holds no space, and an entry that does would put its parts in an edited list.
    single = {word for word in listed if " " not in word}
    return frozenset((_with_variants(single, language) - words("subject")) | words("function"))


def _with_variants(words: set[str], language: str) -> set[str]:
    tables = [str.maketrans(*letters) for letters in _VARIANTS.get(language, ())]
    return words.union(word.translate(table) for table in tables for word in words)


@cache
def _amendments() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("stop_lists.toml").read_text("utf-8"))
