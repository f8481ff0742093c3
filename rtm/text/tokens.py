"""Find the tokens of many texts, with their offsets and the breaks between them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from operator import call
from typing import Any, NamedTuple

import numpy as np

from rtm._core import threads
from rtm._core.arrays import Ints, number_distinct, starts_of
from rtm.document import Document
from rtm.progress import Progress, silent
from rtm.text import japanese
from rtm.text.breaks import Break
from rtm.text.chunks import split_chunks, spread
from rtm.text.pieces import split_pieces
from rtm.text.sentences import line_breaks, sentence_starts
from rtm.text.settings import Preparation

# Characters tokenised at a time: enough that most chunks repeat, few enough to bound memory.
_BATCH = 1 << 24
_BETWEEN_TEXTS = "\n\n"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Tokens(NamedTuple):
    """The fields are those of `Corpus`."""

    forms: list[str]
    form: Ints
    start: Ints
    end: Ints
    breaks: Ints
    document_starts: Ints
    analysis: japanese.Analysis | None = None


def tokenise(
    texts: Sequence[str],
    preparation: Preparation,
    *,
    sentences: bool = True,
    progress: Progress = silent,
) -> Tokens:
    """`preparation.language` must be resolved.

    With `sentences=False`, punctuation and line ends are only clause breaks.
    """
    sightings: japanese.Sightings = Counter()
    parts, done = [], 0
    for batch in _batches(texts):
        parts.append(_tokenise_batch(batch, preparation, sentences, sightings))
        done += len(batch)
        progress(done / max(len(texts), 1))
    tokens = _concatenated(parts)
    if preparation.is_analysed:
        return tokens._replace(analysis=japanese.summarise(sightings))
    return tokens


def tokenise_typed(texts: Sequence[str], preparation: Preparation) -> Tokens:
    """For searches and lists, which must work where the Japanese analyser is not installed."""
    if preparation.is_analysed:
        preparation = preparation.model_copy(update={"japanese": "basic"})
    return tokenise(texts, preparation, sentences=False)


def _concatenated(parts: list[Tokens]) -> Tokens:
    if len(parts) == 1:
        return parts[0]
    ids, forms = number_distinct(list(chain.from_iterable(part.forms for part in parts)))
    offsets = starts_of([len(part.forms) for part in parts])
    return Tokens(
        forms,
        np.concatenate([ids[offsets[index] :][part.form] for index, part in enumerate(parts)]),
        np.concatenate([part.start for part in parts]),
        np.concatenate([part.end for part in parts]),
        np.concatenate([part.breaks for part in parts]),
        starts_of(np.concatenate([np.diff(part.document_starts) for part in parts])),
    )


def tokenise_documents(
    documents: Sequence[Document], preparation: Preparation, progress: Progress = silent
) -> Tokens:
    """A new speaker starts a paragraph, at their name if the text gives it."""
    tokens = tokenise([document.text for document in documents], preparation, progress=progress)
    for index, document in enumerate(documents):
        if len(document.turns) > 1:
            first, stop = tokens.document_starts[index : index + 2]
            pairs = pairwise(document.turns)
            ends = [turn.end for turn, following in pairs if turn.as_read != following.as_read]
            at = first + np.searchsorted(tokens.start[first:stop], ends)
            tokens.breaks[at[(at > first) & (at < stop)]] = Break.PARAGRAPH
    return tokens


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for index, text in enumerate(texts):
        if size and size + len(text) > _BATCH:
            yield texts[first:index]
            first, size = index, 0
        size += len(text)
    yield texts[first:]


def _tokenise_batch(
    texts: Sequence[str], preparation: Preparation, sentences: bool, sightings: japanese.Sightings
) -> Tokens:
    units, language = preparation.units, str(preparation.language)
    text = _without_surrogates(_BETWEEN_TEXTS.join(texts))
    if sentences and units != "symbols":
        jobs: list[Callable[[], Any]] = [
            lambda: split_chunks(text),
            lambda: sentence_starts(text, language),
        ]
        chunks, *sentence_offsets = threads.run(call, jobs)
    else:
        chunks, sentence_offsets = split_chunks(text), []
    pieces = split_pieces(chunks, preparation, sightings)
    tokens_in_chunk = np.add.reduceat(pieces.rows[:, 0] >= 0, pieces.starts[:-1])
    count = int(np.bincount(chunks.ids, minlength=chunks.n_distinct) @ tokens_in_chunk)
    form, start, end = (np.empty(count, np.int32) for _ in range(3))
    breaks = np.empty(count, np.uint8)
    gaps = line_breaks(chunks, units) if sentences else np.minimum(chunks.line_ends, 1)
    spread(chunks.ids, chunks.starts, gaps, pieces.starts, pieces.rows, form, start, end, breaks)
    for offsets in sentence_offsets:
        firsts = np.searchsorted(start, offsets)
        firsts = firsts[firsts < count]
        breaks[firsts] = np.maximum(breaks[firsts], int(Break.SENTENCE))
    text_starts = starts_of([len(text) + len(_BETWEEN_TEXTS) for text in texts]).astype(np.int32)
    document_starts = np.searchsorted(start, text_starts)
    breaks[document_starts[document_starts < count]] = Break.DOCUMENT
    if len(texts) > 1:
        shift = np.repeat(text_starts[:-1], np.diff(document_starts))
        start -= shift
        end -= shift
    return Tokens(pieces.forms, form, start, end, breaks, document_starts)


def _without_surrogates(text: str) -> str:
    """Half of a surrogate pair is no character, and neither ICU nor sentencex accepts one."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
