"""Documents as arrays of tokens.

A *token* is one word found in a text, or one use of a term. It is modelled, a stop word or removed,
and it always keeps its character offsets. A *passage* is a stretch of one document that models
treat as a document; every document has at least one, which may be empty.

Methods import the tokeniser when they need it, so that naming a `Corpus` does not load numba.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from rtm._core import integrity, notebook
from rtm._core.arrays import Bools, Ints, distinct, number_distinct, ranges, starts_of
from rtm._core.memo import lazy_property
from rtm._core.wording import first_of, plural
from rtm.document import Document
from rtm.errors import InputError
from rtm.storable import storable
from rtm.text import inputs
from rtm.text.breaks import Break

if TYPE_CHECKING:
    from rtm.reading import Report
    from rtm.text.lexicon import Lexicon
    from rtm.text.settings import Preparation
    from rtm.text.tokens import Tokens
    from rtm.text.words import WordRules, Words

REMOVED = -1


class Stream(NamedTuple):
    """Some of a corpus's tokens, in order, with no gaps."""

    words: Ints
    tokens: Ints
    """The corpus token at each position."""
    passage_starts: Ints
    document_starts: Ints


@storable
@dataclass(eq=False, repr=False)
class Corpus:
    """Each `*_starts` array ends with the total, so item `i` is `starts[i]:starts[i + 1]`."""

    documents: list[Document]
    forms: list[str]
    """Every distinct normalised wording, before stop words, stemming or frequency cuts."""
    vocabulary: list[str]
    """Modelled words and stop words. A word's index is its id."""
    is_stop: Bools
    token_form: Ints
    token_word: Ints
    """The word id, or `REMOVED`."""
    token_start: Ints
    token_end: Ints
    token_break: Ints
    """A `Break` per token. A document's first token has `Break.DOCUMENT`."""
    passage_starts: Ints
    """Tokens of each passage."""
    document_passages: Ints
    """Passages of each document."""
    barrier: int = int(Break.DOCUMENT)
    """No phrase crosses a `Break` this strong."""
    preparation: Preparation | None = None
    """None if the tokens were given."""
    report: Report | None = None
    """What `rtm.read` read and left out."""
    lexicon: Lexicon | None = None
    """None if the tokens were given, or in a file of format 1. Read it through `rules`."""

    @classmethod
    def from_tokens(cls, documents: Iterable[Sequence[str]]) -> Corpus:
        """Take tokens exactly as given: no stop words, no passages, no barriers but the ends."""
        given = inputs.as_token_lists(documents)
        texts = [" ".join(tokens) for tokens in given]
        starts = starts_of([len(tokens) for tokens in given])
        words, vocabulary = number_distinct(chain.from_iterable(given))
        lengths = np.array([len(word) for word in vocabulary], np.int32)[words]
        offsets = starts_of(lengths + 1)
        token_start = offsets[:-1] - np.repeat(offsets[starts[:-1]], np.diff(starts))
        breaks = np.zeros(len(words), np.uint8)
        breaks[starts[starts < len(words)]] = Break.DOCUMENT
        return cls(
            documents=[Document(str(index), text) for index, text in enumerate(texts)],
            forms=vocabulary,
            vocabulary=vocabulary,
            is_stop=np.zeros(len(vocabulary), np.bool_),
            token_form=words,
            token_word=words,
            token_start=token_start.astype(np.int32),
            token_end=(token_start + lengths).astype(np.int32),
            token_break=breaks,
            passage_starts=starts,
            document_passages=np.arange(len(starts)),
        )

    @classmethod
    def assemble(
        cls,
        documents: list[Document],
        tokens: Tokens,
        preparation: Preparation,
        lexicon: Lexicon,
        vocabulary: list[str],
        is_stop: Bools,
        token_word: Ints,
    ) -> Corpus:
        """Cut tokens whose words are known into passages."""
        from rtm.text.passages import cut_passages

        passage_starts, document_passages = cut_passages(
            tokens.breaks, tokens.document_starts, preparation.passage_length or 0
        )
        return cls(
            documents=documents,
            forms=tokens.forms,
            vocabulary=vocabulary,
            is_stop=is_stop,
            token_form=tokens.form,
            token_word=token_word,
            token_start=tokens.start,
            token_end=tokens.end,
            token_break=tokens.breaks,
            passage_starts=passage_starts,
            document_passages=document_passages,
            barrier=int(Break[preparation.barriers.upper()]),
            preparation=preparation,
            lexicon=lexicon,
        )

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return (
            f"<Corpus: {plural(len(self), 'document')}, {plural(self.n_tokens, 'token')}, "
            f"{plural(len(self.vocabulary), 'word')}>"
        )

    def _repr_html_(self) -> str:
        sizes = np.diff(self.document_starts)
        rows = [
            (document.id, document.date or "", f"{size:,}", notebook.opening(document.text))
            for document, size in zip(self.documents[: notebook.ROWS], sizes, strict=False)
        ]
        columns = ("Document", "Date", "Tokens", "Text")
        note = first_of(len(rows), len(self), "document")
        return notebook.table(repr(self).strip("<>"), columns, rows, note)

    def is_consistent(self) -> bool:
        n = self.n_tokens
        if not (
            integrity.are_all(self.documents, Document)
            and integrity.are_all(self.forms, str)
            and integrity.are_all(self.vocabulary, str)
            and integrity.are_flags(self.is_stop, len(self.vocabulary))
            and integrity.are_starts(self.passage_starts, self.n_passages, n)
            and integrity.are_starts(self.document_passages, len(self), self.n_passages, 1)
        ):
            return False
        longest = max((len(document.text) for document in self.documents), default=0)
        firsts = self.document_starts[self.document_starts < n]
        return (
            integrity.are_indices(self.token_form, (n,), len(self.forms))
            and integrity.are_indices(self.token_word, (n,), len(self.vocabulary), REMOVED)
            and integrity.are_indices(self.token_start, (n,), longest + 1)
            and integrity.are_indices(self.token_end, (n,), longest + 1)
            and (self.token_break.shape, self.token_break.dtype) == ((n,), np.uint8)
            and integrity.is_within(self.token_break, Break.NONE, Break.DOCUMENT)
            and np.array_equal(np.flatnonzero(self.token_break == Break.DOCUMENT), distinct(firsts))
        )

    @property
    def n_tokens(self) -> int:
        return len(self.token_word)

    @property
    def n_passages(self) -> int:
        return len(self.passage_starts) - 1

    @property
    def tokenisation(self) -> Tokens:
        """The tokens as the tokeniser gave them, with terms joined."""
        from rtm.text.tokens import Tokens

        arrays = (self.token_form, self.token_start, self.token_end, self.token_break)
        return Tokens(self.forms, *arrays, self.document_starts, self.rules.lexicon.analysis)

    @lazy_property
    def rules(self) -> WordRules:
        """What makes words of this corpus's forms, and of any that are typed or new."""
        from rtm.text.lexicon import first_lexicon
        from rtm.text.settings import AS_GIVEN
        from rtm.text.words import WordRules

        preparation = self.preparation or AS_GIVEN
        return WordRules(preparation, self.lexicon or first_lexicon(preparation))

    @lazy_property
    def words(self) -> Words:
        """The word of each form, rare or removed as it may be."""
        return self.rules.group(self.forms)

    @lazy_property
    def absent_terms(self) -> list[str]:
        """The terms and synonyms that the text does not hold, as they were given."""
        if not self.rules.terms:
            return []
        used = np.flatnonzero(np.bincount(self.token_form)).tolist()
        return self.rules.absent([self.forms[form] for form in used])

    @lazy_property
    def document_starts(self) -> Ints:
        """Tokens of each document."""
        return self.passage_starts[self.document_passages]

    @lazy_property
    def passage_document(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.document_passages))

    @lazy_property
    def word_index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.vocabulary)}

    @lazy_property
    def form_index(self) -> dict[str, int]:
        return {form: index for index, form in enumerate(self.forms)}

    @lazy_property
    def key_index(self) -> dict[str, int]:
        """Word ids by stem or lemma, or by spelling where word forms are not merged."""
        if self.preparation is None or not (self.preparation.merges or self.rules.terms):
            return self.word_index
        words = self.rules.group(self.vocabulary)
        return {words.keys[key]: index for index, key in enumerate(words.of_form.tolist())}

    @property
    def joiner(self) -> str:
        """What stands between the words of a phrase."""
        return " " if self.preparation is None else self.preparation.joiner

    @lazy_property
    def word_counts(self) -> Ints:
        return np.bincount(self.kept.words, minlength=len(self.vocabulary))

    @lazy_property
    def kept(self) -> Stream:
        """Modelled words and stop words: what Re-Pair reads."""
        return self._stream(self.token_word != REMOVED)

    @lazy_property
    def content(self) -> Stream:
        """Modelled words alone: what LDA and the mean shift model read."""
        if not self.is_stop.any():
            return self.kept
        # The extra entry is the one that REMOVED indexes.
        return self._stream(np.append(~self.is_stop, False)[self.token_word])

    @lazy_property
    def barriers(self) -> Bools:
        """For each position of `kept`, whether a phrase may not reach back from it."""
        blocked = self.token_break >= self.barrier
        blocked[1:] |= self.token_word[:-1] == REMOVED
        blocked[self.passage_starts[self.passage_starts < self.n_tokens]] = True
        return blocked[self.kept.tokens]

    def tokens_of(self, document: int) -> slice:
        """A document's part of the `token_*` arrays."""
        return _part(self.document_starts, document)

    def passage_edges(self, document: int) -> Ints:
        """The first token of each of a document's passages, and then the document's end."""
        passages = _part(self.document_passages, document)
        return self.passage_starts[passages.start : passages.stop + 1]

    def word_ids(self, document: int) -> Ints:
        """A document's modelled words."""
        return self.content.words[_part(self.content.document_starts, document)]

    @overload
    def document_of(self, tokens: int) -> int: ...
    @overload
    def document_of(self, tokens: Ints) -> Ints: ...
    def document_of(self, tokens: int | Ints) -> int | Ints:
        """The document that holds a token, or each of some tokens."""
        documents = np.searchsorted(self.document_starts, tokens, side="right") - 1
        return documents if isinstance(documents, np.ndarray) else int(documents)

    def wording(self, first_token: int, last_token: int) -> str:
        """The original text from one token to another of the same document, both included."""
        text = self.documents[self.document_of(first_token)].text
        return text[self.token_start[first_token] : self.token_end[last_token]]

    def find(self, phrase: str) -> tuple[Ints, Ints]:
        """The first and last token of every occurrence, matched by normalised form.

        An occurrence runs past the end of a sentence only if the phrase itself is punctuated.
        """
        from rtm.text.entries import Entry, as_entries, locate

        if self.preparation is None:
            entries = [Entry(tuple(phrase.split()), Break.CLAUSE)]
        else:
            entries = as_entries(self.rules.read_typed([phrase]))
        by_spelling = self.rules.preparation.is_analysed
        [uses] = locate(entries, self.token_form, self.token_break, self.form_index, by_spelling)
        return uses.firsts, uses.stops - 1

    def encode(self, new: Corpus | inputs.Texts | Iterable[Sequence[str]]) -> Corpus:
        """New texts, documents or token lists, prepared alike and in this corpus's vocabulary.

        Words that the vocabulary lacks are removed.
        """
        if isinstance(new, Corpus):
            if new.vocabulary == self.vocabulary:
                return new
            if new.preparation is None or self.preparation is None:
                return self._encode_tokens(new)
            new = new.documents
        items = inputs.as_items(new)
        if inputs.are_token_lists(items):
            return self._encode_tokens(Corpus.from_tokens(items))
        return self._encode_documents(inputs.as_documents(items))

    def select(self, documents: Sequence[int] | Ints | Bools) -> Corpus:
        """Some documents, in the order given or by a mask, with the same vocabulary."""
        wanted = np.asarray(documents)
        chosen = np.arange(len(self))[wanted if wanted.dtype == bool else wanted.astype(np.int64)]
        tokens = ranges(self.document_starts[chosen], self.document_starts[chosen + 1])
        passages = ranges(self.document_passages[chosen], self.document_passages[chosen + 1])
        return replace(
            self,
            documents=[self.documents[index] for index in chosen.tolist()],
            token_form=self.token_form[tokens],
            token_word=self.token_word[tokens],
            token_start=self.token_start[tokens],
            token_end=self.token_end[tokens],
            token_break=self.token_break[tokens],
            passage_starts=starts_of(np.diff(self.passage_starts)[passages]),
            document_passages=starts_of(np.diff(self.document_passages)[chosen]),
            report=None,
        )

    def _encode_documents(self, documents: list[Document]) -> Corpus:
        from rtm.text.removal import removals
        from rtm.text.tokens import tokenise_documents
        from rtm.text.words import WordRules

        preparation = self.rules.preparation
        tokens = tokenise_documents(documents, preparation)
        rules = WordRules(preparation, self.rules.lexicon.with_analysis(tokens.analysis))
        tokens = rules.joined(tokens, [document.text for document in documents])
        words = rules.group(tokens.forms)
        token_word = _look_up(words.keys, self.key_index)[words.of_form][tokens.form]
        token_word[removals(documents, tokens, words, rules) > 0] = REMOVED
        return Corpus.assemble(
            documents, tokens, preparation, rules.lexicon, self.vocabulary, self.is_stop, token_word
        )

    def _encode_tokens(self, given: Corpus) -> Corpus:
        """Keep the tokens of `given`, and look each up by its spelling, or else by its stem."""
        ids = _look_up(given.forms, self.word_index)
        if self.preparation is not None:
            words = self.rules.group(given.forms)
            ids = np.where(ids == REMOVED, _look_up(words.keys, self.key_index)[words.of_form], ids)
        return replace(
            given,
            vocabulary=self.vocabulary,
            is_stop=self.is_stop,
            token_word=ids[given.token_form],
        )

    def _stream(self, chosen: Bools) -> Stream:
        tokens = np.flatnonzero(chosen).astype(np.int32)
        passage_starts = np.searchsorted(tokens, self.passage_starts.astype(np.int32))
        return Stream(
            self.token_word[tokens], tokens, passage_starts, passage_starts[self.document_passages]
        )


def require_corpus(value: Any, user: str) -> None:
    """Raise an `InputError` that says how to get a corpus, unless `value` is one."""
    if not isinstance(value, Corpus):
        raise InputError(
            f"{user} needs a Corpus, not {inputs.kind_of(value)}: "
            "use rtm.read for files, rtm.prepare for texts or rtm.Corpus.from_tokens."
        )


def _look_up(keys: list[str], index: dict[str, int]) -> Ints:
    return np.array([index.get(key, REMOVED) for key in keys], np.int32)


def _part(starts: Ints, index: int) -> slice:
    index = range(len(starts) - 1)[index]
    return slice(int(starts[index]), int(starts[index + 1]))
