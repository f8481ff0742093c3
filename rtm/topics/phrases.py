"""From a grammar's rules to the phrases that a reader would list under each topic.

Re-Pair's rules are fragments: "of the united states", "to help", "ending june". So a rule loses the
stop words at its edges, rules that are then equal are pooled, a phrase that rarely stands outside
one longer phrase gives way to it, and variants are nested under the best of their family.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rtm.arrays import Floats
from rtm.grammar import Grammar
from rtm.text.languages import stem

_LONGEST = 12
# A phrase is a fragment if this share of its uses lie inside one longer phrase.
_FRAGMENT = 0.7
_CANDIDATES_PER_PHRASE = 8
_NONE = -1


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    words: tuple[int, ...]
    """Ids, with the stop words inside it."""
    symbol: int
    """The commonest rule that spells it, perhaps with stop words at its edges."""
    count: float
    """How often it is expected to have been a node of this topic."""
    share: float
    """Of all its uses."""
    score: float
    variants: list["Phrase"]
    """Longer, shorter and overlapping phrases of the topic, best first."""


class Phrasebook:
    """The distinct phrases of a grammar, and how often each took each topic."""

    def __init__(self, grammar: Grammar, rule_counts: Floats) -> None:
        self.grammar = grammar
        self.words, phrase_of_rule, inside = _trimmed(grammar)
        rules = np.flatnonzero(phrase_of_rule != _NONE)
        self.counts = np.zeros((len(self.words), rule_counts.shape[1]))
        np.add.at(self.counts, phrase_of_rule[rules], rule_counts[rules])
        self.uses = np.bincount(phrase_of_rule[rules], grammar.counts[rules], len(self.words))
        # Rules come in order of falling count, so the first of each phrase is its commonest.
        self.rules = rules[np.unique(phrase_of_rule[rules], return_index=True)[1]]
        self.strength = self._collocation()
        for (part, _), uses in inside.items():
            if uses >= _FRAGMENT * self.uses[part]:
                self.strength[part] = 0

    def of_topic(self, topic: int, n: int, relevance: float) -> list[Phrase]:
        counts = self.counts[:, topic]
        shares = counts / np.maximum(self.uses, 1)
        scores = counts * shares ** (2 * (1 - relevance)) * self.strength * (counts >= 0.75)
        order = np.argsort(-scores, kind="stable")[: n * _CANDIDATES_PER_PHRASE]
        heads: list[tuple[Phrase, list[str]]] = []
        for index in order[scores[order] > 0].tolist():
            phrase = Phrase(
                self._text(index),
                self.words[index],
                self.grammar.n_words + int(self.rules[index]),
                float(counts[index]),
                min(float(shares[index]), 1.0),
                float(scores[index]),
                [],
            )
            stems = self._stems(index)
            family = next((head for head, other in heads if _alike(stems, other)), None)
            if family is not None:
                family.variants.append(phrase)
            elif len(heads) < n:
                heads.append((phrase, stems))
        return [head for head, _ in heads]

    def _collocation(self) -> Floats:
        """Dice's coefficient, softened: how much a phrase's words keep to one another."""
        corpus = self.grammar.corpus
        counts = np.where(corpus.is_stop, np.inf, corpus.word_counts).tolist()
        rarest = np.array([min(counts[word] for word in words) for words in self.words])
        return np.sqrt(np.minimum(self.uses / np.maximum(rarest, 1), 1))

    def _text(self, index: int) -> str:
        corpus = self.grammar.corpus
        return corpus.joiner.join([corpus.vocabulary[word] for word in self.words[index]])

    def _stems(self, index: int) -> list[str]:
        corpus = self.grammar.corpus
        words = [corpus.vocabulary[word] for word in self.words[index] if not corpus.is_stop[word]]
        language = corpus.preparation and corpus.preparation.language
        return stem(words, language) if language else words


def _trimmed(
    grammar: Grammar,
) -> tuple[list[tuple[int, ...]], np.ndarray, Counter[tuple[int, int]]]:
    """The phrases, the one that each rule completes, and how often one lies inside another.

    A rule completes a phrase if both children hold a content word. Any other rule only adds stop
    words to an edge, and counting it would count the same occurrence twice.
    """
    is_stop = grammar.corpus.is_stop.tolist()
    has_content = [not stop for stop in is_stop]
    spelled: list[tuple[int, ...] | None] = [(word,) for word in range(len(is_stop))]
    core = [_NONE] * len(is_stop)
    phrases: dict[tuple[int, ...], int] = {}
    completed = np.full(len(grammar.rules), _NONE)
    inside: Counter[tuple[int, int]] = Counter()
    uses = grammar.counts.tolist()
    for rule, (left, right) in enumerate(grammar.rules.tolist()):
        first, second = spelled[left], spelled[right]
        words = first + second if first and second else None
        spelled.append(words if words and len(words) <= _LONGEST else None)
        has_content.append(has_content[left] or has_content[right])
        if not (has_content[left] and has_content[right]):
            core.append(max(core[left], core[right]))
        elif words is None or len(words) > _LONGEST:
            core.append(_NONE)
        else:
            content = [at for at, word in enumerate(words) if not is_stop[word]]
            phrase = phrases.setdefault(words[content[0] : content[-1] + 1], len(phrases))
            core.append(phrase)
            completed[rule] = phrase
            for part in {core[left], core[right]} - {_NONE}:
                inside[part, phrase] += uses[rule]
    return list(phrases), completed, inside


def _alike(one: list[str], other: list[str]) -> bool:
    """Whether two phrases have the same stems, or share a run of over half of the shorter."""
    shared = len(set(pairwise(one)) & set(pairwise(other)))
    shorter = min(len(one), len(other))
    within = set(one) <= set(other) or set(other) <= set(one)
    return within or (shared > 0 and 2 * (shared + 1) > shorter)
