"""Searching a corpus's tokens for one word or phrase."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools
from rtm.corpus import Break, Corpus
from rtm.explore.matches import NO_MATCHES, Matches
from rtm.explore.spellings import ANY_LETTERS
from rtm.explore.substrings import find_substring

_HYPHEN = re.compile("[-‐‑]")
_MEANINGFUL_PUNCTUATION = "%‰#@&§*"
_SYMBOLS = ("Sc", "Sm", "So")
_LONGEST_REHYPHENATED = 5
_MOST_CHECKED_ONE_BY_ONE = 10_000


class Phrase(NamedTuple):
    words: tuple[str, ...]
    signs: tuple[str, ...]
    """What must stand before each word, and after the last: the $ of $5, the ++ of C++."""
    strongest: Break
    """The strongest break that a use may hold."""
    hyphens: tuple[int, ...] = ()
    """The words that were typed with a hyphen before them."""


def read_phrase(corpus: Corpus, term: str, wildcards: bool = True) -> Phrase:
    """A term, cut into words as the corpus was."""
    text = re.sub("[*＊]", ANY_LETTERS, term) if wildcards else term
    if corpus.preparation is None:
        return Phrase(tuple(text.split()), ("",) * (len(text.split()) + 1), Break.CLAUSE)
    tokens = corpus.rules.read_typed([text])
    edges = zip([0, *tokens.end], [*tokens.start, len(text)], strict=True)
    gaps = [text[start:end] for start, end in edges]
    return Phrase(
        tuple(tokens.forms[form] for form in tokens.form),
        tuple("".join(filter(_is_sign, map(_plain_sign, gap))) for gap in gaps),
        # "Dr. No" holds a full stop that may have been taken for the end of a sentence.
        Break.PARAGRAPH if tokens.breaks[1:].any() else Break.CLAUSE,
        tuple(at for at in range(1, len(gaps) - 1) if _HYPHEN.fullmatch(gaps[at])),
    )


def rehyphenated(corpus: Corpus, phrase: Phrase) -> Iterator[Phrase]:
    """The phrase with one hyphen fewer or one more: email for e-mail, co-operate for cooperate."""
    words, signs = phrase.words, phrase.signs
    if len(words) > _LONGEST_REHYPHENATED:
        return
    for at in phrase.hyphens:
        joined = (*words[: at - 1], words[at - 1] + words[at], *words[at + 1 :])
        yield Phrase(joined, signs[:at] + signs[at + 1 :], phrase.strongest)
    for at, word in enumerate(words):
        for cut in range(1, len(word)):
            halves = word[:cut], word[cut:]
            if word.isalpha() and all(half in corpus.form_index for half in halves):
                split = (*words[:at], *halves, *words[at + 1 :])
                yield Phrase(split, (*signs[: at + 1], "-", *signs[at + 1 :]), phrase.strongest)


def as_terms(corpus: Corpus, phrase: Phrase) -> Iterator[Phrase]:
    """The phrase with a run of its words as one, so that "health car*" finds a term."""
    words, signs = phrase.words, phrase.signs
    if corpus.rules.terms and len(words) <= _LONGEST_REHYPHENATED:
        for first, last in combinations(range(len(words)), 2):
            run = " ".join(words[first : last + 1])
            joined = (*words[:first], run, *words[last + 1 :])
            yield Phrase(joined, signs[: first + 1] + signs[last + 1 :], phrase.strongest)


def find_phrase(corpus: Corpus, phrase: Phrase, forms: Callable[[Corpus, str], Bools]) -> Matches:
    """`forms` says which forms a word of the phrase matches."""
    last_start = max(corpus.n_tokens - len(phrase.words) + 1, 0)
    firsts = np.flatnonzero(forms(corpus, phrase.words[0])[corpus.token_form[:last_start]])
    for step, word in enumerate(phrase.words[1:], 1):
        if not len(firsts):
            return NO_MATCHES
        at = firsts + step
        fits = forms(corpus, word)[corpus.token_form[at]]
        firsts = firsts[fits & (corpus.token_break[at] <= phrase.strongest)]
    matches = Matches.of_tokens(corpus, firsts, len(phrase.words))
    for step, signs in enumerate(phrase.signs):
        if signs:
            matches = _with_signs(corpus, matches, step, signs)
    return matches


def _with_signs(corpus: Corpus, matches: Matches, step: int, signs: str) -> Matches:
    """The uses that have `signs` before their word `step`, widened to hold them."""
    if len(matches) > _MOST_CHECKED_ONE_BY_ONE and signs[0] not in "*-":
        # As for $*, where every token is a candidate and the sign is rare.
        matches = matches[np.isin(matches.firsts + step, find_substring(corpus, signs[0]).firsts)]
    starts, ends = matches.starts.copy(), matches.ends.copy()
    kept = np.zeros(len(matches), np.bool_)
    uses = zip(matches.documents.tolist(), (matches.firsts + step).tolist(), strict=True)
    for use, (document, token) in enumerate(uses):
        text, tokens = corpus.documents[document].text, corpus.tokens_of(document)
        begin = corpus.token_end[token - 1] if token > tokens.start else 0
        end = corpus.token_start[token] if token < tokens.stop else len(text)
        places = [at for at in range(begin, end) if _plain_sign(text[at]) in signs]
        found = "".join(_plain_sign(text[at]) for at in places)
        at = found.find(signs) if step else found.rfind(signs)
        if at >= 0:
            kept[use] = True
            starts[use] = min(starts[use], places[at])
            ends[use] = max(ends[use], places[at + len(signs) - 1] + 1)
    return replace(matches, starts=starts, ends=ends)[kept]


def _is_sign(character: str) -> bool:
    return character in _MEANINGFUL_PUNCTUATION or unicodedata.category(character) in _SYMBOLS


def _plain_sign(character: str) -> str:
    """A full-width ％ is a %."""
    plain = _HYPHEN.sub("-", unicodedata.normalize("NFKC", character))
    return plain if len(plain) == 1 else character
