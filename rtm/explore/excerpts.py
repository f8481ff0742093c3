"""Stretches of the original text, with the words that belong to a topic marked."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm.corpus import Break, Corpus
from rtm.explore.documents import describe_documents
from rtm.explore.estimates import modelled_tokens, span_shares
from rtm.explore.groups import Grouping
from rtm.explore.quoting import cut_before, details
from rtm.topics import TopicModel

NO_TOPIC = -1

_EXCERPT_TOKENS = 70
_SCANNED_TOKENS = 5000


class Piece(NamedTuple):
    text: str
    topic: int


class Excerpt(NamedTuple):
    document: int
    first: int
    stop: int
    """Tokens."""
    source: str
    details: list[str]
    share: float
    """The topic's share of the passage that the excerpt is from."""
    pieces: list[Piece]
    cut_before: bool
    cut_after: bool
    """Whether it starts, or ends, inside a sentence."""

    @property
    def text(self) -> str:
        words = "".join(piece.text for piece in self.pieces).strip()
        return "…" * self.cut_before + words + "…" * self.cut_after

    @property
    def quotation(self) -> str:
        return f"“{self.text}” ({', '.join([self.source, *self.details])})"


def best_passages(
    model: TopicModel, topic: int, n: int, grouping: Grouping | None = None, group: int = 0
) -> tuple[list[Excerpt], int]:
    """Excerpts of the passages with most of a topic, in one group or all, and how many there are.

    A passage counts if it is expected to hold at least one of the topic's words. One of under
    half the usual length is marked down, since a few words can be all one topic by chance.
    """
    corpus = model.corpus_
    whole_documents = grouping is None or grouping.starts is corpus.document_starts
    starts = corpus.passage_starts if grouping is None or whole_documents else grouping.starts
    shares, words = span_shares(model, starts)
    share = shares[:, topic]
    counted = share * words >= 0.5
    if grouping is not None:
        members = grouping.span_group == group
        counted &= members[corpus.passage_document] if whole_documents else members
    spans = np.flatnonzero(counted)
    scores = share[spans] * np.minimum(2 * words[spans] / np.median(words[words > 0]), 1)
    best = spans[np.argsort(-scores, kind="stable")[:n]].tolist()
    scanned = [(int(starts[s]), int(min(starts[s + 1], starts[s] + _SCANNED_TOKENS))) for s in best]
    tokens, topics = _likeliest(model, scanned)
    own = tokens[topics == topic]
    excerpts = []
    for span, (first, stop) in zip(best, scanned, strict=True):
        document = corpus.document_of(first)
        first, stop = _richest_sentences(corpus, first, stop, own)
        excerpts.append(
            Excerpt(
                document,
                first,
                stop,
                corpus.documents[document].id,
                details(corpus.documents[document], int(corpus.token_start[first])),
                float(share[span]),
                _pieces(model, document, first, stop, own, np.full(len(own), topic)),
                cut_before=bool(corpus.token_break[first] < Break.SENTENCE),
                cut_after=bool((corpus.token_break[stop : stop + 1] < Break.SENTENCE).any()),
            )
        )
    return excerpts, len(spans)


def excerpt_table(corpus: Corpus, excerpts: list[Excerpt]) -> pd.DataFrame:
    table = pd.DataFrame(
        [(excerpt.share, excerpt.text, excerpt.quotation) for excerpt in excerpts],
        columns=["share of passage", "excerpt", "quotation"],
    )
    return describe_documents(corpus, np.array([e.document for e in excerpts], np.int64), table)


def marked(
    model: TopicModel, document: int, cuts: list[int], topic: int | None = None
) -> list[list[Piece]]:
    """The text between each of some tokens and the next, marked for one topic or for all."""
    tokens, topics = _likeliest(model, [(cuts[0], cuts[-1])])
    if topic is not None:
        tokens, topics = tokens[topics == topic], topics[topics == topic]
    return [_pieces(model, document, first, stop, tokens, topics) for first, stop in pairwise(cuts)]


