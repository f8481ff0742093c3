"""A grammar's rules: all of them, those that match a search, and where one is used."""

from typing import Literal

import numpy as np
import pandas as pd

import rtm
from rtm._core.arrays import Bools, Ints
from rtm._core.memo import remembered
from rtm.explore.matches import Matches
from rtm.explore.searching import find, rules_holding
from rtm.explore.uses import use_table
from rtm.text.phrasing import phrase_text

Order = Literal["key", "frequent", "longest"]


def rules(grammar: rtm.Grammar) -> pd.DataFrame:
    """One row for each rule, numbered from 1 in the order that Re-Pair made them."""
    labels, n_words = np.array(grammar.labels, object), grammar.n_words
    left, right = grammar.rules.T
    standing = np.bincount(grammar.symbols, minlength=grammar.n_symbols)
    return pd.DataFrame(
        {
            "rule": np.arange(1, len(left) + 1),
            "phrase": labels[n_words:],
            "left": labels[left],
            "right": labels[right],
            "left rule": pd.Series(left - n_words + 1, dtype="Int32").where(left >= n_words),
            "right rule": pd.Series(right - n_words + 1, dtype="Int32").where(right >= n_words),
            "length": grammar.lengths[n_words:],
            "count": grammar.counts,
            "count outside longer phrases": standing[n_words:],
            "symbols left": len(grammar.joins) - np.cumsum(grammar.counts),
        }
    )


@remembered
def find_phrases(grammar: rtm.Grammar, query: str, order: Order) -> Ints:
    """The symbols of the rules whose phrase holds a use of the search `query`.

    Key phrases begin and end with a content word. They come first, by how many symbols they save.
    """
    if query.strip():
        symbols = rules_holding(grammar, find(grammar.corpus, query).matches)
    else:
        symbols = np.arange(grammar.n_words, grammar.n_symbols)
    if order == "frequent":
        return symbols
    if order == "longest":
        return symbols[np.argsort(-grammar.lengths[symbols], kind="stable")]
    saved = grammar.frequencies * (grammar.lengths - 1) * _has_content_at_both_ends(grammar)
    return symbols[np.argsort(-saved[symbols], kind="stable")]


def uses(grammar: rtm.Grammar, symbol: int, part: slice = slice(None)) -> pd.DataFrame:
    """A symbol's occurrences in context, in the order of the text."""
    return use_table(grammar.corpus, matches_of(grammar, symbol, part))


def matches_of(grammar: rtm.Grammar, symbol: int, part: slice) -> Matches:
    firsts = grammar.corpus.kept.tokens[grammar.occurrences(symbol)[part]]
    return Matches.of_tokens(grammar.corpus, firsts, int(grammar.lengths[symbol]))


def as_term(grammar: rtm.Grammar, symbol: int) -> str | None:
    """A rule's wording, without the stop words at its edges if two words are left."""
    corpus, places = grammar.corpus, grammar.occurrences(symbol)
    if not len(places):
        return None
    content = np.flatnonzero(~corpus.is_stop[grammar.expand(symbol)])
    edges = content[[0, -1]] if len(content) > 1 else np.array([0, grammar.lengths[symbol] - 1])
    return phrase_text(corpus, *corpus.kept.tokens[places[0] + edges].tolist())


def _has_content_at_both_ends(grammar: rtm.Grammar) -> Bools:
    starts = (~grammar.corpus.is_stop).tolist()
    ends = starts.copy()
    for left, right in grammar.rules.tolist():
        starts.append(starts[left])
        ends.append(ends[right])
    return np.array(starts, np.bool_) & np.array(ends, np.bool_)
