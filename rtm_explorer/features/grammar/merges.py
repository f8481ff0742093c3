"""A run of Re-Pair's steps, each with a passage on which it can be seen.

Step `s` makes rule `s`, counting from 1. Step 0 is the text as it was read.
"""

from typing import Any

import numpy as np

from rtm._core.arrays import Ints, starts_of
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.grammar import Grammar
from rtm.grammar.trace import trace
from rtm_explorer.kit.excerpt import excerpt

STEPS = 120
"""How many steps the browser holds at a time."""

_EARLIER_RULES = 20
_WHOLE_TEXT = 900
_STAGE_CHARACTERS = 500
_STRIP_BINS = 100
_CURVE_POINTS = 150
_CANDIDATES = 5000


@remembered
def merges(grammar: Grammar, first: int, count: int = STEPS) -> dict[str, Any]:
    """The steps that make `grammar.rules[first : first + count]`."""
    corpus, n_rules = grammar.corpus, len(grammar.rules)
    stop = min(first + count, n_rules)
    remaining = len(grammar.joins) - starts_of(grammar.counts)
    gaps_of = _gaps_by_rule(grammar, first, stop)
    spans = [(0, corpus.n_tokens)] if corpus.n_tokens <= _WHOLE_TEXT else []
    steps = []
    listed = slice(max(first - _EARLIER_RULES, 0), stop)
    named = set(grammar.rules[listed].ravel().tolist())
    for step, gaps in zip(trace(grammar, first, stop), gaps_of, strict=True):
        tokens = corpus.kept.tokens[gaps]
        if not spans or not _count_within(tokens, *spans[-1]):
            spans.append(_passage_around(grammar, tokens))
        named.update(step.leaders[:, :2].ravel().tolist())
        bins = tokens.astype(np.int64) * _STRIP_BINS // corpus.n_tokens
        steps.append(
            {
                "leaders": step.leaders.tolist(),
                "tied": step.n_tied,
                "passage": len(spans) - 1,
                "shown": _count_within(tokens, *spans[-1]),
                "strip": np.bincount(bins, minlength=_STRIP_BINS).tolist(),
            }
        )
    sampled = np.geomspace(1, n_rules + 1, _CURVE_POINTS).round().astype(int) - 1
    plotted = np.union1d(sampled, np.arange(first, stop + 1))
    return {
        "subject": _subject(grammar),
        "first": first,
        "steps": steps,
        "passages": [_passage(grammar, *span, stop) for span in spans or [_opening(grammar)]],
        "labels": {str(symbol): grammar.labels[symbol] for symbol in sorted(named)},
        "firstListed": listed.start,
        "rules": np.column_stack((grammar.rules[listed], grammar.counts[listed])).tolist(),
        "curve": np.column_stack((plotted, remaining[plotted])).tolist(),
        "nRules": n_rules,
        "nWords": grammar.n_words,
        "nTokens": corpus.n_tokens,
        "minCount": grammar.min_count,
        "joiner": corpus.joiner,
    }


def _subject(grammar: Grammar) -> str:
    documents = grammar.corpus.documents
    return plural(len(documents), "document") if len(documents) > 1 else f"“{documents[0].id}”"


def _gaps_by_rule(grammar: Grammar, first: int, stop: int) -> list[Ints]:
    gaps: Ints = np.flatnonzero((grammar.joins >= first) & (grammar.joins < stop))
    order = np.argsort((grammar.joins[gaps] - first).astype(np.int16), kind="stable")
    return np.split(gaps[order], np.cumsum(grammar.counts[first:stop]))[:-1]


def _count_within(tokens: Ints, first: int, stop: int) -> int:
    """A merge is seen if there is a token on each side of its gap."""
    return int(np.searchsorted(tokens, stop) - np.searchsorted(tokens, first + 1))


def _passage_length(grammar: Grammar) -> int:
    """About as many tokens as fill the stage."""
    widths = grammar.corpus.token_end[:1000] - grammar.corpus.token_start[:1000]
    return max(int(_STAGE_CHARACTERS / (widths.mean() + 2)), 12)


def _opening(grammar: Grammar) -> tuple[int, int]:
    return 0, min(_passage_length(grammar), grammar.corpus.n_tokens)


def _passage_around(grammar: Grammar, tokens: Ints) -> tuple[int, int]:
    """Where these tokens lie thickest, from the strongest break that is near."""
    corpus, length = grammar.corpus, _passage_length(grammar)
    candidates = tokens[:_CANDIDATES]
    crowds = np.searchsorted(tokens, candidates + length * 2 // 3) - np.arange(len(candidates))
    anchor = int(candidates[crowds.argmax()])
    own = corpus.tokens_of(corpus.document_of(anchor))
    first = max(anchor - length // 3, own.start)
    first += int(corpus.token_break[first:anchor].argmax()) if first < anchor else 0
    return first, min(first + length, own.stop)


def _passage(grammar: Grammar, first: int, stop: int, last_step: int) -> dict[str, Any]:
    """`joins` holds the step that joins a token to the one before: 0 if none, -1 at a barrier."""
    corpus = grammar.corpus
    kept = slice(*np.searchsorted(corpus.kept.tokens, np.array([first, stop], np.int32)))
    rules = grammar.joins[kept].astype(np.int64)
    joins = np.full(stop - first, -1)
    joins[corpus.kept.tokens[kept] - first] = np.where(
        corpus.barriers[kept], -1, np.where(rules < last_step, rules + 1, 0)
    )
    is_whole = stop - first == corpus.n_tokens
    return {
        **excerpt(corpus, first, stop),
        "joins": joins.tolist(),
        "start": first,
        "source": None if is_whole else corpus.documents[corpus.document_of(first)].id,
    }
