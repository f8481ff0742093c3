"""A stretch of a document in its original wording, with each token marked by what became of it."""

from typing import NamedTuple

import rtm
from rtm.explore.marking import Stretch
from rtm.text import Fate
from rtm_explorer.features.text.tables import FATE_NAMES, fates

_KINDS = {Fate.MODELLED: "modelled", Fate.STOP_WORD: "stop"}


class Piece(NamedTuple):
    text: str
    kind: str = ""
    """Modelled, stop, removed or speaker; nothing for what stands between tokens."""
    hint: str = ""
    stem: str = ""


def marked_text(
    corpus: rtm.Corpus, document: int, first: int, stop: int, show_stems: bool = False
) -> list[list[Piece]]:
    """The tokens `first:stop`, passage by passage."""
    stretch, edges = Stretch(corpus, document, first, stop), corpus.passage_edges(document)
    if first == stop:
        return [[Piece(stretch.gaps[0].rstrip())]]
    openers = {first, *edges.tolist()}
    passages: list[list[Piece]] = []
    parts = zip(stretch.openings, stretch.words, stretch.closings, strict=True)
    for token, (opening, word, closing) in enumerate(parts, first):
        if token in openers:
            passages.append([])
        if token in stretch.speakers:
            passages[-1].append(Piece(stretch.speakers[token], "speaker"))
        is_last = token + 1 == stop or token + 1 in openers
        pieces = Piece(opening), _token(corpus, token, word, show_stems)
        passages[-1] += *pieces, Piece(closing.rstrip() if is_last else closing)
    return passages


def _token(corpus: rtm.Corpus, token: int, wording: str, show_stems: bool) -> Piece:
    fate = Fate(fates(corpus)[token])
    if fate != Fate.MODELLED:
        return Piece(wording, _KINDS.get(fate, "removed"), FATE_NAMES[fate])
    word = corpus.vocabulary[corpus.token_word[token]]
    is_merged = show_stems and word != corpus.forms[corpus.token_form[token]]
    return Piece(wording, _KINDS[fate], f"Modelled as “{word}”", word * is_merged)
