"""How well a model predicts held-out text, in nats per original word. Lower is better.

Every model is scored on the same words, stop words included. One that sets stop words aside pays
for them at their frequency in the training text.
"""

from dataclasses import replace

import numpy as np

from rtm._core.arrays import Floats
from rtm.corpus import Break, Corpus
from rtm.evaluation.splitting import Split
from rtm.grammar import Grammar
from rtm.topics import LDA, RTM, TopicModel
from rtm.topics.completion import log_completion
from rtm.topics.folding import proportions
from rtm.topics.pairs import Pairs, count_pairs


def nats_of_words(model: LDA, split: Split) -> float:
    """LDA on words."""
    observed, scored = (_word_pairs(part.corpus) for part in (split.observed, split.scored))
    log_likelihood = log_completion(model.emissions_.T, model.alpha_, observed, scored)
    return -(log_likelihood + _log_set_aside(model, split)) / split.n_scored


def nats_of_symbols(model: LDA, split: Split) -> float:
    """LDA on compressed symbols, fitted to `symbol_corpus(split.training)`."""
    observed, scored = _root_pairs(split.observed), _root_pairs(split.scored)
    return -log_completion(model.topic_word_.T, model.alpha_, observed, scored) / split.n_scored


def nats_given_trees(model: RTM, split: Split) -> float:
    """RTM when it is told the shape of each tree, as in the paper's figure 4."""
    inside, log_scales = model.inside()
    observed, scored = _root_pairs(split.observed), _root_pairs(split.scored)
    log_likelihood = log_completion(inside, model.alpha_, observed, scored)
    log_likelihood += log_scales[split.scored.symbols].sum() + _log_set_aside(model, split)
    return float(-log_likelihood / split.n_scored)


def nats_of_shapes(split: Split) -> float:
    """What RTM is told for free. The shapes were computed from the very words that it predicts.

    Each node tosses a coin for "split or word". Roots, left children and right children have a
    coin each, learned from the training text.
    """
    coins = proportions(_nodes_by_kind(split.training), 0.5)
    return float(-(_nodes_by_kind(split.scored) * np.log(coins)).sum() / split.n_scored)


def symbol_corpus(grammar: Grammar) -> Corpus:
    """The compressed text as a corpus whose words are symbols: the input of the paper's LDA2."""
    return replace(
        grammar.corpus,
        vocabulary=[str(symbol) for symbol in range(grammar.n_symbols)],
        is_stop=np.zeros(grammar.n_symbols, np.bool_),
        token_word=grammar.symbols,
        token_break=np.full(len(grammar.symbols), Break.NONE, np.uint8),
        passage_starts=grammar.passage_starts,
    )


def _log_set_aside(model: TopicModel, split: Split) -> float:
    """For each word: whether it is set aside, and if so which word it is."""
    counts = split.training.corpus.word_counts
    chances = np.where(model.modelled_, counts[model.modelled_].sum(), counts) / counts.sum()
    return float((split.scored.corpus.word_counts * np.log(chances)).sum())


def _nodes_by_kind(grammar: Grammar) -> Floats:
    """Rows: roots, left children, right children. Columns: words, splits."""
    kinds = [np.bincount(grammar.symbols >= grammar.n_words, minlength=2)]
    kinds += [np.bincount(side >= grammar.n_words, grammar.counts, 2) for side in grammar.rules.T]
    return np.array(kinds, np.float64)


def _word_pairs(corpus: Corpus) -> Pairs:
    return count_pairs(corpus.kept.words, corpus.kept.passage_starts, len(corpus.vocabulary))


def _root_pairs(grammar: Grammar) -> Pairs:
    return count_pairs(grammar.symbols, grammar.passage_starts, grammar.n_symbols)
