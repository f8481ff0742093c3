"""Every use of a word or phrase: its concordance, first use and topics."""

import difflib
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from rtm._core.arrays import Bools, Floats, Ints, ranges
from rtm._core.memo import remembered
from rtm.corpus import REMOVED, Break, Corpus
from rtm.errors import InputError
from rtm.explore.documents import date_order, describe_documents
from rtm.explore.estimates import modelled_tokens
from rtm.explore.quoting import turn_at
from rtm.text.forms import normalise
from rtm.topics import TopicModel

Order = Literal["Text order", "Word before", "Word after"]

LONGEST_SEARCH = 2000
TOPIC_SAMPLE = 2000
"""A phrase's topics are judged from at most this many uses, evenly spread."""
_CONTEXT = 90
_LONG_WORD = 20


@dataclass(frozen=True, eq=False)
class Matches:
    query: str
    firsts: Ints
    length: int
    """In tokens."""
    is_pattern: bool = False

    def __len__(self) -> int:
        return len(self.firsts)


@remembered
def search(corpus: Corpus, query: str) -> Matches:
    """`*` stands for any letters. Where word forms were merged, a word finds all its forms."""
    if len(query) > LONGEST_SEARCH:
        raise InputError(f"A search can be at most {LONGEST_SEARCH:,} characters long.")
    preparation = corpus.preparation
    is_pattern = "*" in query and preparation is not None and preparation.units == "words"
    if is_pattern and not query.replace("*", "").strip():
        raise InputError("A * alone would match every word. Add some letters, as in immigra*.")
    if not is_pattern and not (preparation and preparation.stemming):
        firsts, lasts = corpus.find(query)
        return Matches(query, firsts, int(lasts[0] - firsts[0]) + 1 if len(firsts) else 1)
    slots = [slot for part in query.split() for slot in _allowed_forms(corpus, part)]
    if not slots:
        return Matches(query, np.empty(0, np.int64), 1)
    firsts = np.flatnonzero(slots[0][corpus.token_form[: max(corpus.n_tokens - len(slots) + 1, 0)]])
    for step, allowed in enumerate(slots[1:], 1):
        at = firsts + step
        firsts = firsts[allowed[corpus.token_form[at]] & (corpus.token_break[at] <= Break.CLAUSE)]
    return Matches(query, firsts, len(slots), is_pattern)


def first_use(corpus: Corpus, matches: Matches) -> int:
    """The first token of the earliest dated use, or else of the first in the text."""
    return int(matches.firsts[date_order(corpus)[corpus.document_of(matches.firsts)].argmin()])


