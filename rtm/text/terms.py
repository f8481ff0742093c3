"""Terms: phrases that count as one word.

Each use becomes one token, from the start of its first word to the end of its last, and its form
is the term's name. So every model and view treats it as it does any word.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import ranges
from rtm.text.breaks import Break
from rtm.text.entries import Entry, Uses, as_entries
from rtm.text.forms import normalise
from rtm.text.settings import Preparation
from rtm.text.tokens import Tokens, tokenise_typed

# Signs at the edge of a term belong to it, unlike quotation marks or a full stop.
_SIGNS = "[+#@%$£€]*"


class Term(NamedTuple):
    name: str
    """As the vocabulary has it."""
    entry: Entry
    before: str
    after: str
    """The signs that stand at its edges: the ++ of C++."""


def read_terms(texts: Sequence[str], preparation: Preparation) -> dict[str, Term]:
    """By the text that was given. Those that differ only in capitals or hyphens are one term."""
    if not texts:
        return {}
    typed = tokenise_typed(texts, preparation)
    entries = as_entries(typed, plain=Break.NONE, punctuated=Break.SENTENCE)
    alike: dict[tuple[Entry, str, str], Term] = {}
    terms = {}
    for text, entry, first in zip(texts, entries, typed.document_starts.tolist(), strict=False):
        if not entry.forms:
            terms[text] = Term(text, entry, "", "")
            continue
        start, end = typed.start[first], typed.end[first + len(entry.forms) - 1]
        before, after = _signs(text[:start][::-1])[::-1], _signs(text[end:])
        name = " ".join(f"{before}{text[start:end]}{after}".split())
        if preparation.units == "words":
            [name] = normalise([name], str(preparation.language))
        term = Term(unicodedata.normalize("NFC", name), entry, before, after)
        terms[text] = alike.setdefault(term[1:], term)
    return terms


def join(
    tokens: Tokens, texts: Sequence[str], terms: Sequence[Term], uses: Sequence[Uses]
) -> Tokens:
    """Where two uses overlap, the one that starts first is taken, and then the longer."""
    found = sorted(
        (first, -stop, -len(term.before + term.after), index)
        for index, (term, its) in enumerate(zip(terms, uses, strict=True))
        for first, stop in zip(*_with_signs(tokens, texts, term, its), strict=True)
        if stop - first > 1 or term.before or term.after
    )
    taken, free = [], 0
    for first, negated_stop, _, index in found:
        if first >= free:
            free = -negated_stop
            taken.append((first, free, index))
    if not taken:
        return tokens
    firsts, stops, chosen = np.array(taken).T
    index_of = {form: index for index, form in enumerate(tokens.forms)}
    form_of = np.zeros(len(terms), np.int32)
    for index in np.unique(chosen).tolist():
        form_of[index] = index_of.setdefault(terms[index].name, len(index_of))
    form, start, end = tokens.form.copy(), tokens.start.copy(), tokens.end.copy()
    form[firsts] = form_of[chosen]
    start[firsts] -= np.array([len(term.before) for term in terms], np.int32)[chosen]
    end[firsts] = end[stops - 1] + np.array([len(term.after) for term in terms])[chosen]
    gone = ranges(firsts + 1, stops)
    return Tokens(
        list(index_of),
        np.delete(form, gone),
        np.delete(start, gone),
        np.delete(end, gone),
        np.delete(tokens.breaks, gone),
        tokens.document_starts - np.searchsorted(gone, tokens.document_starts),
    )


def _signs(text: str) -> str:
    return next(re.finditer(_SIGNS, text))[0]


def _with_signs(
    tokens: Tokens, texts: Sequence[str], term: Term, uses: Uses
) -> tuple[list[int], list[int]]:
    firsts, stops = uses
    if term.before or term.after:
        documents = np.searchsorted(tokens.document_starts, firsts, "right") - 1
        places = zip(documents, tokens.start[firsts], tokens.end[stops - 1], strict=True)
        fits = [
            texts[at].endswith(term.before, 0, start) and texts[at].startswith(term.after, end)
            for at, start, end in places
        ]
        firsts, stops = firsts[np.flatnonzero(fits)], stops[np.flatnonzero(fits)]
    return firsts.tolist(), stops.tolist()