def whole_sentences(corpus: Corpus, first: int, stop: int) -> tuple[int, int]:
    """Some tokens widened to the sentences that hold them, as far as those are near."""
    low = max(first - _EXCERPT_TOKENS, 0)
    before = np.flatnonzero(corpus.token_break[low : first + 1] >= Break.SENTENCE)
    after = np.flatnonzero(corpus.token_break[stop : stop + _EXCERPT_TOKENS] >= Break.SENTENCE)
    return (
        low + int(before[-1]) if len(before) else low,
        stop + int(after[0]) if len(after) else min(stop + _EXCERPT_TOKENS, corpus.n_tokens),
    )


def _likeliest(model: TopicModel, spans: list[tuple[int, int]]) -> tuple[Ints, Ints]:
    """The modelled tokens of some spans, in order, and the likeliest topic of each."""
    every = [np.arange(first, stop) for first, stop in sorted(spans)]
    tokens = modelled_tokens(model, np.concatenate([*every, np.empty(0, np.int64)]))
    return tokens, model.topics_at(tokens).argmax(axis=1)


def _richest_sentences(corpus: Corpus, first: int, stop: int, own: Ints) -> tuple[int, int]:
    """The run of whole sentences, of about `_EXCERPT_TOKENS`, that holds most of `own`.

    It stays with one speaker, or a quotation would put words in another's mouth.
    """
    limits = np.append(_changes_of_speaker(corpus, first, stop), stop)
    if stop - first <= 1.5 * _EXCERPT_TOKENS and len(limits) == 1:
        return first, stop
    sentences = first + np.flatnonzero(corpus.token_break[first:stop] >= Break.SENTENCE)
    cuts = np.union1d(sentences, [first, *limits])
    if np.diff(cuts).max() > 4 * _EXCERPT_TOKENS:
        cuts = np.union1d(cuts, np.arange(first, stop, _EXCERPT_TOKENS))
    begins = cuts[:-1]
    ends = cuts[np.searchsorted(cuts, begins + 0.8 * _EXCERPT_TOKENS).clip(max=len(cuts) - 1)]
    ends = np.minimum(ends, limits[np.searchsorted(limits, begins, "right")])
    held = np.searchsorted(own, ends) - np.searchsorted(own, begins)
    best = (held / np.maximum(ends - begins, _EXCERPT_TOKENS)).argmax()
    return int(begins[best]), int(ends[best])


def _changes_of_speaker(corpus: Corpus, first: int, stop: int) -> Ints:
    """The tokens, inside a span, that follow one speaker's words or begin the next's."""
    turns = corpus.documents[corpus.document_of(first)].turns
    starts = corpus.token_start[first:stop]
    low, high = (bisect_right(turns, at, key=lambda turn: turn.end) for at in starts[[0, -1]])
    offsets = [
        offset
        for one, following in pairwise(turns[max(low - 1, 0) : high + 1])
        if one.speaker != following.speaker
        for offset in (one.end, following.start)
    ]
    changes = np.unique(np.searchsorted(starts, offsets))
    return first + changes[(changes > 0) & (changes < len(starts))]


def _pieces(
    model: TopicModel, document: int, first: int, stop: int, tokens: Ints, topics: Ints
) -> list[Piece]:
    """Neighbours of one topic form one piece, so that a phrase is marked as a whole."""
    corpus = model.corpus_
    text = corpus.documents[document].text
    within = slice(*np.searchsorted(tokens, [first, stop]))
    starts, ends = corpus.token_start[tokens[within]], corpus.token_end[tokens[within]]
    done = cut_before(corpus, document, first) if first < stop else 0
    pieces: list[Piece] = []
    for start, end, topic in zip(
        starts.tolist(), ends.tolist(), topics[within].tolist(), strict=True
    ):
        gap = text[done:start]
        if pieces and pieces[-1].topic == topic and gap in ("", " "):
            pieces[-1] = Piece(pieces[-1].text + text[done:end], topic)
        else:
            pieces += [Piece(gap, NO_TOPIC), Piece(text[start:end], topic)]
        done = end
    end = cut_before(corpus, document, stop) if first < stop else len(text)
    return [piece for piece in [*pieces, Piece(text[done:end], NO_TOPIC)] if piece.text]
