"""A search's surroundings as a word tree, and as a web of the words that keep it company."""

import heapq
from itertools import count

import numpy as np
import pandas as pd

from rtm.arrays import Ints
from rtm.corpus import Break, Corpus
from rtm_explorer.memo import remembered
from rtm_explorer.tables.topics.company import nearby_words
from rtm_explorer.tables.topics.search import Matches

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
        queue = [(-len(t), 1, next(tie), ROOT, t) for t in _branches(corpus, ends, step)]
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
            for longer in _branches(corpus, tokens, step) if depth < TREE_DEPTH else []:
                heapq.heappush(queue, (-len(longer), depth + 1, next(tie), len(rows) - 1, longer))
    return pd.DataFrame(rows, columns=["side", "depth", "parent", "word", "phrase", "uses"])


def _branches(corpus: Corpus, tokens: Ints, step: int) -> list[Ints]:
    """The tokens one step on from these, grouped by their commonest forms."""
    later = tokens + max(step, 0)
    later = later[later < corpus.n_tokens]
    beside = later[corpus.token_break[later] <= Break.CLAUSE] + min(step, 0)
    forms = corpus.token_form[beside]
    distinct, counts = np.unique(forms, return_counts=True)
    commonest = distinct[np.argsort(-counts, kind="stable")[:_MOST_BRANCHES]]
    return [beside[forms == form] for form in commonest]


@remembered
def word_links(corpus: Corpus, matches: Matches) -> pd.DataFrame:
    """The `nearby_words` of a search, and then those of each of them."""
    own = set(corpus.token_word[matches.firsts[0] :][: matches.length].tolist())
    inner = nearby_words(corpus, matches, _INNER_WORDS + len(own))
    inner = inner[~inner["word"].map(corpus.word_index).isin(own)].head(_INNER_WORDS)
    tables = [inner.assign(near=matches.query, ring=1)]
    for word in inner["word"]:
        index = corpus.word_index[word]
        uses = Matches(word, np.flatnonzero(corpus.token_word == index), 1)
        outer = nearby_words(corpus, uses, _OUTER_WORDS + len(own))
        outer = outer[~outer["word"].map(corpus.word_index).isin(own)].head(_OUTER_WORDS)
        tables.append(outer.assign(near=word, ring=2))
    table = pd.concat(tables, ignore_index=True)
    return table[["ring", "near", *inner.columns]]
