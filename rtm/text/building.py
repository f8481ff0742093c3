"""Build a corpus from files or from texts."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from typing import Any

import numpy as np

from rtm._core.arrays import Ints, distinct
from rtm.document import Document
from rtm.errors import InputError
from rtm.progress import Progress, portion, silent
from rtm.reading import ReadSettings, read_documents
from rtm.reading.renaming import Renaming
from rtm.reading.sources import Location, listed
from rtm.text import inputs, japanese
from rtm.text.breaks import Break
from rtm.text.corpus import REMOVED, Corpus, require_corpus
from rtm.text.languages import OTHER, UNSPACED
from rtm.text.lexicon import compile_lexicon
from rtm.text.notices import notices
from rtm.text.passages import automatic_length
from rtm.text.recognising import guess_language
from rtm.text.removal import removals
from rtm.text.settings import Preparation
from rtm.text.tokens import Tokens, tokenise, tokenise_documents
from rtm.text.words import WordRules, Words

# (modelled tokens, fewest uses of a word): a corpus at least this large gets this cut.
_FREQUENCY_CUTS = ((250_000, 5), (50_000, 3), (5_000, 2))


def read(
    *sources: Location | Iterable[Location],
    rename_values: Mapping[str, Mapping[Any, Any]] | None = None,
    rename_speakers: Mapping[str, str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Corpus:
    """Read and prepare files, folders, zips or a DataFrame.

    Takes the fields of `ReadSettings` and `Preparation`. `corpus.report` says what was left out.
    An unread file or an open question gives a warning. `rename_values` and `rename_speakers` are
    as for `rtm.rename`.
    """
    renaming = Renaming.of(rename_values, rename_speakers)
    for_reading = {name: settings.pop(name) for name in ReadSettings.model_fields & settings.keys()}
    preparation = Preparation(**settings)
    locations = [location for source in sources for location in listed(source)]
    reading = read_documents(locations, ReadSettings(**for_reading), portion(progress, 0, 0.5))
    for question in reading.report.questions:
        warnings.warn(str(question), stacklevel=2)
    if unread := reading.report.unread:
        more = f" ({len(unread) - 1:,} more in corpus.report)" if unread[1:] else ""
        warnings.warn(f"Left out {unread[0]}{more}", stacklevel=2)
    documents = reading.documents
    if renaming:
        renaming = renaming.checked(documents)
        as_read = renaming.speakers_as_read(preparation.excluded_speakers)
        preparation = preparation.replace(excluded_speakers=renaming.speakers_shown(as_read))
        documents = renaming.apply(documents)
    corpus = prepare(documents, preparation, portion(progress, 0.5, 1))
    corpus.report = reading.report
    return corpus


def prepare(
    documents: inputs.Texts, preparation: Preparation | None = None, progress: Progress = silent
) -> Corpus:
    """A corpus with one document for each string, `Document` or row of a DataFrame.

    Its `preparation` has every automatic choice resolved. It may have no word left to model;
    `require_enough_words` says why. Each of its `notices`, such as a term that does not occur,
    gives a warning.
    """
    corpus = prepare_quietly(documents, preparation, progress)
    for notice in notices(corpus):
        warnings.warn(notice, stacklevel=2)
    return corpus


def prepare_quietly(
    documents: inputs.Texts, preparation: Preparation | None = None, progress: Progress = silent
) -> Corpus:
    """`prepare`, for a caller that shows the `notices` itself."""
    if not isinstance(preparation, Preparation | None):
        raise InputError(
            f"Give the settings as rtm.Preparation(...), not {inputs.kind_of(preparation)}."
        )
    items = inputs.as_items(documents)
    inputs.refuse_file_names(items)
    given = inputs.as_documents(items)
    texts = [document.text for document in given]
    preparation = _resolve_language(texts, preparation or Preparation())
    tokens = tokenise_documents(given, preparation, portion(progress, 0, 0.8))
    corpus = _build(given, tokens, preparation)
    progress(1)
    return corpus


def as_corpus(given: Any, user: str) -> Corpus:
    """What a model was given to fit: a corpus, texts to prepare by default, or lists of tokens."""
    if not isinstance(given, Iterable | Document | PathLike):
        require_corpus(given, user)
        return given
    items = inputs.as_items(given)
    return Corpus.from_tokens(items) if inputs.are_token_lists(items) else prepare(items)


def prepare_again(corpus: Corpus, preparation: Preparation) -> Corpus | None:
    """`prepare(corpus.documents, preparation)` from its tokens, or None if they would change."""
    before = corpus.preparation
    after = _resolve_language([document.text for document in corpus.documents], preparation)
    deciding = ["units", "language", "already_spaced"] + ["japanese"] * (after.language == "ja")
    if before is not None and (before.terms or before.synonyms):
        deciding += ["terms", "synonyms", "stemming", "lemmas"]  # Joined tokens cannot be parted.
    if any(getattr(before, name, None) != getattr(after, name) for name in deciding):
        return None
    return _build(corpus.documents, corpus.tokenisation, after)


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


def _resolve_language(texts: Sequence[str], preparation: Preparation) -> Preparation:
    """Settle how words are found, from stretches taken all over the texts."""
    language, spaced = preparation.language, preparation.already_spaced
    if preparation.units != "words":
        return preparation.replace(language=language or OTHER, already_spaced=False)
    # Sorted, so that the order of the texts decides nothing.
    chosen = sorted(texts)[:: len(texts) // 100 + 1]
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
    settled: dict[str, Any] = {"language": language, "already_spaced": spaced}
    if language == "ja" and preparation.japanese is None:
        settled["japanese"] = "analyser" if japanese.is_installed() else "basic"
    return preparation.model_copy(update=settled)


def _build(documents: list[Document], tokens: Tokens, preparation: Preparation) -> Corpus:
    lexicon = compile_lexicon(tokens.forms, tokens.analysis, preparation)
    rules = WordRules(preparation, lexicon)
    tokens = rules.joined(tokens, [document.text for document in documents])
    words = rules.group(tokens.forms)
    removed = np.flatnonzero(removals(documents, tokens, words, rules))
    form_counts = np.bincount(tokens.form, minlength=len(tokens.forms))
    form_counts -= np.bincount(tokens.form[removed], minlength=len(tokens.forms))
    counts = np.bincount(words.of_form, form_counts, len(words.keys)).astype(np.int64)
    if preparation.min_word_count is None:
        preparation = preparation.replace(min_word_count=_automatic_cut(counts[~words.is_stop]))
    if preparation.passage_length is None:
        length = automatic_length(len(tokens.form), preparation.units)
        preparation = preparation.replace(passage_length=length)
    is_kept = counts >= np.where(words.is_stop | words.is_named, 1, preparation.min_word_count or 1)
    kept = np.flatnonzero(is_kept)
    ids = np.full(len(counts), REMOVED, np.int32)
    ids[kept] = np.arange(len(kept))
    token_word = ids[words.of_form][tokens.form]
    token_word[removed] = REMOVED
    shown = _shown(words, form_counts, as_keys=lexicon.merging == "lemmas")
    vocabulary = list(compress(shown, is_kept.tobytes()))
    corpus = Corpus.assemble(
        documents, tokens, preparation, lexicon, vocabulary, words.is_stop[kept], token_word
    )
    if preparation.max_word_share < 1:
        too_common = _passages_per_word(corpus) > preparation.max_word_share * corpus.n_passages
        return replace(corpus, is_stop=corpus.is_stop | (too_common & ~words.is_named[kept]))
    return corpus


def _shown(words: Words, form_counts: Ints, as_keys: bool) -> list[str]:
    """Each word under the name that it was listed by, or else its lemma or its commonest form."""
    if as_keys:
        shown = words.keys
    elif len(words.keys) == len(words.of_form):
        shown = words.spellings
    else:
        # A tie is settled by spelling, not by the order of the texts.
        order = np.array(sorted(range(len(form_counts)), key=words.spellings.__getitem__))[::-1]
        order = order[np.argsort(-form_counts[order], kind="stable")]
        commonest = order[np.unique(words.of_form[order], return_index=True)[1]]
        shown = [words.spellings[form] for form in commonest.tolist()]
    if not words.names:
        return shown
    return [words.names.get(word, text) for word, text in enumerate(shown)]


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
    return np.bincount(distinct(passages * size + kept.words) % max(size, 1), minlength=size)
