"""A stretch of a document in its original wording, with each token marked by what became of it."""

from typing import NamedTuple

import rtm
from rtm.explore.quoting import cut_before, speaker_labels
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
    text, edges = corpus.documents[document].text, corpus.passage_edges(document)
    speakers, openers = speaker_labels(corpus, document), set(edges[edges > first].tolist())
    at = cut_before(corpus, document, first)
    passages: list[list[Piece]] = [[]]
    offsets = corpus.token_start[first:stop].tolist(), corpus.token_end[first:stop].tolist()
    for token, start, end in zip(range(first, stop), *offsets, strict=True):
        if token in openers or token in speakers:
            cut = max(cut_before(corpus, document, token), at)
            if token in openers:
                passages[-1].append(Piece(text[at:cut].rstrip()))
                passages.append([])
            else:
                passages[-1].append(Piece(text[at:cut]))
            if token in speakers:
                passages[-1].append(Piece(speakers[token], "speaker"))
            at = cut
        passages[-1] += Piece(text[at:start]), _token(corpus, token, text[start:end], show_stems)
        at = max(at, end)
    end = cut_before(corpus, document, stop) if first < stop else len(text)
    passages[-1].append(Piece(text[at:end].rstrip()))
    return passages


def _token(corpus: rtm.Corpus, token: int, wording: str, show_stems: bool) -> Piece:
    fate = Fate(fates(corpus)[token])
    if fate != Fate.MODELLED:
        return Piece(wording, _KINDS.get(fate, "removed"), FATE_NAMES[fate])
    word = corpus.vocabulary[corpus.token_word[token]]
    is_merged = show_stems and word != corpus.forms[corpus.token_form[token]]
    return Piece(wording, _KINDS[fate], f"Modelled as “{word}”", word * is_merged)
