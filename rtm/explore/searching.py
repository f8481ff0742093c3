"""The one search, for every page and for notebooks.

A term finds whole words in any capitals, as the models count them, so its count is the one that
lists of words show. Spellings that differ only by an accent, a hyphen or an apostrophe are
reported beside it, and take its place where it does not occur as typed.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Break, Corpus
from rtm.errors import InputError
from rtm.explore.matches import NO_MATCHES, Matches
from rtm.explore.phrase_search import Phrase, as_terms, find_phrase, read_phrase, rehyphenated
from rtm.explore.query import operator_in, split_terms, tidy
from rtm.explore.spellings import ANY_LETTERS, same_word, similar_words
from rtm.explore.substrings import find_substring, is_unspaced
from rtm.grammar import Grammar


class Term(NamedTuple):
    """One of the words or phrases that OR joins."""

    text: str
    matches: Matches
    is_respelled: bool = False
    """It does not occur as typed, and `matches` are its other spellings."""
    similar: Matches = NO_MATCHES
    """Other spellings, which may include `matches`."""


@dataclass(frozen=True, eq=False)
class Search:
    query: str
    terms: tuple[Term, ...]
    matches: Matches
    left_out: Matches
    """Uses of other spellings, such as "America's" for america."""

    @property
    def name(self) -> str:
        """The query, without the quotation marks around a single term."""
        return self.terms[0].text if len(self.terms) == 1 else self.query


def find(corpus: Corpus, query: str) -> Search:
    """`*` stands for any letters, and OR joins terms. An empty query finds nothing."""
    return _find(corpus, tidy(query))


@remembered
def _find(corpus: Corpus, query: str) -> Search:
    # Where any sign can be a token, a *, a quotation mark or an OR may be one too.
    if _units(corpus) != "words" and len(typed := as_typed(corpus, query)):
        return Search(query, (Term(query, typed),), typed, NO_MATCHES)
    terms = tuple(_find_term(corpus, text) for text in split_terms(query))
    for term in terms:
        if not len(term.matches) and (operator := operator_in(term.text)):
            raise InputError(
                f"A search cannot use {operator}, and “{term.text}” is not a phrase of the text. "
                "Search for one word or phrase, or join several with OR."
            )
    matches = Matches.union(term.matches for term in terms)
    left_out = Matches.union(term.similar for term in terms).outside(matches)
    return Search(query, terms, matches, left_out)


def as_typed(corpus: Corpus, text: str) -> Matches:
    """The uses of some words, among which a * or an OR has no special meaning."""
    phrase = read_phrase(corpus, text, wildcards=False)
    return find_phrase(corpus, phrase, same_word) if phrase.words else NO_MATCHES


def _find_term(corpus: Corpus, text: str) -> Term:
    phrase, units = read_phrase(corpus, text), _units(corpus)
    has_letters = any(word.strip(ANY_LETTERS) for word in phrase.words)
    if units == "words" and is_unspaced(text):
        exact = find_substring(corpus, text)
        if ANY_LETTERS not in "".join(phrase.words) and corpus.words.keys is not corpus.forms:
            # 走る is counted for 走った too.
            whole = Phrase(("".join(phrase.words),), ("", ""), phrase.strongest)
            exact = Matches.union([exact, find_phrase(corpus, whole, same_word).outside(exact)])
        similar = find_substring(corpus, text, across_punctuation=True)
    elif not (has_letters or (phrase.words and any(phrase.signs))) or (
        units == "characters" and ANY_LETTERS in phrase.words
    ):
        return Term(text, find_substring(corpus, text))
    else:
        exact = find_phrase(corpus, phrase, same_word)
        spellings = [phrase, *rehyphenated(corpus, phrase), *as_terms(corpus, phrase)]
        similar = Matches.union(find_phrase(corpus, one, similar_words) for one in spellings)
    if len(exact):
        return Term(text, exact, similar=similar)
    if not len(similar):
        similar = _as_copied(corpus, text)
    return Term(text, similar, is_respelled=bool(len(similar)))


def _as_copied(corpus: Corpus, text: str) -> Matches:
    """Text that was copied may hold a real *, or run on from a heading with no full stop."""
    phrase = read_phrase(corpus, text, wildcards=False)
    if is_unspaced(text) or not phrase.words:
        return find_substring(corpus, text)
    return find_phrase(corpus, phrase._replace(strongest=Break.PARAGRAPH), similar_words)


def _units(corpus: Corpus) -> str:
    return "symbols" if corpus.preparation is None else corpus.preparation.units


@remembered
def wordings(corpus: Corpus, matches: Matches) -> list[tuple[str, int]]:
    """How the uses are written, each with its count, commonest first. Capitals make no new one."""
    distinct, counts = _alike(corpus, matches)
    fold = str.lower if _units(corpus) == "words" else str
    shown: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for (document, start, end), count in zip(distinct.spans(), counts.tolist(), strict=True):
        text = " ".join(corpus.documents[document].text[start:end].split())
        totals[shown.setdefault(fold(text).replace("’", "'"), text)] += count
    return totals.most_common()


def _alike(corpus: Corpus, matches: Matches) -> tuple[Matches, Ints]:
    """One use for each form that is matched whole, and every other use, with their counts."""
    is_one = matches.stops - matches.firsts == 1
    tokens = matches.firsts[is_one]
    is_one[is_one] = (matches.starts[is_one] == corpus.token_start[tokens]) & (
        matches.ends[is_one] == corpus.token_end[tokens]
    )
    # A term has one form however it is written.
    terms = [corpus.form_index.get(name, -1) for name in corpus.rules.names]
    is_one[is_one] = ~np.isin(corpus.token_form[matches.firsts[is_one]], terms)
    kinds = -1 - np.arange(len(matches))
    kinds[is_one] = corpus.token_form[matches.firsts[is_one]]
    _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
    order = np.argsort(firsts)
    return matches[firsts[order]], counts[order]


def rules_holding(grammar: Grammar, matches: Matches) -> Ints:
    """The symbols of the rules that, somewhere in the text, hold the whole of a use."""
    kept = grammar.corpus.kept.tokens
    begins, ends = np.searchsorted(kept, matches.firsts), np.searchsorted(kept, matches.stops)
    is_kept = (ends > begins) & (ends - begins == matches.stops - matches.firsts)
    begins, lengths = begins[is_kept], (ends - begins)[is_kept]
    roots = np.searchsorted(grammar.positions, begins, "right") - 1
    symbols, offsets = grammar.symbols[roots], begins - grammar.positions[roots]
    holds = np.zeros(grammar.n_symbols, np.bool_)
    while len(symbols):
        inside = (symbols >= grammar.n_words) & (offsets + lengths <= grammar.lengths[symbols])
        symbols, offsets, lengths = symbols[inside], offsets[inside], lengths[inside]
        holds[symbols] = True
        left, right = grammar.rules[symbols - grammar.n_words].T
        is_right = offsets >= grammar.lengths[left]
        symbols = np.where(is_right, right, left)
        offsets = offsets - is_right * grammar.lengths[left]
    return np.flatnonzero(holds)
