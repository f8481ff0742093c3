"""A trace as browser/watch.js plays it: topics forming, or one iteration's two passes."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from rtm._core.arrays import Floats
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.explore.marking import Stretch
from rtm.explore.palette import ink_on, topic_colour
from rtm.grammar import Grammar
from rtm.topics.trace import trace_training
from rtm_explorer.features.train import small_text
from rtm_explorer.features.train.small_text import SmallText
from rtm_explorer.kit.view_file import SavedView
from rtm_explorer.pipeline.analysis import Analysis

VIEW = "train/watch"
TOPICS = 5

_LISTED_WORDS = 6
_METHOD = (
    "This is the paper's variational method from one random start. Its topics have letters, as "
    "they are not the project's own, which are pooled from many starts."
)


def forming(text: SmallText, model: str, n_topics: int, seed: int) -> SavedView:
    """`model` is "RTM" or "LDA"."""
    grammar, corpus = text.grammar, text.grammar.corpus
    trace = trace_training(grammar if model == "RTM" else corpus, n_topics, seed)
    by_word = trace.symbol_counts[:, : grammar.n_words] * ~corpus.is_stop[:, None]
    frames = [
        {
            "topics": words.argmax(axis=1).tolist(),
            "certainty": _percents(words).max(axis=1).tolist(),
            "mixes": _percents(passages).tolist(),
            "sizes": _percents(words.sum(axis=0)).tolist(),
            "lists": [_leading(corpus.vocabulary, counts) for counts in words.T],
        }
        for words, passages in zip(by_word, trace.passage_counts, strict=True)
    ]
    data = {"frames": frames, "bounds": trace.bounds.round(1).tolist(), "model": model}
    intro = (
        "Each iteration shares every word out among the topics, and then makes the topics anew "
        "from their words. Press Play, or step with the arrow keys."
    )
    title = f"{model} trains on {text.source}"
    return SavedView(VIEW, _common(text, n_topics) | data, title, intro, [_METHOD])


def one_pass(text: SmallText, n_topics: int, seed: int) -> SavedView:
    """Of the iteration at which topics have half formed, when there is most to see."""
    grammar = text.grammar
    symbols = np.flatnonzero(grammar.holding(np.flatnonzero(~grammar.corpus.is_stop)))
    if not len(rules := symbols[symbols >= grammar.n_words].tolist()):
        raise InputError(
            "No phrase repeats in this text, so its grammar has no rules to pass over."
        )
    trace = trace_training(grammar, n_topics, seed)
    at = int(np.searchsorted(trace.bounds, (trace.bounds[1] + trace.bounds[-1]) / 2))
    inside, outside = _percents(trace.inside[at]), _percents(trace.outside[at])
    counts, tokens = trace.symbol_counts[at], grammar.corpus.kept.tokens

    def said(symbol: int) -> dict[str, Any]:
        return {"text": grammar.labels[symbol], "inside": inside[symbol].tolist()}

    def rule(symbol: int) -> dict[str, Any]:
        firsts = grammar.occurrences(symbol)
        lasts = firsts + grammar.lengths[symbol] - 1
        return said(symbol) | {
            "parts": [said(part) for part in grammar.rules[symbol - grammar.n_words].tolist()],
            "outside": outside[symbol].tolist(),
            "counts": counts[symbol].round(1).tolist(),
            "spans": np.column_stack([tokens[firsts], tokens[lasts]]).tolist(),
        }

    data = {
        "rules": [rule(symbol) for symbol in rules],
        "iteration": at + 1,
        "mixes": _percents(trace.passage_counts[at]).tolist(),
    }
    intro = (
        "One iteration of RTM climbs the grammar from words to phrases, and comes back down. "
        "A rule's work is done once, however often it occurs. Press Play, or use the arrow keys."
    )
    notes = [_METHOD]
    if skipped := len(grammar.rules) - len(rules):
        notes.append(f"It passes over {plural(skipped, 'rule')} of stop words alone.")
    title = f"One pass of RTM over {text.source}"
    return SavedView(VIEW, _common(text, n_topics) | data, title, intro, notes)


def forming_in(analysis: Analysis, document: int) -> SavedView:
    return forming(small_text.of_document(analysis.corpus, document), "RTM", TOPICS, 0)


def one_pass_in(analysis: Analysis, document: int) -> SavedView:
    return one_pass(small_text.of_document(analysis.corpus, document), TOPICS, 0)


def _common(text: SmallText, n_topics: int) -> dict[str, Any]:
    colours = [topic_colour(topic) for topic in range(n_topics)]
    styles = [
        {"number": letter, "name": f"Topic {letter}", "colour": colour, "ink": ink_on(colour)}
        for letter, colour in zip(ascii_uppercase, colours, strict=False)
    ]
    return {"styles": styles, "passages": _passages(text.grammar), "source": text.source}


@remembered
def _passages(grammar: Grammar) -> list[dict[str, Any]]:
    """A word's id is -1 if it has no topic."""
    corpus = grammar.corpus
    ids = np.where(np.append(corpus.is_stop, True)[corpus.token_word], -1, corpus.token_word)
    edges = corpus.passage_starts.tolist()
    stretches = map(
        Stretch, [corpus] * len(edges), corpus.passage_document.tolist(), edges, edges[1:]
    )
    return [
        {"words": part.words, "gaps": part.gaps, "ids": ids[part.first : part.stop].tolist()}
        for part in stretches
    ]


def _leading(vocabulary: list[str], counts: Floats) -> list[str]:
    best = np.argsort(-counts, kind="stable")[:_LISTED_WORDS]
    return [vocabulary[word] for word in best[counts[best] > 0].tolist()]


def _percents(counts: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.rint(100 * counts / np.where(totals > 0, totals, 1)).astype(int)
