"""The text as a row of items to code one by one: answers, turns, paragraphs or sentences."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from filters.segmentation.speaker_labels import label_tokens
from rtm._core.arrays import Ints
from rtm._core.memo import lazy_property, remembered
from rtm.corpus import Break, Corpus
from rtm.explore.covers import Cover
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations.anchors import Stretch

Unit = Literal["document", "turn", "paragraph", "sentence"]

_BREAKS: dict[Unit, Break] = {
    "document": Break.DOCUMENT,
    "turn": Break.DOCUMENT,
    "paragraph": Break.PARAGRAPH,
    "sentence": Break.SENTENCE,
}
_ANSWER_TOKENS = 150
"""Where documents are usually shorter than this, they are what is coded."""
_LONGEST_TOKENS = 1000
"""A longer item is cut, so that it can be read on one screen or two."""


@dataclass(frozen=True, eq=False)
class Items:
    """Item `i` is the tokens `firsts[i]:stops[i]`. A speaker's name is in none."""

    corpus: Corpus
    unit: Unit
    firsts: Ints
    stops: Ints

    def __len__(self) -> int:
        return len(self.firsts)

    @lazy_property
    def cover(self) -> Cover:
        """Each from its first word to its last."""
        return Cover.of_tokens(self.corpus, self.firsts, self.stops)

    def holding(self, tokens: Ints) -> Ints:
        """The item that holds each token, or else the next, or else the last."""
        return np.searchsorted(self.stops, tokens, "right").clip(max=len(self) - 1)

    def stretch(self, item: int) -> Stretch:
        return self.stretch_over(item, item)

    def stretch_over(self, first: int, last: int) -> Stretch:
        return stretch_of(self.corpus, int(self.firsts[first]), int(self.stops[last]))


@remembered
def units_for(corpus: Corpus) -> list[Unit]:
    """Those that cut this text differently, the likeliest wanted first."""
    usual = np.median(np.diff(corpus.document_starts))
    offered: list[Unit] = ["turn"] if any(d.turns for d in corpus.documents) else []
    offered += ["paragraph", "sentence"]
    if len(corpus) > 1 and usual <= _LONGEST_TOKENS:
        are_answers = usual <= _ANSWER_TOKENS and all(len(d.turns) < 2 for d in corpus.documents)
        offered.insert(0 if are_answers else len(offered), "document")
    by_count: dict[int, Unit] = {}
    for unit in offered:
        by_count.setdefault(len(items_of(corpus, unit)), unit)
    return list(by_count.values())


@remembered
def items_of(corpus: Corpus, unit: Unit) -> Items:
    is_first = np.append(corpus.token_break >= _BREAKS[unit], True)
    is_label = np.zeros(corpus.n_tokens + 1, np.bool_)
    if unit != "document":
        is_label[label_tokens(corpus)] = True
        is_label[:-1] &= not is_label[:-1].all()
        is_first[1:] |= is_label[1:] != is_label[:-1]
        is_first[_turn_starts(corpus)] = True
    cuts = np.flatnonzero(is_first)
    for long in np.flatnonzero(np.diff(cuts) > _LONGEST_TOKENS).tolist():
        is_first[_parts(corpus, int(cuts[long]), int(cuts[long + 1]))] = True
    cuts = np.flatnonzero(is_first)
    is_spoken = ~is_label[cuts[:-1]]
    return Items(corpus, unit, cuts[:-1][is_spoken], cuts[1:][is_spoken])


def stretch_of(corpus: Corpus, first: int, stop: int) -> Stretch:
    """Some tokens of one document, with their punctuation."""
    document = corpus.document_of(first)
    start, end = (cut_before(corpus, document, token) for token in (first, stop))
    return trimmed(corpus, Stretch(document, start, end))


def trimmed(corpus: Corpus, stretch: Stretch) -> Stretch:
    """Without white space at either end."""
    document, start, stop = stretch
    text = corpus.documents[document].text[start:stop]
    start += len(text) - len(text.lstrip())
    return Stretch(document, start, start + len(text.strip()))


@remembered
def _turn_starts(corpus: Corpus) -> Ints:
    """A subtitle's cue that goes on with the same speaker's sentence starts none."""
    found = [np.empty(0, np.int64)]
    for index, document in enumerate(corpus.documents):
        if len(document.turns) > 1:
            tokens, pairs = corpus.tokens_of(index), list(pairwise(document.turns))
            offsets = [turn.start for _, turn in pairs]
            firsts = tokens.start + np.searchsorted(corpus.token_start[tokens], offsets)
            is_other = np.array([one.speaker != turn.speaker for one, turn in pairs])
            breaks = corpus.token_break[firsts.clip(max=corpus.n_tokens - 1)]
            found.append(firsts[is_other | (breaks >= Break.SENTENCE)])
    return np.concatenate(found)


def _parts(corpus: Corpus, first: int, stop: int) -> list[int]:
    """Equal ones of half the longest length, each starting at the strongest break that is near."""
    count = 2 * (stop - first) // _LONGEST_TOKENS
    inner = np.linspace(first, stop, count + 1).astype(np.int64)[1:-1].tolist()
    return [at + int(corpus.token_break[at : at + _LONGEST_TOKENS // 5].argmax()) for at in inner]
