"""Finding the words that people type in a corpus's vocabulary, and saying which are not there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm._core.wording import listed
from rtm.corpus import REMOVED, Corpus
from rtm.text.forms import normalise


class KeywordWarning(UserWarning):
    """A keyword was not found, or left its topic empty. The model's `notes_` say the same."""


class Found(NamedTuple):
    ids: Ints
    """The distinct modelled words."""
    missing: list[str]
    """What was typed and gave none."""


def look_up(corpus: Corpus, typed: Sequence[str], modelled: Bools | None = None) -> Found:
    """Each is prepared as the text was. A phrase gives its words, and "tax*" all that start so."""
    modelled = (~corpus.is_stop if modelled is None else modelled) & (corpus.word_counts > 0)
    found = [ids[modelled[ids]] for ids in (_words(corpus, text) for text in typed)]
    missing = [text for text, ids in zip(typed, found, strict=True) if not len(ids)]
    return Found(np.unique(np.concatenate([np.zeros(0, np.int64), *found])), missing)


def quoted(words: Sequence[str]) -> str:
    return listed([f"“{word}”" for word in words])


def why_missing(corpus: Corpus, missing: Sequence[str]) -> str:
    """Such as "“a” and “b” are not in the text"."""
    return "; ".join(_reasons(corpus, missing))


def _reasons(corpus: Corpus, missing: Sequence[str]) -> Iterator[str]:
    present = [text for text in missing if len(corpus.find(text)[0])]
    absent = [text for text in missing if text not in present]
    for words, reason in (
        (absent, "not in the text"),
        (present, "left out of the model (stop words, numbers, and rare or excluded words are)"),
    ):
        if words:
            yield f"{quoted(words)} {'are' if words[1:] else 'is'} {reason}"


def _words(corpus: Corpus, text: str) -> Ints:
    if text in corpus.word_index:
        return np.array([corpus.word_index[text]])
    if text.endswith("*") and (start := text.rstrip("*")):
        if corpus.preparation:
            [start] = normalise([start], str(corpus.preparation.language))
        fits = np.array([form.startswith(start) for form in corpus.forms], np.bool_)
        ids = corpus.token_word[fits[corpus.token_form]]
    else:
        ids = corpus.encode([text if corpus.preparation else text.split()]).token_word
    return np.unique(ids[ids != REMOVED])
