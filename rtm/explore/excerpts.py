"""Stretches of the original text, with the words that belong to a topic marked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm.corpus import Break, Corpus
from rtm.explore.citing import checked_columns, details
from rtm.explore.documents import describe_documents
from rtm.explore.estimates import modelled_tokens, span_shares
from rtm.explore.groups import Grouping
from rtm.explore.marking import Piece, Stretch
from rtm.explore.quoting import changes_of_speaker, sentence_edges
from rtm.topics import TopicModel

NO_TOPIC = -1

_EXCERPT_TOKENS = 70
_SCANNED_TOKENS = 5000


class Excerpt(NamedTuple):
    document: int
    first: int
    stop: int
    """Tokens."""
    source: str
    details: list[str]
    share: float
    """The topic's share of the passage that the excerpt is from."""
    pieces: list[Piece[int]]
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
    model: TopicModel,
    topic: int,
    n: int,
    grouping: Grouping | None = None,
    group: int = 0,
    columns: Sequence[str] | None = None,
) -> tuple[list[Excerpt], int]:
    """Excerpts of the passages with most of a topic, in one group or all, and how many there are.

    A passage counts if it is expected to hold at least one of the topic's words. One of under
    half the usual length is marked down, since a few words can be all one topic by chance.
    `columns` are those to cite, or None for the usual ones.
    """
    corpus = model.corpus_
    columns = checked_columns(corpus, columns)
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
        edges = sentence_edges(corpus, document, first, stop)
        excerpts.append(
            Excerpt(
                document,
                first,
                stop,
                corpus.documents[document].id,
                details(corpus.documents[document], columns, int(corpus.token_start[first])),
                float(share[span]),
                _pieces(Stretch(corpus, document, first, stop), own, np.full(len(own), topic)),
                cut_before=first not in edges,
                cut_after=stop not in edges,
            )
        )
    return excerpts, len(spans)


def excerpt_table(corpus: Corpus, excerpts: list[Excerpt], total: int) -> pd.DataFrame:
    """The best of `total` passages. Each row says so, since a file cannot say it elsewhere."""
    table = pd.DataFrame(
        [(rank, total, e.share, e.text, e.quotation) for rank, e in enumerate(excerpts, 1)],
        columns=["rank", "out of", "share of passage", "excerpt", "quotation"],
    )
    return describe_documents(corpus, np.array([e.document for e in excerpts], np.int64), table)


def marked(
    model: TopicModel, document: int, cuts: list[int], topics: Sequence[int] | None = None
) -> list[list[Piece[int]]]:
    """The text between each of some tokens and the next, marked for some topics or for all."""
    tokens, likeliest = _likeliest(model, [(cuts[0], cuts[-1])])
    if topics is not None:
        likeliest = np.where(np.isin(likeliest, topics), likeliest, NO_TOPIC)
    stretches = (Stretch(model.corpus_, document, first, stop) for first, stop in pairwise(cuts))
    return [_pieces(stretch, tokens, likeliest) for stretch in stretches]


def whole_sentences(corpus: Corpus, first: int, stop: int) -> tuple[int, int]:
    """Some tokens widened to the sentences that hold them, as far as those are near."""
    document = corpus.document_of(first)
    own = corpus.tokens_of(document)
    low, high = max(first - _EXCERPT_TOKENS, own.start), min(stop + _EXCERPT_TOKENS, own.stop)
    edges = sentence_edges(corpus, document, low, high)
    return int(edges[edges <= first].max(initial=low)), int(edges[edges >= stop].min(initial=high))


def _likeliest(model: TopicModel, spans: list[tuple[int, int]]) -> tuple[Ints, Ints]:
    """The modelled tokens of some spans, in order, and the likeliest topic of each."""
    every = [np.arange(first, stop) for first, stop in sorted(spans)]
    tokens = modelled_tokens(model, np.concatenate([*every, np.empty(0, np.int64)]))
    return tokens, model.topics_at(tokens).argmax(axis=1)


def _richest_sentences(corpus: Corpus, first: int, stop: int, own: Ints) -> tuple[int, int]:
    """The run of whole sentences, of about `_EXCERPT_TOKENS`, that holds most of `own`.

    It stays with one speaker, or a quotation would put words in another's mouth.
    """
    changes = changes_of_speaker(corpus, first, stop)
    limits = np.append(changes[changes > first], stop)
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


def _pieces(stretch: Stretch, tokens: Ints, topics: Ints) -> list[Piece[int]]:
    """`tokens`, which are in order, have `topics`."""
    within = slice(*np.searchsorted(tokens, [stretch.first, stretch.stop]))
    marks = np.full(stretch.stop - stretch.first, NO_TOPIC)
    marks[tokens[within] - stretch.first] = topics[within]
    return stretch.pieces(marks.tolist(), NO_TOPIC)
