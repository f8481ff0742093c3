"""One passage, and the whole text's totals, under a preparation that is not yet applied."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import rtm
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.text import notices, prepare_again, prepare_quietly, require_enough_words
from rtm_explorer.features.text.marked import Piece, marked_text

_LONGEST = 400
# Characters that can be split into words afresh within one click.
_QUICK_TO_PREPARE = 500_000
_MERGED = {
    "none": "",
    "stems": " Word forms are merged by their stems (Snowball), which are not always words.",
    "lemmas": " Word forms are merged by their dictionary forms (lemmas).",
}


class Preview(NamedTuple):
    passages: list[list[Piece]]
    totals: str
    notices: Sequence[str] = ()
    problem: str = ""


@remembered
def preview(corpus: rtm.Corpus, wanted: rtm.Preparation | None, passage: int) -> Preview:
    """The passage under `wanted` that holds the start of this one. None means no change."""
    try:
        return _preview(corpus, wanted, passage)
    except rtm.InputError as error:  # Such as an analyser that is not installed.
        return _preview(corpus, None, passage)._replace(notices=(), problem=str(error))


def _preview(corpus: rtm.Corpus, wanted: rtm.Preparation | None, passage: int) -> Preview:
    document = int(corpus.passage_document[passage])
    first = int(corpus.passage_starts[passage])
    offset = int(corpus.token_start[first]) if first < corpus.tokens_of(document).stop else 0
    draft = corpus if wanted is None else prepare_again(corpus, wanted)
    if draft is None:
        if wanted and sum(len(each.text) for each in corpus.documents) > _QUICK_TO_PREPARE:
            return _of_excerpt(corpus.documents[document], offset, wanted)
        draft = prepare_quietly(corpus.documents, wanted)
    shown = Preview(_passage(draft, document, offset), _totals(draft), notices(draft))
    try:
        require_enough_words(draft)
    except rtm.InputError as error:
        return shown._replace(problem=str(error))
    return shown


def _of_excerpt(document: rtm.Document, offset: int, wanted: rtm.Preparation) -> Preview:
    excerpt = replace(document, text=document.text[offset : offset + 5000], turns=())
    draft = prepare_quietly([excerpt], wanted.replace(min_word_count=1, max_word_share=1))
    caveat = "Rare and common words, and absent terms, are found only once this is applied."
    return Preview(_passage(draft, 0, 0), caveat)


def _totals(corpus: rtm.Corpus) -> str:
    resolved = corpus.preparation or rtm.Preparation()
    return (
        f"In all, {len(corpus.content.words):,} of {corpus.n_tokens:,} {resolved.units} are "
        f"modelled. Vocabulary: {(~corpus.is_stop).sum():,}. Passages: {corpus.n_passages:,}. "
        f"Fewest uses: {resolved.min_word_count}.{_MERGED[corpus.rules.lexicon.merging]}"
    )


def _passage(corpus: rtm.Corpus, document: int, offset: int) -> list[list[Piece]]:
    tokens = corpus.tokens_of(document)
    token = tokens.start + int(corpus.token_start[tokens].searchsorted(offset))
    edges = corpus.passage_edges(document)
    after = min(int(edges.searchsorted(token, side="right")), len(edges) - 1)
    first, stop = int(edges[after - 1]), int(edges[after])
    if stop - first > _LONGEST:
        first = min(token, stop - _LONGEST)
    is_stemmed = bool(corpus.preparation and (corpus.preparation.merges or corpus.rules.terms))
    end = min(stop, first + _LONGEST)
    passages = marked_text(corpus, document, first, end, is_stemmed)
    if before := first - int(edges[after - 1]):
        passages[0].insert(0, Piece(f"[{plural(before, 'earlier word')}] … "))
    if stop > end:
        passages[-1].append(Piece(f" … [{plural(stop - end, 'more word')}]"))
    return passages
