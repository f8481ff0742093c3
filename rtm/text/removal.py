"""Which tokens the settings remove, however common their words are."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from rtm._core.arrays import Ints, ranges
from rtm.document import Document
from rtm.text.breaks import Break
from rtm.text.settings import Preparation
from rtm.text.tokens import Tokens, occurrences, tokenise
from rtm.text.words import Words, are_numbers, group_forms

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


def removals(
    documents: Sequence[Document], tokens: Tokens, words: Words, preparation: Preparation
) -> Ints:
    """The `Fate` of each token that is removed whatever its frequency, and 0 for the rest."""
    of_form = np.zeros(len(tokens.forms), np.uint8)
    if preparation.units == "words" and not preparation.numbers:
        of_form[are_numbers(words.spellings)] = Fate.NUMBER
    excluded = list(_exclusions(words, preparation))
    single = [wanted[0] for wanted, _ in excluded if len(wanted) == 1]
    if single:
        of_form[np.isin(words.of_form, single)] = Fate.EXCLUDED_WORD
    fates = of_form[tokens.form]
    phrases = [(wanted, strongest) for wanted, strongest in excluded if len(wanted) > 1]
    if phrases:
        ids = words.of_form[tokens.form]
        for wanted, strongest in phrases:
            firsts = occurrences(ids, tokens.breaks, wanted, strongest)
            fates[ranges(firsts, firsts + len(wanted))] = Fate.EXCLUDED_PHRASE
    if preparation.units == "words" and not preparation.markup:
        fates[_tokens_in(tokens, _markup(documents))] = Fate.MARKUP
    if silenced := {speaker.casefold() for speaker in preparation.excluded_speakers}:
        fates[_tokens_in(tokens, _turns_of(documents, silenced))] = Fate.EXCLUDED_SPEAKER
    fates[_tokens_in(tokens, _between_turns(documents))] = Fate.SPEAKER_LABEL
    return fates


def _exclusions(words: Words, preparation: Preparation) -> Iterator[tuple[list[int], Break]]:
    """Each excluded word or phrase as indices of `words.keys`, and the break it may span."""
    texts = preparation.excluded_words + preparation.excluded_phrases
    if not texts:
        return
    tokens = tokenise(texts, preparation, sentences=False)
    theirs = group_forms(tokens.forms, preparation)
    index = {key: position for position, key in enumerate(words.keys)}
    ids = [index.get(theirs.keys[word], -1) for word in theirs.of_form[tokens.form]]
    for first, stop in zip(tokens.document_starts, tokens.document_starts[1:], strict=False):
        punctuated = tokens.breaks[first + 1 : stop].any()
        yield ids[first:stop], Break.PARAGRAPH if punctuated else Break.CLAUSE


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
