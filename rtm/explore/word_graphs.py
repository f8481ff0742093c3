"""A search's surroundings as a word tree, and as a web of the words that keep it company."""

import heapq
from itertools import count

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.collocations import branches, nearby_words
from rtm.explore.matching import Matches

ROOT = -1
TREE_ROWS = 18
TREE_DEPTH = 4
_MOST_BRANCHES = 10
_INNER_WORDS = 10
_OUTER_WORDS = 3
"""For each inner word."""


def word_tree(corpus: Corpus, matches: Matches, firsts: Ints) -> pd.DataFrame:
    """The commonest ways in which some uses of a search are led up to, and go on, in a sentence.

    A row is a branch. `parent` is the row that it grows from, or `ROOT`.
    """
    rows: list[tuple[str, int, int, str, str, int]] = []
    for side, step, ends in (("before", -1, firsts), ("after", 1, firsts + matches.length - 1)):
        tie, has_child = count(), set()
        # Each entry: its uses negated, its depth, a tie-break, its parent, and its last tokens.
        queue = [
            (-len(t), 1, next(tie), ROOT, t) for t in branches(corpus, ends, step, _MOST_BRANCHES)
        ]
        heapq.heapify(queue)
        n_leaves = 0
        while queue:
            _, depth, _, parent, tokens = heapq.heappop(queue)
            # A first child goes on in its parent's line, and so takes no room.
            is_new_line = parent == ROOT or parent in has_child
            if is_new_line and n_leaves == TREE_ROWS:
                continue
            n_leaves += is_new_line
            has_child.add(parent)
            word = corpus.forms[corpus.token_form[tokens[0]]]
            stem = matches.query if parent == ROOT else rows[parent][4]
            phrase = corpus.joiner.join([stem, word][::step])
            rows.append((side, depth, parent, word, phrase, len(tokens)))
            if depth == TREE_DEPTH:
                continue
            for longer in branches(corpus, tokens, step, _MOST_BRANCHES):
                heapq.heappush(queue, (-len(longer), depth + 1, next(tie), len(rows) - 1, longer))
    return pd.DataFrame(rows, columns=["side", "depth", "parent", "word", "phrase", "uses"])


@remembered
def word_links(corpus: Corpus, matches: Matches) -> pd.DataFrame:
    """The `nearby_words` of a search, and then those of each of them."""
    own = set(corpus.token_word[matches.firsts[0] :][: matches.length].tolist())

    def links(near: Matches, n: int, ring: int) -> pd.DataFrame:
        table = nearby_words(corpus, near, n + len(own))
        table = table[~table["word"].map(corpus.word_index).isin(own)].head(n)
        return table.assign(ring=ring, near=near.query)[["ring", "near", *table.columns]]

    tables = [links(matches, _INNER_WORDS, 1)]
    for word in tables[0]["word"]:
        uses = Matches(word, np.flatnonzero(corpus.token_word == corpus.word_index[word]), 1)
        tables.append(links(uses, _OUTER_WORDS, 2))
    return pd.concat(tables, ignore_index=True)
