"""Setting text aside, so that nothing learned from it reaches training."""

from dataclasses import dataclass, replace

import numpy as np

from rtm._core.arrays import Bools, Ints, ranges, starts_of
from rtm.corpus import REMOVED, Corpus
from rtm.document import Document
from rtm.errors import InputError
from rtm.grammar import Grammar, repair
from rtm.text.inputs import kind_of
from rtm.topics.completion import halves

_EVERY = 10
# With fewer documents than this, a tenth of them would say little, so passages are held out.
_FEWEST_DOCUMENTS = 20
_NO_TEXT = Document("", "")


@dataclass(frozen=True)
class Split:
    """Three parts of one corpus, in the vocabulary and the rules of the first."""

    training: Grammar
    observed: Grammar
    """One half of each held-out passage, which fixes its θ."""
    scored: Grammar
    """The other half, which is predicted."""
    by_document: bool
    """Whether whole documents are held out, or else passages."""

    @property
    def n_scored(self) -> int:
        return len(self.scored.corpus.kept.words)


def hold_out(grammar: Grammar, turn: int | None = None) -> Split:
    """Hold out every tenth document from the first, and learn words and rules from the rest.

    A held-out word that the rest lacks is removed. The rules' threshold is that of `grammar`.
    Held-out passages are cut in the middle, or else dealt to the two halves `turn` words at a time.
    """
    if not isinstance(grammar, Grammar):
        raise InputError(f"This needs a Grammar, not {kind_of(grammar)}: use rtm.repair(corpus).")
    corpus = grammar.corpus
    by_document = len(corpus) >= _FEWEST_DOCUMENTS
    units = corpus.passage_document if by_document else np.arange(corpus.n_passages)
    is_held = units % _EVERY == 0
    starts, stops = corpus.passage_starts[:-1], corpus.passage_starts[1:]
    known = _training_words(corpus, ~is_held)
    renumbered = _with_vocabulary(corpus, known)
    training = _part(renumbered, starts[~is_held], stops[~is_held])
    held = _part(renumbered, starts[is_held], stops[is_held])
    observed, scored = halves(held, turn)
    if not len(training.content.words) or not len(scored.content.words):
        raise InputError("This text is too short to hold a part of it out for testing.")
    rules = repair(training, grammar.min_count, len(grammar.rules))
    return Split(rules, rules.apply(observed), rules.apply(scored), by_document)


def _training_words(corpus: Corpus, is_training: Bools) -> Ints:
    """The words that the training passages alone would keep, in order of first appearance."""
    kept = corpus.kept
    words = kept.words[np.repeat(is_training, np.diff(kept.passage_starts))]
    fewest = (corpus.preparation and corpus.preparation.min_word_count) or 1
    counts = np.bincount(words, minlength=len(corpus.vocabulary))
    known = np.flatnonzero(counts >= np.where(corpus.is_stop, 1, fewest))
    first_use = np.full(len(counts), len(words))
    np.minimum.at(first_use, words, np.arange(len(words)))
    return known[np.argsort(first_use[known])]


def _with_vocabulary(corpus: Corpus, words: Ints) -> Corpus:
    # The extra entry is the one that REMOVED indexes.
    new_ids = np.full(len(corpus.vocabulary) + 1, REMOVED, np.int32)
    new_ids[words] = np.arange(len(words))
    return replace(
        corpus,
        vocabulary=[corpus.vocabulary[word] for word in words.tolist()],
        is_stop=corpus.is_stop[words],
        token_word=new_ids[corpus.token_word],
    )


def _part(corpus: Corpus, starts: Ints, stops: Ints) -> Corpus:
    """These stretches of tokens as documents, without their wording, which no model reads."""
    tokens = ranges(starts, stops)
    nothing = np.zeros(0, np.int32)
    return replace(
        corpus,
        documents=[_NO_TEXT] * len(starts),
        forms=[],
        token_form=nothing,
        token_word=corpus.token_word[tokens],
        token_start=nothing,
        token_end=nothing,
        token_break=corpus.token_break[tokens],
        passage_starts=starts_of(stops - starts),
        document_passages=np.arange(len(starts) + 1),
        report=None,
    )
