"""From the clues to the chance of a change of subject before each sentence.

The mean shift model takes every burst of a word for a change. That is right for unrelated passages
set end to end, and cuts a text on one subject far too often. There its odds are only one clue in a
logistic regression: one for prose, and one for the turns of a conversation. Two more regressions
judge the whole text: whether it is such a splice, and whether it has any order at all.
"""

from __future__ import annotations

from enum import IntFlag, auto
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from filters.fitted import FITTED
from filters.segmentation.clues import Clues, Measures
from filters.segmentation.cohesion import faded
from rtm._core.arrays import Bools, Floats, Ints

LAYOUT = {"paragraph": 2.5, "heading": 2.0, "under_heading": -6.0, "pause": 1.0, "guest": -2.5}
"""In log odds. Set by judgement, as no labelled set has paragraphs, times or focus groups."""

# What is left of a sentence's chance inside an ordinary turn: enough to rank it for finer cuts.
_INSIDE_TURN = 0.001
_NEVER = -30.0
_NEWTON_STEPS = 10
# A splice has many times more changes, so even a slight chance of one would add cuts.
_NEGLIGIBLE = 0.05
# A clue is given as a reason if it raises the log odds by this much above the text's average.
_NOTABLE = 0.4


class Reason(IntFlag):
    """What speaks for a change. Results store these bits, so new ones go at the end."""

    WORDS = auto()
    MEANING = auto()
    STYLE = auto()
    SUBJECT = auto()
    INTRODUCTION = auto()
    WORDING = auto()
    PARAGRAPH = auto()
    HEADING = auto()
    PAUSE = auto()
    SPEAKERS = auto()
    QUESTION = auto()
    LULL = auto()


_CLUES_BEHIND = {
    Reason.WORDS: ("urn", "faint_urn", "words_beside", "words_near", "words_far", "new_words"),
    Reason.MEANING: ("gaussian", "meaning_near", "meaning_far"),
    Reason.STYLE: ("function_urn",),
    Reason.SUBJECT: ("main_words", "opening_words", "opening_meaning"),
    Reason.INTRODUCTION: ("introduction",),
    Reason.WORDING: ("moves_on", "steering", "closing"),
    Reason.PARAGRAPH: ("paragraph",),
    Reason.HEADING: ("heading",),
    Reason.PAUSE: ("pause",),
    Reason.SPEAKERS: ("new_voices",),
    Reason.LULL: ("lull_before", "lull_after"),
}


class Regression(NamedTuple):
    intercept: float
    weights: dict[str, float]
    ranges: dict[str, list[float]]
    """A clue counts only within the range on which it was fitted."""

    def terms(self, measures: Measures) -> Measures:
        return {
            name: weight * measures[name].clip(self.ranges[name][0], self.ranges[name][1])
            for name, weight in self.weights.items()
        }

    def log_odds(self, measures: Measures) -> Floats:
        return self.intercept + np.sum(list(self.terms(measures).values()), axis=0)


class Splice(NamedTuple):
    """The mean shift model for unrelated passages: the power of each kind of evidence."""

    content: float
    function: float
    meaning: float
    cues: float
    cost: float
    """Of each further segment, in nats."""


class Weights(NamedTuple):
    prose: Regression
    conversation: Regression
    splicing: Regression
    order: Regression
    splice: Splice

    @classmethod
    def fitted(cls, has_meaning: bool) -> Weights:
        parts = FITTED["meaning" if has_meaning else "words"]
        return cls._make((Splice if k == "splice" else Regression)(**parts[k]) for k in cls._fields)

    def as_json(self) -> dict[str, Any]:
        return {name: part._asdict() for name, part in self._asdict().items()}


def chances(clues: Clues, weights: Weights) -> tuple[Floats, Ints]:
    """Per sentence, the chance of a change before it, and the `Reason`s for one."""
    probability, terms = on_one_subject(clues, weights.prose, weights.conversation)
    is_spliced = expit(weights.splicing.log_odds(clues.splicing)) * may_be_spliced(clues)
    is_spliced *= is_spliced > _NEGLIGIBLE
    if is_spliced.any():
        probability += is_spliced * (if_spliced(clues, probability, weights.splice) - probability)
    probability *= expit(weights.order.log_odds(clues.order))
    return probability, _reasons(clues, terms, prose_places(clues) | turn_places(clues))


