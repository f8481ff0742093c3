"""A small analysis that calls every kernel, so that none is compiled on a user's click.

`python -m rtm_explorer.server.first_use PART` runs one of `PARTS`.
"""

from __future__ import annotations

import sys

import numpy as np

import filters
import rtm
from sample_corpora import CATALOGUE


def _corpus() -> rtm.Corpus:
    return rtm.prepare(CATALOGUE["bulletin"].load())


def topic_kernels() -> None:
    corpus = _corpus()
    grammar = rtm.repair(corpus)
    model = rtm.RTM(max_iter=3).fit(grammar)
    model.top_phrases(1)
    model.transform(["The harbour wall."])
    rtm.LDA(max_iter=3, n_starts=1).fit(corpus).transform(["The harbour wall."])
    rtm.LDA(max_iter=3, short_texts=True).fit(corpus)
    filters.text_tiling(corpus, 0)
    rtm.explore.suggest_codes(corpus, {"A code": [0]})
    _sweep_every_width(corpus)


def _sweep_every_width(corpus: rtm.Corpus) -> None:
    from rtm._core import lanes, unrolling
    from rtm.topics import collapsed, counting, pairs, priors

    counts = pairs.count_pairs(corpus.token_word, corpus.passage_starts, len(corpus.vocabulary))
    for n_lanes in range(1, unrolling.MOST_LANES + 2):
        n = n_lanes * lanes.SINGLES
        collapsed.Collapsed(counts, n, 0, "uint16").sweep(priors.Priors.of(n, None, None))
        ones = lanes.table(max(counts.n_passages, counts.n_symbols), n_lanes * lanes.DOUBLES) + 1
        counting.count_pair_words(counts, ones[: counts.n_passages], ones[: counts.n_symbols].T)


def change_kernels() -> None:
    from filters.segmentation.curves import untrained_curves
    from filters.segmentation.places import find_places
    from filters.segmentation.stems import stems_of

    corpus = _corpus()
    model = filters.MeanShift(rtm.DirichletMixture(max_iter=3).fit(corpus))
    filters.segment_document(corpus, 0)
    talk = rtm.prepare(CATALOGUE["interviews"].load()[:1])
    sentences = find_places(talk, 0, talk.n_tokens)
    vectors = np.eye(len(sentences), dtype=np.float32)  # In place of an encoder's.
    list(untrained_curves(talk, stems_of(talk), talk.document_starts, sentences, vectors))
    model.filter(corpus.word_ids(0), trace=True)
    model.exact(corpus.word_ids(0))
    filters.HiddenMarkov().fit(corpus)


PARTS = (topic_kernels, change_kernels)

if __name__ == "__main__":
    PARTS[int(sys.argv[1])]()
