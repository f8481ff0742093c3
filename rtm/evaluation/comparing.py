"""RTM beside LDA on words and LDA on compressed symbols (the paper's section 4)."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.evaluation.likelihood import (
    nats_given_trees,
    nats_of_shapes,
    nats_of_symbols,
    nats_of_words,
    symbol_corpus,
)
from rtm.evaluation.quality import diversity, mean_npmi
from rtm.evaluation.splitting import Split, hold_out
from rtm.grammar import Grammar
from rtm.progress import Progress, portion, silent
from rtm.storable import storable
from rtm.topics import LDA, RTM, LDASettings, RTMSettings
from rtm.topics.neighbours import are_short
from rtm.topics.ranking import Ranking
from rtm.topics.settings import TopicSettings
from rtm.topics.topic_count import automatic_count

_LISTED_WORDS = 10
_DIVERSE_WORDS = 25


@storable
@dataclass(frozen=True)
class Entrant:
    """One model's results."""

    name: str
    as_in_paper: bool
    """Trained by variational Bayes on all words, or else as the app does by default."""
    nats: float
    """Per held-out word; for RTM, given the shapes of its trees."""
    shape_nats: float
    """What those shapes would cost; 0 for LDA."""
    coherence: float
    diversity: float
    seconds: float
    n_iter: int
    score: float
    """`TopicModel.score_`"""
    top_words: list[list[str]]
    """Of the topics in use, largest first."""

    @property
    def label(self) -> str:
        return f"{self.name} ({'paper' if self.as_in_paper else 'default'})"


@storable
@dataclass(frozen=True, eq=False)
class Comparison:
    n_topics: int
    n_scored: int
    """The held-out words that were predicted."""
    by_document: bool
    entrants: list[Entrant]


def compare(
    grammar: Grammar, n_topics: int | None = None, seed: int = 0, progress: Progress = silent
) -> Comparison:
    """Train the paper's three models and the two defaults afresh on nine tenths of the text."""
    split = hold_out(grammar)
    n_topics = n_topics or automatic_count(grammar.corpus)
    entrants = [
        *paper_entrants(split, n_topics, seed, portion(progress, 0, 0.85)),
        *default_entrants(
            split, n_topics, seed, portion(progress, 0.85, 1), are_short(grammar.corpus)
        ),
    ]
    return Comparison(n_topics, split.n_scored, split.by_document, entrants)


def compared_settings(n_topics: int | None = None, seed: int = 0) -> dict[str, TopicSettings]:
    """Every setting of the models that `compare` trains."""
    shared: dict[str, Any] = {"n_topics": n_topics, "seed": seed}
    return {
        "RTM (paper)": RTMSettings(preset="paper", **shared),
        "LDA (paper)": LDASettings(method="variational", keep_stop_words=True, **shared),
        "RTM (default)": RTMSettings(**shared),
        "LDA (default)": LDASettings(**shared),
    }


def paper_entrants(
    split: Split, n_topics: int, seed: int = 0, progress: Progress = silent
) -> Iterator[Entrant]:
    """The paper's RTM, LDA1 and LDA2. They run in turn, so that their times are comparable."""
    training = split.training
    for_rtm, for_lda, _, _ = compared_settings(n_topics, seed).values()
    model, lda = RTM(**dict(for_rtm)), LDA(**dict(for_lda))
    seconds = _time(model, training, progress=portion(progress, 0, 0.4))
    nats = nats_given_trees(model, split)
    yield _entrant("RTM", True, model, model.word_counts_, nats, seconds, split)

    seconds = _time(lda, training.corpus, progress=portion(progress, 0.4, 0.7))
    nats = nats_of_words(lda, split)
    yield _entrant("LDA on words", True, lda, lda.word_counts_, nats, seconds, split)

    seconds = _time(lda, symbol_corpus(training), progress=portion(progress, 0.7, 1))
    nats = nats_of_symbols(lda, split)
    word_counts = _words_beneath(lda.word_counts_, training.rules)
    yield _entrant("LDA on symbols", True, lda, word_counts, nats, seconds, split)


def default_entrants(
    split: Split,
    n_topics: int,
    seed: int = 0,
    progress: Progress = silent,
    short_texts: bool = False,
) -> Iterator[Entrant]:
    """RTM's themes, and the LDA that they start from. RTM's time includes that LDA's.

    A split makes a document of each passage, so it cannot tell whether the texts were short.
    """
    _, _, for_rtm, for_lda = compared_settings(n_topics, seed).values()
    model, lda = RTM(**dict(for_rtm)), LDA(**dict(for_lda.replace(short_texts=short_texts)))
    seconds = _time(lda, split.training.corpus, progress=portion(progress, 0, 0.7))
    more = _time(model, split.training, start=lda, progress=portion(progress, 0.7, 1))
    nats = nats_given_trees(model, split)
    yield _entrant("RTM", False, model, model.word_counts_, nats, seconds + more, split)
    nats = nats_of_words(lda, split)
    yield _entrant("LDA on words", False, lda, lda.word_counts_, nats, seconds, split)


def _time(model: LDA | RTM, data: Any, **options: Any) -> float:
    started = time.perf_counter()
    model.fit(data, **options)
    return time.perf_counter() - started


def _entrant(
    name: str,
    as_in_paper: bool,
    model: LDA | RTM,
    word_counts: Floats,
    nats: float,
    seconds: float,
    split: Split,
) -> Entrant:
    corpus = split.training.corpus
    ranked = Ranking(corpus, word_counts, model.passage_counts_).best(_DIVERSE_WORDS)
    by_size = [ranked[topic] for topic in np.argsort(-model.topic_sizes_, kind="stable")]
    listed = [words[:_LISTED_WORDS] for words in by_size if len(words)]
    return Entrant(
        name,
        as_in_paper,
        nats,
        nats_of_shapes(split) if isinstance(model, RTM) else 0.0,
        mean_npmi(listed, corpus),
        diversity(ranked),
        seconds,
        model.n_iter_,
        model.score_,
        [[corpus.vocabulary[word] for word in words] for words in listed],
    )


def _words_beneath(symbol_counts: Floats, rules: Ints) -> Floats:
    """Credit each symbol's count in a topic to the words that it spells."""
    counts = symbol_counts.T.astype(np.float64, order="C")
    n_words = len(counts) - len(rules)
    for symbol, (left, right) in reversed(list(enumerate(rules.tolist(), n_words))):
        counts[left] += counts[symbol]
        counts[right] += counts[symbol]
    return counts[:n_words].T