def on_one_subject(
    clues: Clues, prose: Regression, conversation: Regression
) -> tuple[Floats, Measures]:
    """The chances by the regressions, and what each clue adds to their log odds."""
    is_turn = turn_places(clues)
    is_place = is_turn | prose_places(clues)
    terms, odds = prose.terms(clues.prose), prose.log_odds(clues.prose)
    as_prose = expit(odds)
    is_interview = _total(clues, clues.talk.is_interviewed) > 0
    if is_turn.any():
        spoken, is_meeting = conversation.terms(clues.conversation), is_turn & ~is_interview
        terms = {k: np.where(is_meeting, spoken.get(k, 0), terms.get(k, 0)) for k in terms | spoken}
        odds = np.where(is_turn, conversation.log_odds(clues.conversation), odds)
    expected = _total(clues, expit(odds) * is_place)
    if (is_interview & is_turn).any():
        # A meeting has a few items however long it is. An interview moves on as prose does: each
        # question gets the chances of the sentences around it, and its own wording.
        expected = np.maximum(expected, _total(clues, as_prose) * is_interview)
        nearby = faded(as_prose, np.arange(len(odds), dtype=float), clues.text.documents)
        said = sum(spoken[name] for name in _CLUES_BEHIND[Reason.WORDING]) * is_interview
        terms["steering"] += said
        odds = np.where(is_interview & is_turn, np.log(nearby.sum(axis=0) + 1e-9) + said, odds)
    layout = {name: weight * clues.layout[name] for name, weight in LAYOUT.items()}
    cues = np.sum(list(layout.values()), axis=0)
    if cues.any():
        odds = _shifted(clues, odds + cues, is_place, expected)
    return expit(odds) * np.where(is_place, 1, _INSIDE_TURN * _are_open(clues)), terms | layout


def may_be_spliced(clues: Clues) -> Bools:
    """People who talk among themselves share few words even on one subject."""
    return clues.talk.is_led | ~clues.talk.is_conversation


def prose_places(clues: Clues) -> Bools:
    return _are_open(clues) & (~clues.talk.is_conversation | clues.talk.is_in_speech)


def turn_places(clues: Clues) -> Bools:
    return _are_open(clues) & clues.talk.is_conversation & clues.talk.opens_turn


def if_spliced(clues: Clues, probability: Floats, splice: Splice) -> Floats:
    """The chances if the passages are unrelated. Those `on_one_subject` serve as cues."""
    is_place = turn_places(clues) | prose_places(clues)
    cues = splice.cues * logit(probability.clip(1e-9, 1 - 1e-9))
    # They say where changes are, not how many: each document's odds per sentence are fixed.
    cues -= np.log(clues.text.mean(np.exp(cues) * is_place, np.ones(len(cues))) + 1e-12)
    cues = np.where(is_place, cues - splice.cost, _NEVER)
    found = clues.bands.chances(splice[:3], cues, learns_lengths=True)
    return np.where(is_place, found, probability)


def _are_open(clues: Clues) -> Bools:
    is_open = ~clues.talk.answers
    is_open[clues.text.documents[:-1]] = False
    return is_open


def _total(clues: Clues, values: Floats | Bools) -> Floats:
    """For each sentence, the sum over its document."""
    return clues.text.per_sentence(np.add.reduceat(values + 0.0, clues.text.documents[:-1]))


def _shifted(clues: Clues, odds: Floats, is_place: Bools, expected: Floats) -> Floats:
    """The log odds, raised or lowered until each document has its `expected` changes.

    So layout says where changes are, and not how many.
    """
    for _ in range(_NEWTON_STEPS):
        chance = expit(odds) * is_place
        slope = _total(clues, chance * (1 - chance)) + 1e-12
        odds = odds + ((expected - _total(clues, chance)) / slope).clip(-1, 1)
    return odds


def _reasons(clues: Clues, terms: Measures, is_place: Bools) -> Ints:
    # In an interview every place is a question, so this one is not judged against the others.
    is_question = clues.talk.asks & clues.talk.is_led & clues.talk.opens_turn
    reasons = is_question * np.int32(Reason.QUESTION)
    for reason, names in _CLUES_BEHIND.items():
        if found := [terms[name] for name in names if name in terms]:
            total = np.sum(found, axis=0)
            reasons[total - clues.text.mean(total, is_place) >= _NOTABLE] |= np.int32(reason)
    return reasons
