"""From a grammar's rules to the phrases that a reader would list under each topic.

Re-Pair's rules are scraps: "of the united states", "to help", "ending june". So a rule loses the
stop words at its edges, and rules that are then equal are pooled. A phrase that nearly always has
the same word beside it is a fragment, and is left out. Variants nest under the best of their kind.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints, ranges, starts_of
from rtm.grammar import Grammar
from rtm.text.languages import stem

_LONGEST = 12
# A phrase is a fragment if this share of its uses have the same word before them, or after.
_FRAGMENT = 0.75
_FEWEST_USES = 0.75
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
    """`count`, as a share of all the phrase's uses."""
    score: float
    variants: list["Phrase"]
    """Longer, shorter and overlapping phrases of the topic, best first."""


class Phrasebook:
    """The distinct phrases of a grammar, and how well each stands for each topic."""

    def __init__(self, grammar: Grammar, rule_counts: Floats, word_counts: Floats) -> None:
        """Expected counts: (rules, topics) and (topics, words)."""
        self.grammar, self.corpus = grammar, grammar.corpus
        self.word_counts = word_counts
        self.words, phrase_of_rule, leads = _trimmed(grammar)
        rules = np.flatnonzero(phrase_of_rule != _NONE)
        self.counts = np.zeros((len(self.words), rule_counts.shape[1]))
        np.add.at(self.counts, phrase_of_rule[rules], rule_counts[rules])
        # Rules come in order of falling count, so the first of each phrase is its commonest.
        self.rules = rules[np.unique(phrase_of_rule[rules], return_index=True)[1]]

        gaps = np.flatnonzero(
            np.append(phrase_of_rule != _NONE, False).take(grammar.joins, mode="clip")
        )
        used = grammar.joins[gaps]
        phrases, firsts = phrase_of_rule[used], gaps - leads[used]
        lengths = np.array([len(words) for words in self.words], np.int64)
        self.uses = np.bincount(phrases, minlength=len(self.words))
        self.example = firsts[np.unique(phrases, return_index=True)[1]]
        self.is_fragment = self._has_one_neighbour(phrases, firsts, -1)
        self.is_fragment |= self._has_one_neighbour(phrases, firsts + lengths[phrases] - 1, 1)

        spelled = self.corpus.kept.words[ranges(self.example, self.example + lengths)]
        is_content = ~self.corpus.is_stop[spelled]
        self.content = spelled[is_content]
        self.content_starts = starts_of(is_content.astype(np.int64))[starts_of(lengths)]

    def of_topic(self, topic: int, n: int, relevance: float) -> list[Phrase]:
        counts = self.counts[:, topic]
        shares = np.minimum(counts / self.uses, 1)
        scores = counts * shares ** (2 * (1 - relevance)) * self._cohesion()
        scores *= (counts >= _FEWEST_USES) & self._words_belong(topic)
        if scores[~self.is_fragment].any():
            scores[self.is_fragment] = 0
        order = np.argsort(-scores, kind="stable")[: n * _CANDIDATES_PER_PHRASE]
        heads: list[tuple[Phrase, list[str]]] = []
        for index in order[scores[order] > 0].tolist():
            phrase = Phrase(
                self._text(index),
                self.words[index],
                self.grammar.n_words + int(self.rules[index]),
                float(counts[index]),
                float(shares[index]),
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

    def _has_one_neighbour(self, phrases: Ints, edges: Ints, direction: int) -> Bools:
        """Per phrase, whether one word nearly always stands just beyond this edge of its uses."""
        words, n_words = self.corpus.kept.words, self.grammar.n_words
        beyond = np.clip(edges + direction, 0, len(words) - 1)
        is_open = (beyond != edges) & ~self.corpus.barriers[np.maximum(edges, beyond)]
        is_open &= ~self.corpus.is_stop[words[beyond]]
        keys, counts = np.unique((phrases * n_words + words[beyond])[is_open], return_counts=True)
        found = np.zeros(len(self.words), np.bool_)
        found[(keys // n_words)[counts >= _FRAGMENT * self.uses[keys // n_words]]] = True
        return found

    def _cohesion(self) -> Floats:
        """The root of the share of its rarest word's uses that a phrase accounts for."""
        uses = self.corpus.word_counts[self.content]
        return np.sqrt(self.uses / np.minimum.reduceat(uses, self.content_starts[:-1]))

    def _words_belong(self, topic: int) -> Bools:
        """Whether the topic holds at least its usual part of a phrase's words.

        Where a tree changes topic, a node can take the topic of the words before it.
        """
        counts, uses = self.word_counts[topic], self.corpus.word_counts
        usual = counts.sum(dtype=np.float64) / uses.sum()
        excess = counts[self.content] / uses[self.content] - usual
        return np.add.reduceat(excess, self.content_starts[:-1]) >= 0

    def _text(self, index: int) -> str:
        """As one of its uses has it, which keeps the endings of words that were stemmed."""
        corpus, first = self.corpus, self.example[index]
        tokens = corpus.kept.tokens[first : first + len(self.words[index])]
        text = corpus.forms[corpus.token_form[tokens[0]]]
        for before, token in pairwise(tokens):
            form = corpus.forms[corpus.token_form[token]]
            # Latin words keep their spaces inside a language that is written without any.
            is_apart = corpus.token_end[before] < corpus.token_start[token]
            text += (" " if is_apart and (text[-1:] + form).isascii() else corpus.joiner) + form
        return text

    def _stems(self, index: int) -> list[str]:
        corpus = self.corpus
        words = [corpus.vocabulary[word] for word in self.words[index] if not corpus.is_stop[word]]
        language = corpus.preparation and corpus.preparation.language
        return stem(words, language) if language else words


def _trimmed(grammar: Grammar) -> tuple[list[tuple[int, ...]], Ints, Ints]:
    """The phrases; per rule, the one that it completes; and how many of its words lie to the left.

    A rule completes a phrase if both children hold a content word. Any other rule only adds stop
    words to an edge, and counting it would count the same use twice.
    """
    is_stop = grammar.corpus.is_stop.tolist()
    has_content = grammar.holding(np.flatnonzero(~grammar.corpus.is_stop)).tolist()
    spelled: list[tuple[int, ...]] = [(word,) for word in range(len(is_stop))]
    phrases: dict[tuple[int, ...], int] = {}
    completed, leads = np.full((2, len(grammar.rules)), _NONE)
    is_listed = ((grammar.lengths[len(is_stop) :] <= _LONGEST) & (grammar.counts > 0)).tolist()
    for rule, (left, right) in enumerate(grammar.rules.tolist()):
        words = spelled[left] + spelled[right] if is_listed[rule] else ()
        spelled.append(words)
        if words and has_content[left] and has_content[right]:
            content = [at for at, word in enumerate(words) if not is_stop[word]]
            completed[rule] = phrases.setdefault(words[content[0] : content[-1] + 1], len(phrases))
            leads[rule] = len(spelled[left]) - content[0]
    return list(phrases), completed, leads


def _alike(one: list[str], other: list[str]) -> bool:
    """Whether one phrase has every stem of the other, or a run of over half of them."""
    shared = len(set(pairwise(one)) & set(pairwise(other)))
    within = set(one) <= set(other) or set(other) <= set(one)
    return within or (shared > 0 and 2 * (shared + 1) > min(len(one), len(other)))
