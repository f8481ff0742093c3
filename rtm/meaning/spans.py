"""Vectors for the parts of a corpus, read in their original wording."""

from collections.abc import Sequence

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.meaning.catalogue import Meaning
from rtm.meaning.encoding import encode
from rtm.meaning.loading import identify
from rtm.progress import Progress, silent
from rtm.text.corpus import Corpus


def encode_documents(
    corpus: Corpus, meaning: Meaning = True, *, progress: Progress = silent
) -> Floats:
    """A row for each document."""
    texts = [document.text.strip() for document in corpus.documents]
    return encode(texts, identify(meaning, corpus), progress=progress)


def encode_passages(
    corpus: Corpus, meaning: Meaning = True, *, progress: Progress = silent
) -> Floats:
    """A row for each passage."""
    return encode(passage_texts(corpus), identify(meaning, corpus), progress=progress)


def encode_spans(
    corpus: Corpus,
    starts: Sequence[int] | Ints,
    stops: Sequence[int] | Ints,
    meaning: Meaning = True,
    *,
    progress: Progress = silent,
) -> Floats:
    """A row for each run of tokens `starts[i]:stops[i]`, which lies within one document."""
    return encode(span_texts(corpus, starts, stops), identify(meaning, corpus), progress=progress)


def passage_texts(corpus: Corpus) -> list[str]:
    edges = corpus.passage_starts
    return span_texts(corpus, edges[:-1], edges[1:], corpus.passage_document)


def span_texts(
    corpus: Corpus,
    starts: Sequence[int] | Ints,
    stops: Sequence[int] | Ints,
    documents: Ints | None = None,
) -> list[str]:
    """Each runs up to the next token, so that it keeps its question mark or its emoji."""
    firsts, afters = np.asarray(starts, np.int64), np.asarray(stops, np.int64)
    if documents is None:
        documents = np.minimum(corpus.document_of(firsts), len(corpus) - 1)
    offsets = np.append(corpus.token_start, 0)
    lefts = np.where(firsts == corpus.document_starts[documents], 0, offsets[firsts])
    rights = np.where(afters >= corpus.document_starts[documents + 1], -1, offsets[afters])
    return [
        corpus.documents[document].text[left : None if right < 0 else right].strip()
        for document, left, right in zip(
            *(a.tolist() for a in (documents, lefts, rights)), strict=True
        )
    ]