def topics_of(model: TopicModel, matches: Matches) -> Floats:
    """The share of the matched words in each topic. All zero if none of them is modelled."""
    corpus = model.corpus_
    words = corpus.token_word[matches.firsts]
    if matches.length == 1:
        uses = np.bincount(words[words != REMOVED], minlength=len(corpus.vocabulary))
        used = np.flatnonzero(uses * model.modelled_)
        # Uses inside an excluded phrase are not in the model's counts, nor among `words`.
        counts = model.word_counts_[:, used].astype(np.float64)
        sums = counts @ (uses[used] / counts.sum(axis=0).clip(1e-12))
    else:
        firsts = matches.firsts[:: -(-len(matches) // TOPIC_SAMPLE) or 1]
        tokens = modelled_tokens(model, np.unique(ranges(firsts, firsts + matches.length)))
        sums = model.topics_at(tokens).sum(axis=0, dtype=np.float64)
    return sums / (sums.sum() or 1)


def in_order(corpus: Corpus, firsts: Ints, length: int, order: Order) -> Ints:
    """Text order puts documents by date."""
    if order == "Text order":
        return firsts[np.argsort(date_order(corpus)[corpus.document_of(firsts)], kind="stable")]
    beside = firsts - 1 if order == "Word before" else firsts + length
    within = corpus.document_of(beside) == corpus.document_of(firsts)
    ranks = _alphabetical(corpus)[corpus.token_form[beside.clip(0, corpus.n_tokens - 1)]]
    return firsts[np.argsort(np.where(within, ranks, len(corpus.forms)), kind="stable")]


def concordance(corpus: Corpus, firsts: Ints, length: int) -> pd.DataFrame:
    """Each use with the text around it. Offsets count characters of the document."""
    documents = corpus.document_of(firsts)
    starts, ends = corpus.token_start[firsts], corpus.token_end[firsts + length - 1]
    uses = [
        (corpus.documents[index], start, end)
        for index, start, end in zip(
            documents.tolist(), starts.tolist(), ends.tolist(), strict=True
        )
    ]
    lines = [in_context(document.text, start, end) for document, start, end in uses]
    table = pd.DataFrame(lines, columns=["before", "match", "after"], dtype="str")
    table["start"], table["end"] = starts, ends
    if any(document.turns for document, _, _ in uses):
        turns = [turn_at(document, start) for document, start, _ in uses]
        table["speaker"] = [turn and turn.speaker for turn in turns]
        table["seconds"] = [turn and turn.start_time for turn in turns]
    return describe_documents(corpus, documents, table)


def in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """What comes before a match, the match and what follows, on one line and in whole words."""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT and " " in before[:_LONG_WORD]:
        before = before.partition(" ")[2]
    if end + _CONTEXT < len(text) and " " in after[-_LONG_WORD:]:
        after = after.rpartition(" ")[0]
    return before.replace("\n", " "), text[start:end].replace("\n", " "), after.replace("\n", " ")


def forms_found(corpus: Corpus, matches: Matches, n: int = 10) -> pd.DataFrame:
    """The wordings that a one-word search matched, and other words that begin like it."""
    related = np.zeros(len(corpus.forms), np.bool_)
    if matches.length == 1:
        related[corpus.token_form[matches.firsts]] = True
        if not matches.is_pattern and " " not in matches.query:
            related |= _matching(corpus, matches.query + "*")
    found = np.flatnonzero(related)
    return _counted(corpus, found[np.argsort(-_form_counts(corpus)[found], kind="stable")[:n]])


def near_misses(corpus: Corpus, query: str, n: int = 5) -> pd.DataFrame:
    """Words of the text that are spelled like a search that found nothing."""
    wanted = _normal(corpus, query)
    alike = [form for form in corpus.forms if form[:1] == wanted[:1]]
    close = difflib.get_close_matches(wanted, alike, n, cutoff=0.75)
    return _counted(corpus, np.array([corpus.form_index[form] for form in close], np.int64))


def _counted(corpus: Corpus, forms: Ints) -> pd.DataFrame:
    words = [corpus.forms[form] for form in forms]
    return pd.DataFrame({"word": words, "uses": _form_counts(corpus)[forms]})


@remembered
def _form_counts(corpus: Corpus) -> Ints:
    return np.bincount(corpus.token_form, minlength=len(corpus.forms))


@remembered
def form_words(corpus: Corpus) -> Ints:
    """The word id of each form, or `REMOVED` if none of its uses was kept."""
    words = np.full(len(corpus.forms), REMOVED)
    words[corpus.token_form[corpus.kept.tokens]] = corpus.kept.words
    return words


def _allowed_forms(corpus: Corpus, part: str) -> list[Bools]:
    """For each token of one part of a search, the forms that it matches."""
    if "*" in part or corpus.preparation is None:
        return [_matching(corpus, part)]
    typed = corpus.encode([part])
    slots = np.zeros((typed.n_tokens, len(corpus.forms)), np.bool_)
    for slot, form in zip(slots, typed.token_form, strict=True):
        if (index := corpus.form_index.get(typed.forms[form])) is not None:
            slot[index] = True
            if corpus.preparation.stemming and form_words(corpus)[index] != REMOVED:
                slot |= form_words(corpus) == form_words(corpus)[index]
    return list(slots)


def _matching(corpus: Corpus, pattern: str) -> Bools:
    # Arrow's regular expressions never backtrack, so no pattern is slow.
    pieces = re.split(r"\*+", _normal(corpus, pattern))
    expression = ".*".join("".join(f"\\x{{{ord(c):x}}}" for c in piece) for piece in pieces)
    matched = compute.match_substring_regex(_forms(corpus), f"^{expression}$")
    return matched.to_numpy(zero_copy_only=False)


def _normal(corpus: Corpus, text: str) -> str:
    if corpus.preparation is None or corpus.preparation.units != "words":
        return text
    return normalise([" ".join(text.split())], str(corpus.preparation.language))[0]


@remembered
def _forms(corpus: Corpus) -> pa.Array:
    return pa.array(corpus.forms, pa.string())


@remembered
def _alphabetical(corpus: Corpus) -> Ints:
    return compute.rank(_forms(corpus)).to_numpy().astype(np.int64) - 1
