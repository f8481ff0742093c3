"""Find a phrase among a corpus's tokens."""

import numpy as np

from rtm._core.arrays import Ints
from rtm.corpus import Break, Corpus
from rtm.text.tokens import tokenise


def find(corpus: Corpus, phrase: str) -> tuple[Ints, Ints]:
    """See `Corpus.find`."""
    if corpus.preparation is None:
        forms, strongest = phrase.split(), Break.CLAUSE
    else:
        tokens = tokenise([phrase], corpus.preparation, sentences=False)
        forms = [tokens.forms[form] for form in tokens.form]
        # "Dr. No" holds a full stop that may have been taken for the end of a sentence.
        strongest = Break.PARAGRAPH if tokens.breaks[1:].any() else Break.CLAUSE
    wanted = [corpus.form_index.get(form, -1) for form in forms]
    firsts = occurrences(corpus.token_form, corpus.token_break, wanted, strongest)
    return firsts, firsts + len(wanted) - 1


def occurrences(ids: Ints, breaks: Ints, wanted: list[int], strongest: Break) -> Ints:
    """Where `wanted` starts in `ids`, with no break inside it stronger than `strongest`."""
    if not wanted or len(wanted) > len(ids):
        return np.empty(0, np.int64)
    firsts = np.flatnonzero(ids[: len(ids) - len(wanted) + 1] == wanted[0])
    for step, item in enumerate(wanted[1:], 1):
        firsts = firsts[(ids[firsts + step] == item) & (breaks[firsts + step] <= strongest)]
    return firsts
