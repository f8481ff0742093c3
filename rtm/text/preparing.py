"""Build a corpus from documents, and put new text into an existing corpus's vocabulary."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm.corpus import REMOVED, Break, Corpus
from rtm.document import Document
from rtm.errors import InputError
from rtm.progress import Progress, portion, silent
from rtm.text.languages import OTHER, UNSPACED, guess_language
from rtm.text.passages import automatic_length, cut_passages
from rtm.text.preparation import Preparation
from rtm.text.removal import removals
from rtm.text.tokens import Tokens, tokenise
from rtm.text.words import Words, group_forms

Texts = Iterable[str | Document]

# (modelled tokens, fewest uses of a word): a corpus at least this large gets this cut.
_FREQUENCY_CUTS = ((250_000, 5), (50_000, 3), (5_000, 2))


def prepare(
    documents: Texts, preparation: Preparation | None = None, progress: Progress = silent
) -> Corpus:
    """The corpus's `preparation` has every automatic choice resolved.

    The corpus may have no word left to model; `require_enough_words` says why.
    """
    given = _as_documents(documents)
    texts = [document.text for document in given]
    preparation = _resolve_language(texts, preparation or Preparation())
    corpus = _build(given, _tokens(given, preparation, portion(progress, 0, 0.8)), preparation)
    progress(1)
    return corpus


def prepare_again(corpus: Corpus, preparation: Preparation) -> Corpus | None:
    """`prepare(corpus.documents, preparation)` from its tokens, or None if they would change."""
    before = corpus.preparation
    after = _resolve_language([document.text for document in corpus.documents], preparation)
    deciding = ("units", "language", "already_spaced")
    if any(getattr(before, name, None) != getattr(after, name) for name in deciding):
        return None
    return _build(corpus.documents, Tokens.of(corpus), after)


def sentence_corpus(sentences: Sequence[str], preparation: Preparation | None = None) -> Corpus:
    """One document with these sentences. By default it is stemmed, whole, and keeps rare words.

    The sentences are joined by line ends in its text. One with no words has no token to start it.
    """
    preparation = preparation or Preparation(stemming=True, min_word_count=1, passage_length=0)
    text = "\n".join(sentences)
    preparation = _resolve_language([text], preparation)
    tokens = tokenise([text], preparation, sentences=False)
    offsets = np.cumsum([len(sentence) + 1 for sentence in sentences], dtype=np.int32)
    firsts = np.searchsorted(tokens.start, offsets)
    tokens.breaks[firsts[(firsts > 0) & (firsts < len(tokens.start))]] = Break.SENTENCE
    return _build([Document("text", text)], tokens, preparation)


def encode(corpus: Corpus, new: Corpus | Texts | Iterable[Sequence[str]]) -> Corpus:
    """See `Corpus.encode`."""
    if isinstance(new, Corpus):
        if new.vocabulary == corpus.vocabulary:
            return new
        if new.preparation is None or corpus.preparation is None:
            return _renumber(new, corpus)
        new = new.documents
    items: list = [new] if isinstance(new, str | Document) else list(new)
    if not all(isinstance(item, str | Document) for item in items):
        return _renumber(Corpus.from_tokens(items), corpus)
    documents = _as_documents(items)
    preparation = corpus.preparation or Preparation(
        units="symbols", language=OTHER, passage_length=0, barriers="document"
    )
    tokens = _tokens(documents, preparation)
    words = group_forms(tokens.forms, preparation)
    token_word = _ids_in(corpus, words)[tokens.form]
    token_word[removals(documents, tokens, words, preparation) > 0] = REMOVED
    return _assemble(documents, tokens, preparation, corpus.vocabulary, corpus.is_stop, token_word)


def _renumber(given: Corpus, corpus: Corpus) -> Corpus:
    """Keep the tokens of `given`, and look each up in `corpus`."""
    ids = np.array([corpus.word_index.get(form, REMOVED) for form in given.forms], np.int32)
    if corpus.preparation is not None:
        grouped = _ids_in(corpus, group_forms(given.forms, corpus.preparation))
        ids = np.where(ids == REMOVED, grouped, ids)
    return replace(
        given,
        vocabulary=corpus.vocabulary,
        is_stop=corpus.is_stop,
        token_word=ids[given.token_form],
    )


def _ids_in(corpus: Corpus, words: Words) -> Ints:
    """The word id in `corpus` of each form."""
    ids = np.array([corpus.key_index.get(key, REMOVED) for key in words.keys], np.int32)
    return ids[words.of_form]


def _as_documents(texts: Texts) -> list[Document]:
    """A list of documents is returned itself, so that it is saved only once."""
    if isinstance(texts, list) and all(isinstance(item, Document) for item in texts):
        return texts
    items = [texts] if isinstance(texts, str | Document) else list(texts)
    if not all(isinstance(item, str | Document) for item in items):
        raise InputError("Each document must be a string or a Document.")
    return [
        Document(str(number), item) if isinstance(item, str) else item
        for number, item in enumerate(items, 1)
    ]


def _resolve_language(texts: Sequence[str], preparation: Preparation) -> Preparation:
    """Settle `language` and `already_spaced` from stretches taken all over the texts."""
    language, spaced = preparation.language, preparation.already_spaced
    if preparation.units != "words":
        return preparation.replace(language=language or OTHER, already_spaced=False)
    chosen = texts[:: len(texts) // 100 + 1]
    stretches = min(max(sum(map(len, chosen)) // 5000, 3), 100) // max(len(chosen), 1) + 1
    sample = " ".join(
        text[start : start + 200]
        for text in chosen
        for start in range(0, len(text), max(len(text) // stretches, 200))
    )
    language = language or guess_language(sample)
    if spaced is None:
        runs = [run for run in sample.split() if not run.isascii()] if language in UNSPACED else []
        longest = 6 if language == "th" else 3
        spaced = len(runs) > 3 and len("".join(runs)) < longest * len(runs)
    return preparation.model_copy(update={"language": language, "already_spaced": spaced})


def _build(documents: list[Document], tokens: Tokens, preparation: Preparation) -> Corpus:
    words = group_forms(tokens.forms, preparation)
    removed = np.flatnonzero(removals(documents, tokens, words, preparation))
    form_counts = np.bincount(tokens.form, minlength=len(tokens.forms))
    form_counts -= np.bincount(tokens.form[removed], minlength=len(tokens.forms))
    counts = np.bincount(words.of_form, form_counts, len(words.keys)).astype(np.int64)
    if preparation.min_word_count is None:
        preparation = preparation.replace(min_word_count=_automatic_cut(counts[~words.is_stop]))
    if preparation.passage_length is None:
        length = automatic_length(len(tokens.form), preparation.units)
        preparation = preparation.replace(passage_length=length)
    is_kept = counts >= np.where(words.is_stop, 1, preparation.min_word_count or 1)
    kept = np.flatnonzero(is_kept)
    ids = np.full(len(counts), REMOVED, np.int32)
    ids[kept] = np.arange(len(kept))
    token_word = ids[words.of_form][tokens.form]
    token_word[removed] = REMOVED
    vocabulary = list(compress(_shown(words, form_counts), is_kept.tobytes()))
    corpus = _assemble(documents, tokens, preparation, vocabulary, words.is_stop[kept], token_word)
    if preparation.max_word_share < 1:
        too_common = _passages_per_word(corpus) > preparation.max_word_share * corpus.n_passages
        return replace(corpus, is_stop=corpus.is_stop | too_common)
    return corpus


def _shown(words: Words, form_counts: Ints) -> list[str]:
    """Each word is shown as its commonest form."""
    if len(words.keys) == len(words.of_form):
        return words.spellings
    order = np.argsort(-form_counts, kind="stable")
    commonest = order[np.unique(words.of_form[order], return_index=True)[1]]
    return [words.spellings[form] for form in commonest.tolist()]


def _automatic_cut(counts: Ints) -> int:
    """The cut for a corpus of this size, lowered until it keeps three quarters of the text."""
    total = counts.sum()
    cut = next((cut for size, cut in _FREQUENCY_CUTS if total >= size), 1)
    while counts[counts >= cut].sum() < 0.75 * total:
        cut -= 1
    return cut


def _passages_per_word(corpus: Corpus) -> Ints:
    size, kept = len(corpus.vocabulary), corpus.content
    passages = np.repeat(np.arange(corpus.n_passages), np.diff(kept.passage_starts))
    return np.bincount(np.unique(passages * size + kept.words) % max(size, 1), minlength=size)


def _assemble(
    documents: list[Document],
    tokens: Tokens,
    preparation: Preparation,
    vocabulary: list[str],
    is_stop: Bools,
    token_word: Ints,
) -> Corpus:
    passage_starts, document_passages = cut_passages(
        tokens.breaks, tokens.document_starts, preparation.passage_length or 0
    )
    return Corpus(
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
    )


def _tokens(
    documents: list[Document], preparation: Preparation, progress: Progress = silent
) -> Tokens:
    """A new speaker starts a paragraph, at their name if the text gives it."""
    tokens = tokenise([document.text for document in documents], preparation, progress=progress)
    for index, document in enumerate(documents):
        if len(document.turns) > 1:
            first, stop = tokens.document_starts[index : index + 2]
            pairs = zip(document.turns, document.turns[1:], strict=False)
            ends = [turn.end for turn, following in pairs if turn.speaker != following.speaker]
            at = first + np.searchsorted(tokens.start[first:stop], ends)
            tokens.breaks[at[(at > first) & (at < stop)]] = Break.PARAGRAPH
    return tokens
