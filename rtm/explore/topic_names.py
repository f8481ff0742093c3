"""A topic's automatic name: its best words, each inside its usual phrase where it has one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rtm._core.arrays import Ints, ranges, starts_of
from rtm._core.memo import remembered
from rtm.text.phrasing import Keyword, WordUses, best_keywords, phrases_around

if TYPE_CHECKING:
    from rtm.topics import TopicModel

_CANDIDATES = 10
_IN_A_NAME = 3
_PHRASE_SHARE = 0.25
_MOST_USES = 500


@remembered
def automatic_names(model: TopicModel) -> list[str]:
    corpus = model.corpus_
    ranked = [_distinct(corpus.vocabulary, ids) for ids in model.top_word_ids(_CANDIDATES)]
    topics = np.repeat(np.arange(len(ranked)), list(map(len, ranked)))
    words = np.array([word for ids in ranked for word in ids], np.int64)
    is_content = np.append(~corpus.is_stop, False)
    uses = _uses(model, topics, words)
    phrases = phrases_around(corpus, corpus.token_word, is_content, uses, _PHRASE_SHARE)
    keywords: list[list[Keyword]] = [[] for _ in ranked]
    for group, (topic, word) in enumerate(zip(topics.tolist(), words.tolist(), strict=True)):
        alone = Keyword(corpus.vocabulary[word], frozenset({word}))
        keywords[topic].append(phrases.get(group, alone))
    guided = [name for name, _ in model.settings.keywords]
    found = [", ".join(best_keywords(each, _IN_A_NAME)) or "unused" for each in keywords]
    return guided + found[len(guided) :]


def _uses(model: TopicModel, topics: Ints, words: Ints) -> WordUses:
    """An even sample of each word's uses, weighted by how likely each is to be of its topic."""
    corpus, content = model.corpus_, model.corpus_.content
    wanted, ranks = np.unique(words, return_inverse=True)
    # NumPy sorts integers of up to 16 bits in linear time.
    numbers = np.zeros(len(corpus.vocabulary), np.min_scalar_type(len(wanted)))
    numbers[wanted] = np.arange(1, len(wanted) + 1)
    used = numbers[content.words]
    places = np.flatnonzero(used > 0)
    places = places[np.argsort(used[places], kind="stable")]
    edges = starts_of(np.bincount(used[places], minlength=len(wanted) + 1)[1:])
    starts, stops = edges[ranks], edges[ranks + 1]
    sizes = np.minimum(stops - starts, _MOST_USES)
    groups = np.repeat(np.arange(len(words)), sizes)
    steps = ranges(np.zeros_like(sizes), sizes) * (stops - starts)[groups] // sizes[groups]
    tokens = content.tokens[places[starts[groups] + steps]]
    passages = np.searchsorted(corpus.passage_starts, tokens, "right") - 1
    # θ times φ is near enough to `topics_at`, which would parse every tree.
    weights = np.empty(len(tokens))
    for group, (first, size) in enumerate(zip(np.cumsum(sizes) - sizes, sizes, strict=True)):
        part = slice(first, first + size)
        joint = model.passage_topic_[passages[part]] * model.topic_word_[:, words[group]]
        weights[part] = joint[:, topics[group]] / joint.sum(axis=1)
    return WordUses(groups, tokens, weights)


def _distinct(vocabulary: list[str], words: Ints) -> list[int]:
    """Leaves out a word that only adds or drops an ending: "programs, program" says little."""
    kept: list[int] = []
    for word in words.tolist():
        pairs = (sorted((vocabulary[word], vocabulary[other]), key=len) for other in kept)
        if not any(len(a) >= max(3, len(b) - 2) and b.startswith(a) for a, b in pairs):
            kept.append(word)
    return kept
