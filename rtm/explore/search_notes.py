"""What a reader must be told about a search: what it missed, and what to try instead."""

import difflib
import re

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm._core.wording import plural, shortened
from rtm.corpus import Corpus
from rtm.explore.matches import Matches
from rtm.explore.phrase_search import read_phrase
from rtm.explore.query import join_terms, operator_in
from rtm.explore.searching import Search, Term, wordings
from rtm.explore.spellings import ANY_LETTERS, same_word

SYNTAX = "A * stands for any letters, as in immigra*, and OR finds either, as in tax OR duty."

_NAMED = 3
_LONGEST_NAMED = 80
_MOST_ADDED = 20
_SPELLED_ALIKE = 5


def notes(corpus: Corpus, search: Search) -> list[str]:
    """Plain sentences. There is at least one if a search finds nothing."""
    said = [note for term in search.terms if (note := _about(corpus, term))]
    if len(search.left_out):
        said.append(f"Not counted: {_listed(corpus, search.left_out)}.")
    return said


def widened(corpus: Corpus, search: Search) -> str | None:
    """The query that also finds what this one leaves out, unless it would be very long."""
    others = [text for text, _ in wordings(corpus, search.left_out)]
    if not 0 < len(others) <= _MOST_ADDED:
        return None
    return join_terms([*(term.text for term in search.terms), *others])


def word_forms(corpus: Corpus, search: Search) -> pd.DataFrame:
    """Every wording that a search matched, and for one plain word those that begin like it."""
    rows = [(text, uses, True) for text, uses in wordings(corpus, search.matches)]
    words, signs, *_ = read_phrase(corpus, search.query)
    if len(words) == 1 and ANY_LETTERS not in words[0] and not any(signs):
        longer = same_word(corpus, words[0] + ANY_LETTERS)
        longer[corpus.token_form[search.matches.tokens()]] = False
        rows += [(*row, False) for row in _counted(corpus, np.flatnonzero(longer))]
    return pd.DataFrame(rows, columns=["word", "uses", "counted"])


def near_misses(corpus: Corpus, search: Search) -> pd.DataFrame:
    """For terms that do not occur: their own words, words that hold them, words spelled alike."""
    forms: list[int] = []
    for term in search.terms:
        words = () if len(term.matches) else read_phrase(corpus, term.text).words
        if len(words) == 1:
            forms += _holders(corpus, words[0]).tolist()
        else:
            forms += [corpus.form_index[word] for word in words if word in corpus.form_index]
        if 0 < len(words) <= _NAMED:
            wanted = "".join(words).replace(ANY_LETTERS, "")
            alike = [form for form in corpus.forms if form[:1] == wanted[:1]]
            close = difflib.get_close_matches(wanted, alike, _SPELLED_ALIKE, cutoff=0.75)
            forms += [corpus.form_index[form] for form in close]
    rows = _counted(corpus, np.unique(np.array(forms, np.int64)))
    return pd.DataFrame(rows, columns=["word", "uses"])


def _about(corpus: Corpus, term: Term) -> str | None:
    name = f"“{shortened(term.text, _LONGEST_NAMED)}”"
    if term.is_respelled and wordings(corpus, term.matches) != [(term.text, len(term.matches))]:
        return f"{name} is found only as {_listed(corpus, term.matches)}."
    if len(term.matches):
        operator = operator_in(term.text)
        return operator and f"{operator} was read as a word of the phrase. Only OR joins searches."
    words = read_phrase(corpus, term.text).words
    if len(words) == 1 and len(_holders(corpus, words[0])):
        bare = term.text.strip("*")
        return f"{name} occurs only inside longer words. To find those, search for *{bare}*."
    if kind := _kind_of_name(corpus, term.text):
        return f"{name} is in the name of a {kind}, but not in the text itself."
    if len(words) > 1 and re.search(r" or |[,;|/]", term.text, re.IGNORECASE):
        return f"{name} does not occur as a phrase. To find either part, join them with OR."
    return f"{name} does not occur{' as a phrase' * (' ' in term.text)}."


def _holders(corpus: Corpus, word: str) -> Ints:
    """The forms that hold a word and are longer."""
    around = same_word(corpus, ANY_LETTERS + word + ANY_LETTERS)
    return np.flatnonzero(around & ~same_word(corpus, word))


def _kind_of_name(corpus: Corpus, text: str) -> str | None:
    """Pages show speakers and documents' names beside the text, where search does not look."""
    word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
    speakers = {turn.speaker for document in corpus.documents for turn in document.turns}
    if any(map(word.search, speakers)):
        return "speaker"
    return "document" if any(word.search(document.id) for document in corpus.documents) else None


def _listed(corpus: Corpus, matches: Matches) -> str:
    found = wordings(corpus, matches)
    parts = [
        f"“{shortened(text, _LONGEST_NAMED)}” ({plural(uses, 'use')})"
        for text, uses in found[:_NAMED]
    ]
    if others := found[_NAMED:]:
        uses = plural(sum(count for _, count in others), "use")
        parts.append(f"and {plural(len(others), 'other spelling')} ({uses})")
    return ", ".join(parts)


def _counted(corpus: Corpus, forms: Ints) -> list[tuple[str, int]]:
    counts = _form_counts(corpus)
    ranked = forms[np.argsort(-counts[forms], kind="stable")]
    return [(corpus.forms[form], int(counts[form])) for form in ranked if counts[form]]


@remembered
def _form_counts(corpus: Corpus) -> Ints:
    return np.bincount(corpus.token_form, minlength=len(corpus.forms))
