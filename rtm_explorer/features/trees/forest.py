"""A passage's parse trees, with every node's topic and the numbers behind it."""

from typing import Any, NamedTuple

import numpy as np

import rtm
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED
from rtm.grammar.forest import Forest
from rtm.trees import Evidence, Parameters, best_topics, evidence
from rtm_explorer.kit.excerpt import excerpt

_MOST_TOKENS = 400
_LIKELIEST = 4
_MOST_CELLS = 10**7


class ShownText(NamedTuple):
    """Some tokens of one passage, with RTM's mix for the passage and LDA's topics for each."""

    grammar: rtm.Grammar
    first: int
    stop: int
    mix: Floats
    lda_topics: Floats | None


@remembered
def view_starts(corpus: rtm.Corpus, document: int) -> Ints:
    """The tokens at which a document's views start, and its end: passages, cut if very long."""
    first, stop = corpus.document_passages[document : document + 2]
    starts = corpus.passage_starts[first : stop + 1]
    cuts = [
        np.linspace(starts[at], starts[at + 1], length // _MOST_TOKENS + 2).astype(np.int64)
        for at, length in enumerate(np.diff(starts).tolist())
        if length > _MOST_TOKENS
    ]
    return np.unique(np.concatenate([starts, *cuts]))


@remembered
def passage_forest(model: rtm.RTM, lda: rtm.LDA | None, first: int, stop: int) -> dict[str, Any]:
    """For tokens of the corpus that the models were fitted to."""
    passage = np.searchsorted(model.corpus_.passage_starts, first, "right") - 1
    by_lda = lda.token_topics(first, stop) if lda else None
    mix = model.passage_topic_[passage]
    return _drawn(ShownText(model.grammar_, first, stop, mix, by_lda), model)


@remembered
def new_text_forest(model: rtm.RTM, lda: rtm.LDA | None, text: str) -> dict[str, Any]:
    """For a short text that the models have not seen. Its mix is inferred from its own words."""
    grammar = model.grammar_.apply([text])
    corpus = grammar.corpus
    if corpus.n_tokens > _MOST_TOKENS:
        raise rtm.InputError(f"That is {corpus.n_tokens:,} words. Try at most {_MOST_TOKENS}.")
    by_lda = _new_token_topics(lda, corpus) if lda else None
    return _drawn(ShownText(grammar, 0, corpus.n_tokens, model.transform(corpus)[0], by_lda), model)


def _new_token_topics(lda: rtm.LDA, corpus: rtm.Corpus) -> Floats:
    """`topics_at` for a text that the model was not fitted to: θ times φ, rescaled."""
    words = corpus.token_word
    joint = lda.topic_word_[:, words].T * lda.transform(corpus)[0] * (words != REMOVED)[:, None]
    return joint / joint.sum(axis=1, keepdims=True).clip(np.finfo(joint.dtype).tiny)


def _drawn(shown: ShownText, model: rtm.RTM) -> dict[str, Any]:
    return {
        **excerpt(shown.grammar.corpus, shown.first, shown.stop),
        "nodes": _nodes(shown, model),
        "mix": _rounded(shown.mix),
        "lda": None if shown.lda_topics is None else list(map(_likeliest, shown.lda_topics)),
    }


def _nodes(shown: ShownText, model: rtm.RTM) -> list[dict[str, Any]]:
    """The nodes that lie wholly in view, in preorder. Their trees are always worked out whole."""
    grammar, kept = shown.grammar, shown.grammar.corpus.kept.tokens
    begin, end = np.searchsorted(kept, np.array([shown.first, shown.stop], np.int32))
    if begin == end:
        return []
    holders = np.searchsorted(grammar.positions, np.array([begin, end - 1], np.int32), "right") - 1
    roots = grammar.symbols[holders[0] : holders[1] + 1]
    if int(grammar.lengths[roots].sum()) * model.n_topics_ > _MOST_CELLS:
        raise rtm.InputError(
            f"A tree here spans {grammar.lengths[roots].max():,} words, too many to show. "
            "Set a passage length on the Text page."
        )
    forest = Forest(grammar, roots)
    parameters = Parameters(model.emissions_, model.left_, model.right_)
    factors = evidence(forest, shown.mix, parameters)
    probabilities, best = factors.probabilities(), best_topics(forest, shown.mix, parameters)
    sources, is_right = forest.sources()
    firsts = forest.first_words() + grammar.positions[holders[0]]
    lengths = grammar.lengths[forest.symbols]
    has_topic = np.repeat(model.modelled_symbols_[roots], 2 * grammar.lengths[roots] - 1)

    used = ~model.unused_

    def explained(node: int) -> dict[str, Any]:
        symbol, source = forest.symbols[node], sources[node]
        topics = _topics_to_list(probabilities[node], factors, node, used)
        is_word = symbol < grammar.n_words
        beneath = model.emissions_[:, symbol] if is_word else _fit(factors.beneath[node], used)
        columns = (
            factors.above[node],
            _fit(factors.beside[node], used),
            beneath,
            probabilities[node],
        )
        result = {
            "topics": topics.tolist(),
            "numbers": [_rounded(column[topics]) for column in columns],
            "best": int(best[node]),
            "isSilent": not model.modelled_symbols_[symbol],
        }
        if source >= 0:
            given = probabilities[source].argmax()
            table = model.right_ if is_right[node] else model.left_
            result["source"] = {
                "label": grammar.labels[forest.symbols[source]],
                "topic": int(given),
                "transition": _rounded(table[given, topics[:1]])[0],
            }
        return result

    return [
        {
            "first": int(kept[firsts[node]]) - shown.first,
            "length": int(lengths[node]),
            "rule": max(int(forest.symbols[node]) - grammar.n_words + 1, 0),
            "role": "root" if sources[node] < 0 else "right" if is_right[node] else "left",
            **(explained(node) if has_topic[node] else {}),
        }
        for node in np.flatnonzero((firsts >= begin) & (firsts + lengths <= end)).tolist()
    ]


def _topics_to_list(probabilities: Floats, factors: Evidence, node: int, used: Bools) -> Ints:
    """The likeliest, and the favourite of each factor, so that a disagreement shows."""
    order = np.argsort(-probabilities, kind="stable")
    order = order[used[order]]
    favourites = [
        order[factor[node, order].argmax()] for factor in (factors.above, factors.beneath)
    ]
    return order[np.isin(order, [*order[:_LIKELIEST], *favourites])]


def _fit(likelihoods: Floats, used: Bools) -> Floats:
    return likelihoods / likelihoods[used].max()


def _likeliest(topics: Floats) -> tuple[int, float] | None:
    """A token's likeliest topic and its probability, if it is modelled."""
    return (int(topics.argmax()), round(float(topics.max()), 4)) if topics.any() else None


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in values.tolist()]
