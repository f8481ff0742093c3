"""The company that words keep: longer phrases, neighbours, and the groups that favour them."""

import heapq
from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd

from rtm._core.arrays import Bools, Ints, ranges
from rtm._core.memo import remembered
from rtm.corpus import REMOVED, Break, Corpus
from rtm.explore.groups import Grouping
from rtm.explore.matching import Matches, form_words

NEARBY = 5
"""Tokens on each side."""

_LONGEST_PHRASE = 100
_USES_EXAMINED = 3_000_000
_PHRASES_EXAMINED = 400


@remembered
def longer_phrases(corpus: Corpus, matches: Matches, n: int) -> pd.DataFrame:
    """The most repeated phrases around a search, whether or not Re-Pair made rules of them.

    A phrase is grown for as long as all its uses agree, so boilerplate appears once and whole.
    Stop words are then trimmed from the ends that were added.
    """
    is_edge = np.append(~corpus.is_stop, True)[form_words(corpus)]
    tie = count()
    # Each entry: the uses, as first tokens of the search, and the tokens added before and after.
    queue = [(-len(matches), next(tie), matches.firsts, 0, 0)] if len(matches) > 1 else []
    queued: set[tuple[int, int, int]] = set()
    found: dict[tuple[int, ...], tuple[int, int]] = {}
    examined = 0
    for _ in range(_PHRASES_EXAMINED):
        if not queue or len(found) >= n or examined > max(_USES_EXAMINED, 3 * len(matches)):
            break
        _, _, uses, before, after = heapq.heappop(queue)
        examined += len(uses)
        longer = list(_extensions(corpus, uses, before, matches.length, after, n))
        whole = [item for item in longer if len(item[0]) == len(uses)]
        while whole and examined <= _USES_EXAMINED:
            _, before, after = whole[0]
            examined += len(uses)
            longer = list(_extensions(corpus, uses, before, matches.length, after, n))
            whole = [item for item in longer if len(item[0]) == len(uses)]
        for fewer, left, right in longer:
            if (key := (int(fewer[0]), left, right)) not in queued:
                queued.add(key)
                heapq.heappush(queue, (-len(fewer), next(tie), fewer, left, right))
        own_first, own_last = int(uses[0]), int(uses[0]) + matches.length - 1
        first, last = own_first - before, own_last + after
        while first < own_first and not is_edge[corpus.token_form[first]]:
            first += 1
        while last > own_last and not is_edge[corpus.token_form[last]]:
            last -= 1
        if last - first >= matches.length:
            found.setdefault(tuple(corpus.token_form[first : last + 1].tolist()), (first, last))
    rows = [
        (" ".join(corpus.wording(*tokens).split()), _uses(corpus, matches, forms, tokens[0]))
        for forms, tokens in found.items()
    ]
    table = pd.DataFrame(rows, columns=["phrase", "uses"])
    return table.sort_values("uses", ascending=False, kind="stable", ignore_index=True)


def _uses(corpus: Corpus, matches: Matches, forms: tuple[int, ...], first: int) -> int:
    """Counted afresh, since trimming can leave a phrase that is commoner than the one found."""
    lead = int(matches.firsts[np.searchsorted(matches.firsts, first)]) - first
    firsts = matches.firsts - lead
    firsts = firsts[(firsts >= 0) & (firsts + len(forms) <= corpus.n_tokens)]
    for step, form in enumerate(forms):
        firsts = firsts[corpus.token_form[firsts + step] == form]
        if step:
            firsts = firsts[corpus.token_break[firsts + step] <= _strongest(corpus, first, forms)]
    return len(firsts)


def _strongest(corpus: Corpus, first: int, forms: tuple[int, ...]) -> int:
    return max(Break.CLAUSE, corpus.token_break[first + 1 : first + len(forms)].max())


def _extensions(
    corpus: Corpus, uses: Ints, before: int, length: int, after: int, n: int
) -> Iterator[tuple[Ints, int, int]]:
    """The commonest ways to add one token, on either side and within a sentence."""
    if before + length + after >= _LONGEST_PHRASE:
        return
    for firsts in branches(corpus, uses - before, -1, 3 * n):
        if len(firsts) > 1:
            yield firsts + before + 1, before + 1, after
    for lasts in branches(corpus, uses + length + after - 1, 1, 3 * n):
        if len(lasts) > 1:
            yield lasts - length - after, before, after + 1


def branches(corpus: Corpus, tokens: Ints, step: int, n: int) -> list[Ints]:
    """The tokens one `step` from these within a sentence, grouped by their `n` commonest forms."""
    # The later of two neighbours holds the break between them.
    later = tokens + max(step, 0)
    later = later[later < corpus.n_tokens]
    beside = later[corpus.token_break[later] <= Break.CLAUSE] + min(step, 0)
    forms = corpus.token_form[beside]
    distinct, counts = np.unique(forms, return_counts=True)
    return [beside[forms == form] for form in distinct[np.argsort(-counts, kind="stable")[:n]]]


def nearby_words(corpus: Corpus, matches: Matches, n: int) -> pd.DataFrame:
    """Words that stand within `NEARBY` tokens of a search more often than chance would have it."""
    documents = corpus.document_of(matches.firsts)
    stops = matches.firsts + matches.length
    near = np.zeros(corpus.n_tokens, np.bool_)
    for step in range(1, NEARBY + 1):
        left, right = matches.firsts - step, stops + step - 1
        near[left[left >= corpus.document_starts[documents]]] = True
        near[right[right < corpus.document_starts[documents + 1]]] = True
    near[ranges(matches.firsts, stops)] = False
    return _distinctive(corpus, near, n)


def distinctive_words(corpus: Corpus, grouping: Grouping, group: int, n: int) -> pd.DataFrame:
    """Words that one group uses more than the whole corpus does."""
    return _distinctive(
        corpus, np.repeat(grouping.span_group == group, np.diff(grouping.starts)), n
    )


def commonest_words(corpus: Corpus, n: int | None = None) -> pd.DataFrame:
    counts = corpus.word_counts * ~corpus.is_stop
    best = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:n]
    return pd.DataFrame({"word": [corpus.vocabulary[word] for word in best], "uses": counts[best]})


def _distinctive(corpus: Corpus, chosen: Bools, n: int) -> pd.DataFrame:
    """Ranked by uses × log(uses / expected uses), the word's term in the log-likelihood ratio."""
    words = corpus.token_word[chosen]
    counts = np.bincount(words[words != REMOVED], minlength=len(corpus.vocabulary))
    expected = corpus.word_counts * (len(words) / corpus.n_tokens)
    more = np.flatnonzero((counts > expected * (1 + 1e-9)) & ~corpus.is_stop)
    ratios = counts[more] / expected[more]
    best = np.argsort(-counts[more] * np.log(ratios), kind="stable")[:n]
    return pd.DataFrame(
        {
            "word": [corpus.vocabulary[word] for word in more[best]],
            "uses": counts[more[best]],
            "times as often as expected": ratios[best],
        }
    )
