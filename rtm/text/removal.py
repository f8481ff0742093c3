"""Which tokens the settings remove, however common their words are."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from rtm._core.arrays import Bools, Ints, ranges
from rtm.document import Document
from rtm.text import transcripts
from rtm.text.entries import as_entries
from rtm.text.settings import Preparation
from rtm.text.tokens import Tokens
from rtm.text.words import WordRules, Words, are_numbers

Span = tuple[int, int, int]
"""A document, and two character offsets in it."""

# Debris in text from the web, each pattern under a sign that is quicker to look for.
_MARKUP = {
    "<": re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>=]{1,40}=[^<>]{0,1000}| ?/)?>"),
    "&": re.compile(r"&(?:[a-zA-Z]{2,8}|#x?[0-9a-fA-F]{1,6});"),
    "://": re.compile(r"https?://[!#-;=?-~]+"),
    "www.": re.compile(r"www\.[!#-;=?-~]+"),
}


class Fate(IntEnum):
    MODELLED = 0
    STOP_WORD = 1
    RARE = 2
    """Or, in text that another corpus encoded, unknown."""
    NUMBER = 3
    MARKUP = 4
    EXCLUDED_WORD = 5
    EXCLUDED_PHRASE = 6
    EXCLUDED_SPEAKER = 7
    SPEAKER_LABEL = 8
    SPOKEN_NAME = 9
    FILLER = 10


def removals(documents: Sequence[Document], tokens: Tokens, words: Words, rules: WordRules) -> Ints:
    """The `Fate` of each token that is removed whatever its frequency, and 0 for the rest."""
    preparation = rules.preparation
    of_form = np.zeros(len(tokens.forms), np.uint8)
    if preparation.units == "words" and not preparation.numbers:
        of_form[are_numbers(words.spellings) & ~words.is_named[words.of_form]] = Fate.NUMBER
    fates = of_form[tokens.form]
    for fate, texts in (
        (Fate.EXCLUDED_WORD, preparation.excluded_words),
        (Fate.EXCLUDED_PHRASE, preparation.excluded_phrases),
    ):
        if texts:
            entries = as_entries(rules.read_typed(texts))
            for uses in rules.uses(entries, tokens, words, by_spelling=preparation.is_analysed):
                fates[ranges(*uses)] = fate
    if preparation.units == "words" and not preparation.markup:
        fates[_tokens_in(tokens, _markup(documents))] = Fate.MARKUP
    if silenced := {speaker.casefold() for speaker in preparation.excluded_speakers}:
        fates[_tokens_in(tokens, _turns_of(documents, silenced))] = Fate.EXCLUDED_SPEAKER
    fates[_tokens_in(tokens, _between_turns(documents))] = Fate.SPEAKER_LABEL
    if preparation.units == "words":
        _mark_talk(fates, documents, tokens, words, preparation)
    return fates


def _mark_talk(
    fates: Ints,
    documents: Sequence[Document],
    tokens: Tokens,
    words: Words,
    preparation: Preparation,
) -> None:
    """Mark spoken names and filler among the tokens that would otherwise be modelled."""
    is_transcript = np.array([bool(document.turns) for document in documents], np.bool_)
    if not (is_transcript.any() or preparation.filler == "everywhere"):
        return
    token_word = words.of_form[tokens.form]
    is_content: Bools = (fates == 0) & ~words.is_stop[token_word]
    may_go = ~words.is_named[token_word]
    if preparation.filler != "nowhere":
        is_searched = is_transcript | (preparation.filler == "everywhere")
        is_filler = transcripts.filler(tokens, is_content, preparation) & may_go
        fates[is_filler & np.repeat(is_searched, np.diff(tokens.document_starts))] = Fate.FILLER
    if is_transcript.any() and not preparation.spoken_names:
        named = transcripts.spoken_names(documents, tokens, is_content, preparation)
        fates[named[may_go[named]]] = Fate.SPOKEN_NAME


def _markup(documents: Sequence[Document]) -> Iterator[Span]:
    for sign, pattern in _MARKUP.items():
        for index, document in enumerate(documents):
            if sign in document.text:
                yield from ((index, *found.span()) for found in pattern.finditer(document.text))


def _turns_of(documents: Sequence[Document], speakers: set[str]) -> Iterator[Span]:
    for index, document in enumerate(documents):
        for turn in document.turns:
            if turn.speaker.casefold() in speakers:
                yield index, turn.start, turn.end


def _between_turns(documents: Sequence[Document]) -> Iterator[Span]:
    """What stands before a turn is a speaker's name or a time."""
    for index, document in enumerate(documents):
        end = 0
        for turn in document.turns:
            if turn.start > end:
                yield index, end, turn.start
            end = turn.end


def _tokens_in(tokens: Tokens, spans: Iterator[Span]) -> Ints:
    """The tokens that start inside any of the spans."""
    if not (listed := list(spans)):
        return np.zeros(0, np.int64)
    document, start, end = np.array(listed, np.int64).T
    # With its document in the high bits, a token's offset rises through the whole corpus.
    sizes = np.diff(tokens.document_starts)
    offsets = np.repeat(np.arange(len(sizes)) << 32, sizes)
    offsets += tokens.start
    return ranges(*(np.searchsorted(offsets, (document << 32) + edge) for edge in (start, end)))
