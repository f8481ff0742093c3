"""What word lists and libraries said of a corpus's words when it was made.

It is saved with the corpus, so that a later list, lemmatiser or dictionary changes nothing in it,
and so that it opens where the Japanese analyser is not installed.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from rtm._core import integrity
from rtm.storable import storable
from rtm.text import japanese
from rtm.text.forms import normalise, spellings_of
from rtm.text.languages import can_stem, stem
from rtm.text.lemmas import can_lemmatise, lemmatise, lemmatiser
from rtm.text.settings import Preparation
from rtm.text.stop_lists import stop_list

Merging = Literal["none", "stems", "lemmas"]

_STEMMER = "Snowball"


@storable
@dataclass(frozen=True)
class Lexicon:
    stop_words: list[str]
    """The whole list that was in force, as forms."""
    merging: Merging = "none"
    source: str = ""
    """The library, and its version, that gave `bases` and `parts`."""
    bases: dict[str, str] = field(default_factory=dict)
    """The stem or lemma of each spelling. A lemma is its own base."""
    parts: dict[str, str] = field(default_factory=dict)
    """The part of speech of each form that the Japanese analyser found."""

    def is_consistent(self) -> bool:
        texts = [*self.stop_words, *self.bases.values(), *self.parts.values(), self.source]
        return integrity.are_all(texts, str) and self.merging in ("none", "stems", "lemmas")

    def with_analysis(self, found: japanese.Analysis | None) -> "Lexicon":
        """With what the analyser found in new text. What is known already stands."""
        if found is None:
            return self
        return replace(self, bases=found.lemmas | self.bases, parts=found.parts | self.parts)

    @property
    def analysis(self) -> japanese.Analysis | None:
        return japanese.Analysis(self.bases, self.parts, self.source) if self.parts else None


def compile_lexicon(
    forms: list[str], analysis: japanese.Analysis | None, preparation: Preparation
) -> Lexicon:
    """From today's lists and libraries. `preparation.language` must be resolved."""
    stop_words, way = _stop_words(preparation), merging_for(preparation)
    language = str(preparation.language)
    if analysis is not None:
        return Lexicon(stop_words, way, analysis.source, _closed(analysis.lemmas), analysis.parts)
    if way == "none":
        return Lexicon(stop_words)
    spellings = spellings_of(forms, language)
    if way == "stems":
        stems = dict(zip(spellings, stem(spellings, language), strict=True))
        return Lexicon(stop_words, way, _STEMMER, stems)
    listed = set(stop_words)
    spellings = [spelling for spelling in spellings if spelling not in listed]
    lemmas = dict(zip(spellings, lemmatise(spellings, language), strict=True))
    return Lexicon(stop_words, way, lemmatiser(), _closed(lemmas))


def first_lexicon(preparation: Preparation) -> Lexicon:
    """That of a corpus from format 1, which stored none and had no lemmas."""
    is_stemmed = preparation.merges and can_stem(str(preparation.language))
    if not is_stemmed:
        return Lexicon(_stop_words(preparation))
    return Lexicon(_stop_words(preparation), "stems", _STEMMER)


def merging_for(preparation: Preparation) -> Merging:
    """The way that was asked for if the language has it, or else the other."""
    language = str(preparation.language)
    has: dict[Merging, bool] = {
        "stems": can_stem(language),
        "lemmas": can_lemmatise(language) or preparation.is_analysed,
    }
    ways: list[Merging] = ["lemmas", "stems"] if preparation.lemmas else ["stems", "lemmas"]
    return next((way for way in ways if has[way] and preparation.merges), "none")


def _closed(lemmas: dict[str, str]) -> dict[str, str]:
    """A word that is another's lemma stays itself: "meeting" is no "meet" beside "meetings"."""
    return lemmas | {lemma: lemma for lemma in lemmas.values()}


def _stop_words(preparation: Preparation) -> list[str]:
    language = str(preparation.language)
    if not preparation.use_stop_words:
        return []
    if preparation.units != "words":
        return list(preparation.stop_words or ())
    if preparation.stop_words is None:
        return sorted(stop_list(language, preparation.standard_list))
    return normalise(" ".join(preparation.stop_words).split(), language)
