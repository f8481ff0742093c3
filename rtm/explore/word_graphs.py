"""A search's surroundings as a word tree, and as links between the words that stand near it."""

import heapq
from collections import defaultdict
from itertools import count

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED, Corpus
from rtm.explore.matches import Matches
from rtm.explore.neighbours import branches, nearby_words
from rtm.explore.query import join_terms
from rtm.explore.searching import Search

ROOT = -1
TREE_ROWS = 18
TREE_DEPTH = 4
_MOST_BRANCHES = 10
_INNER_WORDS = 10
_OUTER_WORDS = 3
"""For each inner word."""


def word_tree(corpus: Corpus, search: Search, matches: Matches) -> pd.DataFrame:
    """The commonest ways in which some uses of a search are led up to, and go on, in a sentence.

    A row is a branch. `parent` is the row that it grows from, or `ROOT`, and `phrase` is the
    search that follows it.
    """
    rows: list[tuple[str, int, int, str, str, int]] = []
    terms = {ROOT: [term.text for term in search.terms if len(term.matches)]}
    for side, step in (("before", -1), ("after", 1)):
        tie, has_child = count(), set()
        # Each entry: its uses negated, its depth, a tie-break, its parent, word and last tokens.
        queue = [
            (-len(tokens), 1, next(tie), ROOT, word, tokens)
            for word, tokens in _first_branches(corpus, matches, step)
        ]
        heapq.heapify(queue)
        n_leaves = 0
        while queue:
            _, depth, _, parent, word, tokens = heapq.heappop(queue)
            # A first child goes on in its parent's line, and so takes no room.
            is_new_line = parent == ROOT or parent in has_child
            if is_new_line and n_leaves == TREE_ROWS:
                continue
            n_leaves += is_new_line
            has_child.add(parent)
            row = len(rows)
            terms[row] = [corpus.joiner.join([term, word][::step]) for term in terms[parent]]
            rows.append((side, depth, parent, word, join_terms(terms[row]), len(tokens)))
            if depth < TREE_DEPTH:
                for following, longer in _next_words(corpus, tokens, step):
                    heapq.heappush(
                        queue, (-len(longer), depth + 1, next(tie), row, following, longer)
                    )
    return pd.DataFrame(rows, columns=["side", "depth", "parent", "word", "phrase", "uses"])


def _first_branches(corpus: Corpus, matches: Matches, step: int) -> list[tuple[str, Ints]]:
    """A use that ends inside a token, or is a sign beside one, goes on with the rest of that."""
    matches = matches.anchored(corpus)
    if step < 0:
        tokens = matches.firsts
        starts, ends = corpus.token_start[tokens], matches.starts
    else:
        tokens = matches.stops - 1
        starts, ends = matches.ends, corpus.token_end[tokens]
    is_inside = starts < ends
    rests = defaultdict(list)
    for use in np.flatnonzero(is_inside).tolist():
        text = corpus.documents[matches.documents[use]].text
        rests[text[starts[use] : ends[use]].strip()].append(tokens[use])
    found = _next_words(corpus, tokens[~is_inside], step)
    found += [(rest, np.array(uses)) for rest, uses in rests.items()]
    return sorted(found, key=lambda branch: -len(branch[1]))[:_MOST_BRANCHES]


def _next_words(corpus: Corpus, tokens: Ints, step: int) -> list[tuple[str, Ints]]:
    found = branches(corpus, tokens, step, _MOST_BRANCHES)
    return [(corpus.forms[corpus.token_form[uses[0]]], uses) for uses in found]


@remembered
def word_links(corpus: Corpus, search: Search) -> pd.DataFrame:
    """The `nearby_words` of a search, and then those of each of them."""
    words = np.unique(corpus.token_word[search.matches.tokens()])
    own = {corpus.vocabulary[word] for word in words[words != REMOVED]}

    def links(near: str, matches: Matches, n: int, ring: int) -> pd.DataFrame:
        table = nearby_words(corpus, matches, n + len(own))
        table = table[~table["word"].isin(own)].head(n)
        return table.assign(ring=ring, near=near)[["ring", "near", *table.columns]]

    tables = [links(search.query, search.matches, _INNER_WORDS, 1)]
    for word in tables[0]["word"]:
        tokens = np.flatnonzero(corpus.token_word == corpus.word_index[word])
        tables.append(links(word, Matches.of_tokens(corpus, tokens, 1), _OUTER_WORDS, 2))
    return pd.concat(tables, ignore_index=True)
