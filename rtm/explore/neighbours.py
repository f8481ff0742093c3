"""Words that go together: longer phrases, words nearby, and the words that a group favours."""

import heapq
from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd

from rtm._core.arrays import Bools, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED, Break, Corpus
from rtm.explore.groups import Grouping
from rtm.explore.matches import Matches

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
    tie = count()
    # Each entry: the uses of one wording of the search, the first tokens of those that the phrase
    # has, and how many tokens were added before and after.
    queue = [
        (-len(own), next(tie), own, own.firsts, 0, 0)
        for own in matches.anchored(corpus).by_words(corpus, 3 * n)
        if len(own) > 1
    ]
    queued: set[tuple[int, int, int, int]] = set()
    found: dict[tuple[int, ...], tuple[str, int]] = {}
    examined = 0
    for _ in range(_PHRASES_EXAMINED):
        if not queue or len(found) >= n or examined > max(_USES_EXAMINED, 3 * len(matches)):
            break
        _, _, own, uses, before, after = heapq.heappop(queue)
        length = int(own.stops[0] - own.firsts[0])
        examined += len(uses)
        longer = list(_extensions(corpus, uses, before, length, after, n))
        whole = [item for item in longer if len(item[0]) == len(uses)]
        while whole and examined <= _USES_EXAMINED:
            _, before, after = whole[0]
            examined += len(uses)
            longer = list(_extensions(corpus, uses, before, length, after, n))
            whole = [item for item in longer if len(item[0]) == len(uses)]
        for fewer, left, right in longer:
            if (place := (int(fewer[0]), length, left, right)) not in queued:
                queued.add(place)
                heapq.heappush(queue, (-len(fewer), next(tie), own, fewer, left, right))
        example = own[own.firsts.searchsorted(uses[:1])]
        first, stop = _trimmed(corpus, example, before, after)
        ((document, start, end),) = example.spans()
        span = min(start, corpus.token_start[first]), max(end, corpus.token_end[stop - 1])
        phrase = " ".join(corpus.documents[document].text[slice(*span)].split())
        key = tuple(corpus.token_form[first:stop].tolist())
        if span != (start, end) and key not in found:
            found[key] = phrase, _count(corpus, own, example, first, stop)
    table = pd.DataFrame(found.values(), columns=["phrase", "uses"])
    return table.sort_values("uses", ascending=False, kind="stable", ignore_index=True)


def _trimmed(corpus: Corpus, use: Matches, before: int, after: int) -> tuple[int, int]:
    """The tokens of the phrase around one use, less the stop words at its ends."""
    own_first, own_stop = int(use.firsts[0]), int(use.stops[0])
    first, stop, is_stop = own_first - before, own_stop + after, _stop_forms(corpus)
    while first < own_first and is_stop[corpus.token_form[first]]:
        first += 1
    while stop > own_stop and is_stop[corpus.token_form[stop - 1]]:
        stop -= 1
    return first, stop


def _count(corpus: Corpus, own: Matches, use: Matches, first: int, stop: int) -> int:
    """Counted afresh, since trimming can leave a phrase that is commoner than the one found."""
    firsts = own.firsts - (use.firsts[0] - first)
    firsts = firsts[(firsts >= 0) & (firsts + stop - first <= corpus.n_tokens)]
    strongest = corpus.token_break[first + 1 : stop].max(initial=Break.CLAUSE)
    for step, form in enumerate(corpus.token_form[first:stop]):
        firsts = firsts[corpus.token_form[firsts + step] == form]
        if step:
            firsts = firsts[corpus.token_break[firsts + step] <= strongest]
    return len(firsts)


@remembered
def _stop_forms(corpus: Corpus) -> Bools:
    is_stop = np.zeros(len(corpus.forms), np.bool_)
    is_stop[corpus.token_form[corpus.kept.tokens]] = corpus.is_stop[corpus.kept.words]
    return is_stop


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


def nearby_words(
    corpus: Corpus, matches: Matches, n: int | None, reach: int = NEARBY
) -> pd.DataFrame:
    """Words that stand within `reach` tokens of a search more often than chance would have it."""
    low, high = (corpus.document_starts[matches.documents + step] for step in (0, 1))
    near = np.zeros(corpus.n_tokens, np.bool_)
    for step in range(1, reach + 1):
        left, right = matches.firsts - step, matches.stops + step - 1
        near[left[left >= low]] = True
        near[right[right < high]] = True
    near[matches.tokens()] = False
    return words_of_part(corpus, near, n)


def distinctive_words(
    corpus: Corpus, grouping: Grouping, group: int, n: int | None
) -> pd.DataFrame:
    """Words that one group uses more than the whole corpus does."""
    return words_of_part(
        corpus, np.repeat(grouping.span_group == group, np.diff(grouping.starts)), n
    )


@remembered
def commonest_words(corpus: Corpus) -> pd.DataFrame:
    counts = corpus.word_counts * ~corpus.is_stop
    best = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return pd.DataFrame({"word": [corpus.vocabulary[word] for word in best], "uses": counts[best]})


def words_of_part(corpus: Corpus, chosen: Bools, n: int | None) -> pd.DataFrame:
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
