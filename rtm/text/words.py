"""Which word of the vocabulary each form stands for."""

import re
from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Ints, number_distinct
from rtm._core.memo import lazy_property, remembered
from rtm.text import japanese
from rtm.text.entries import Entry, Uses, locate
from rtm.text.forms import spellings_of, which
from rtm.text.languages import stem
from rtm.text.lemmas import lemmatise
from rtm.text.lexicon import Lexicon, Merging
from rtm.text.settings import Preparation
from rtm.text.terms import Term, join, read_terms
from rtm.text.tokens import Tokens, tokenise_typed

_NUMBER = re.compile(r"\d[\d.,'⁄٫٬_;]*(?:st|nd|rd|th|'?s|d)?")


class Words(NamedTuple):
    """Forms with the same key are one word."""

    spellings: list[str]
    """Each form, as a topic would list it."""
    of_form: Ints
    """Each form's word, as an index of `keys`."""
    keys: list[str]
    """Each word's stem or lemma, or its spelling where forms are not merged."""
    is_stop: Bools
    names: dict[int, str]
    """The words that are listed as terms or synonyms, which only an exclusion takes away."""

    @property
    def is_named(self) -> Bools:
        return np.isin(np.arange(len(self.keys)), list(self.names))


class WordRules:
    """All that decides a form's word. `preparation.language` must be resolved."""

    def __init__(self, preparation: Preparation, lexicon: Lexicon) -> None:
        self.preparation, self.lexicon = preparation, lexicon
        self._language = str(preparation.language)
        self._stop_words = frozenset(lexicon.stop_words)

    @lazy_property
    def terms(self) -> dict[str, Term]:
        """Every term and every synonym, by the text that was given."""
        texts = chain(self.preparation.terms, *self.preparation.synonym_groups)
        return read_terms(list(dict.fromkeys(texts)), self.preparation)

    @lazy_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(term.name for term in self.terms.values()))

    def group(self, forms: list[str], way: Merging | None = None) -> Words:
        """`forms` are distinct. `way` takes the place of the corpus's own way of merging."""
        way = way or self.lexicon.merging
        spellings, keys, is_listed = self._keys(forms, way)
        names: dict[str, str] = {}
        if self.terms:
            heads, names = self._synonyms(way)
            keys = [heads.get(key, key) for key in keys]
        if keys is forms:
            return Words(forms, np.arange(len(forms), dtype=np.int32), forms, is_listed, {})
        of_form, distinct = number_distinct(keys)
        is_stop = np.zeros(len(distinct), np.bool_)
        is_stop[of_form] = is_listed
        named = {word: names[key] for word, key in enumerate(distinct) if key in names}
        return Words(spellings, of_form, distinct, is_stop, named)

    def absent(self, forms: list[str]) -> list[str]:
        """The terms and synonyms, as they were given, that are none of these forms."""
        present = set(self._keys(forms, self.lexicon.merging)[1])
        keys = self._term_keys(self.lexicon.merging)
        return [text for text, key in keys.items() if key not in present]

    def joined(self, tokens: Tokens, texts: Sequence[str]) -> Tokens:
        """With each use of a term as one token."""
        if not (terms := list(dict.fromkeys(self.terms.values()))):
            return tokens
        entries, words = [term.entry for term in terms], self.group(tokens.forms)
        uses = self.uses(entries, tokens, words, by_spelling=self.preparation.is_unspaced)
        return join(tokens, texts, terms, uses)

    def read_typed(self, texts: Sequence[str]) -> Tokens:
        """The tokens of searches or of a list's entries, with terms joined as in the corpus."""
        return self.joined(tokenise_typed(texts, self.preparation), texts)

    def uses(
        self, entries: Sequence[Entry], tokens: Tokens, words: Words, by_spelling: bool
    ) -> list[Uses]:
        """Where each entry stands, in any forms of its words. `words` are those of `tokens`."""
        index = {key: word for word, key in enumerate(words.keys)}
        if by_spelling:
            known = index | dict(zip(tokens.forms, words.of_form.tolist(), strict=True))
        else:
            forms = list(dict.fromkeys(form for entry in entries for form in entry.forms))
            typed = self.group(forms)
            keys = zip(forms, (typed.keys[word] for word in typed.of_form), strict=True)
            known = {form: index[key] for form, key in keys if key in index}
        return locate(entries, words.of_form[tokens.form], tokens.breaks, known, by_spelling)

    def _keys(self, forms: list[str], way: Merging) -> tuple[list[str], list[str], Bools]:
        """Each form's spelling, its key before synonyms, and whether it is a stop word."""
        are_words = self.preparation.units == "words"
        spellings = spellings_of(forms, self._language) if are_words else forms
        is_listed = self._are_stop_words(spellings)
        if way == "none" or not are_words:
            return spellings, spellings, is_listed
        keys = self._bases(spellings, way)
        if way == "stems":
            for form in np.flatnonzero(is_listed).tolist():
                # The space keeps a stop word apart from a stem that is spelled the same.
                keys[form] = f" {spellings[form]}"
        else:
            # "cans" is not the stop word "can".
            for form in np.flatnonzero(is_listed | self._are_stop_words(keys)).tolist():
                keys[form] = spellings[form]
        return spellings, keys, is_listed

    def _bases(self, spellings: list[str], way: Merging) -> list[str]:
        find = stem if way == "stems" else lemmatise
        if not (bases := self.lexicon.bases):
            return find(spellings, self._language)
        new = [spelling for spelling in spellings if spelling not in bases]
        found = dict(zip(new, find(new, self._language), strict=True))
        return [bases.get(spelling) or found.get(spelling, "") for spelling in spellings]

    def _are_stop_words(self, spellings: list[str]) -> Bools:
        chosen, is_listed = self.preparation, which(self._stop_words.__contains__, spellings)
        if chosen.use_stop_words and chosen.is_analysed:
            is_listed |= which(self._is_unmodelled_japanese, spellings)
        elif chosen.use_stop_words and chosen.units == "words" and self._language == "ja":
            is_listed |= which(japanese.is_scrap, spellings)
        if self.terms:
            is_listed &= ~which(set(self.names).__contains__, spellings)
        return is_listed

    def _is_unmodelled_japanese(self, form: str) -> bool:
        part = self.lexicon.parts.get(form)
        is_unwanted = part is not None and part not in self.preparation.parts_of_speech
        return is_unwanted or self.lexicon.bases.get(form) in self._stop_words

    def _term_keys(self, way: Merging) -> dict[str, str]:
        keys = self._keys([term.name for term in self.terms.values()], way)[1]
        return dict(zip(self.terms, keys, strict=True))

    @remembered
    def _synonyms(self, way: Merging) -> tuple[dict[str, str], dict[str, str]]:
        """The key that takes the place of each synonym's, and the name under each key."""
        keys = self._term_keys(way)
        heads: dict[str, str] = {}
        for group in self.preparation.synonym_groups:
            # Two groups that share a word, perhaps in different forms, are one group.
            linked = {heads.get(keys[text], keys[text]) for text in group}
            head = next((key for key in heads.values() if key in linked), keys[group[0]])
            heads = {key: head if old in linked else old for key, old in heads.items()}
            heads |= {keys[text]: head for text in group}
        return heads, {keys[text]: term.name for text, term in reversed(self.terms.items())}


def are_numbers(forms: list[str]) -> Bools:
    """Figures, ordinals such as "21st" and decades such as "1990s"."""
    found = np.zeros(len(forms), np.bool_)
    others = ~which(str.isalpha, forms)
    found[others] = [bool(_NUMBER.fullmatch(form)) for form in compress(forms, others.tobytes())]
    return found
