"""Re-Pair's choices, step by step, found by running it again."""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints
from rtm.errors import InputError
from rtm.grammar.merger import Merger
from rtm.grammar.model import Grammar

# Up to this many words it costs nothing to keep count of pairs that are too rare to win.
_SHORT_TEXT = 20_000


class Step(NamedTuple):
    """The contest for one rule."""

    leaders: Ints
    """Rows of (left, right, count): the winner, then the runners-up in the order of the tie rule.

    In a long text, pairs rarer than `min_count` are not listed.
    """
    n_tied: int
    """How many pairs have the winner's count, itself included."""


def trace(grammar: Grammar, first: int = 0, stop: int | None = None, n: int = 6) -> list[Step]:
    """The steps that made `grammar.rules[first:stop]`, each with up to `n` leading pairs."""
    is_short = len(grammar.joins) <= _SHORT_TEXT
    merger = Merger(grammar.corpus, 1 if is_short else grammar.min_count, grammar.is_sorted)
    steps = []
    for rule in range(len(grammar.rules))[first:stop]:
        merger.advance(rule)
        steps.append(Step(*merger.leaders(n)))
        if not np.array_equal(steps[-1].leaders[:1, :2], grammar.rules[[rule]]):
            raise InputError(
                "These rules were learned on another text, so they have no steps here."
            )
    return steps
