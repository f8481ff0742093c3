"""What a preparation must list to leave a search's uses out of the models."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rtm._core.memo import remembered
from rtm.corpus import Break, Corpus
from rtm.explore.matches import Matches
from rtm.text import Preparation

MOST_WORDINGS = 100

Key = tuple[str, ...]
"""A word or phrase as the models count it. Texts with one key exclude the same tokens."""


@remembered
def to_exclude(corpus: Corpus, preparation: Preparation, matches: Matches) -> list[str] | None:
    """The words and phrases whose tokens the uses touch. None if there are too many to list."""
    wordings = matches.by_words(corpus, MOST_WORDINGS + 1)
    if len(wordings) > MOST_WORDINGS:
        return None
    texts = []
    for uses in wordings:
        first, stop = int(uses.firsts[0]), int(uses.stops[0])
        forms = [corpus.forms[form] for form in corpus.token_form[first:stop]]
        # An excluded phrase runs past the end of a sentence only if it is punctuated.
        inner = uses.firsts[:, None] + np.arange(1, len(forms))
        is_punctuated = (corpus.token_break[inner] > Break.CLAUSE).any()
        joiner = ". " if is_punctuated and preparation.units == "words" else corpus.joiner
        text = joiner.join(forms)
        # Out of its sentence, unspaced text may be cut into other words.
        is_cut_alike = len(keys_of([text], corpus)[0]) == len(forms)
        texts.append(text if is_cut_alike else " ".join(forms))
    distinct: dict[Key, str] = {}
    for key, text in zip(keys_of(texts, corpus), texts, strict=True):
        distinct.setdefault(key, text)
    return [text for key, text in distinct.items() if key]


def keys_of(texts: Sequence[str], corpus: Corpus) -> list[Key]:
    if not texts:
        return []
    tokens = corpus.rules.read_typed(texts)
    words = corpus.rules.group(tokens.forms)
    keys = [words.keys[word] for word in words.of_form[tokens.form]]
    edges = tokens.document_starts.tolist()
    return [tuple(keys[first:stop]) for first, stop in pairwise(edges)]
