"""Fit every constant of `filters/fitted.json`, and measure the segmenter out of sample.

Choi's texts share their passages, so nothing is ever fitted on them. The model for unrelated
passages is fitted on splices of the other sets, and on the spliced sample, instead.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks import segment_sets
from benchmarks.harness import Options
from benchmarks.segment_fit import filter_constants, tables
from benchmarks.segment_fit.examples import Example, Outcome
from benchmarks.segment_fit.fitting import EXCERPT, SHUFFLED, SPLICED, fit
from benchmarks.segment_sets import Text
from filters.fitted import PATH
from filters.segmentation.chances import Weights
from rtm.errors import InputError

_SPLICES = 150
_FOLDS = 5
_MEETINGS, _ADDRESSES = "meetings", "spliced addresses"

_Outcomes = dict[str, list[Outcome]]


class _Case(NamedTuple):
    number: int
    """Within its set."""
    real: Example
    shuffled: Example


def report(options: Options) -> None:
    """Writes the file into `--output`, if that is given. `--output filters` refits the product."""
    if options.data is None:
        raise InputError("Fitting needs the labelled sets: give --data.")
    meetings = segment_sets.meetings(options.data)
    sets = dict(segment_sets.sets(options)) | meetings
    sets |= {"interviews": segment_sets.interviews(), _ADDRESSES: segment_sets.spliced_addresses()}
    rng = np.random.default_rng(0)
    splices = segment_sets.splices(_passages(sets), _SPLICES, rng)
    fitted = {
        "gaussian": filter_constants.gaussian(splices),
        "memory": filter_constants.memory(options),
    }
    pages = dict(segment_sets.pages(options))
    for name, meaning in (("words", False), ("meaning", True)):
        study = _Study(sets, meaning, fitted["gaussian"]["spread"])
        weights = study.fit(study.cases)
        fitted[name] = weights.as_json()
        tables.pages(f"By {name}: a page of so many passages", *study.unseen(pages, weights))
        for title, fold in (
            ("each fifth held out", lambda case: case.number % _FOLDS),
            ("each set held out", lambda case: case.real.kind),
        ):
            real, shuffled = study.held_out(fold)
            for outcomes in (real, shuffled):
                outcomes[_MEETINGS] = [each for kind in meetings for each in outcomes[kind]]
            tables.accuracy(f"By {name}, {title} (%)", real)
            tables.silence(f"By {name}, {title}: shuffled texts", shuffled)
            tables.reliability(
                f"By {name}, {title}", {k: real[k] for k in real if k not in meetings}
            )
    if options.output:
        (options.output / PATH.name).write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")


def _passages(sets: dict[str, list[Text]]) -> list[Text]:
    """The texts to splice from. The lectures are all of one course, and so not unrelated."""
    return [text for name in ("clinical", "wiki50", "wiki300") for text in sets.get(name, [])]


def _segmented(
    cases: Sequence[_Case], weights: Callable[[_Case], Weights]
) -> tuple[_Outcomes, _Outcomes]:
    real, shuffled = defaultdict(list), defaultdict(list)
    for case in cases:
        real[case.real.kind].append(case.real.segmented(weights(case)))
        shuffled[case.real.kind].append(case.shuffled.segmented(weights(case)))
    return real, shuffled


class _Study:
    def __init__(self, sets: dict[str, list[Text]], meaning: bool, spread: float) -> None:
        self.meaning, self.spread = meaning, spread
        self.cases = self._cases(sets)

    def fit(self, cases: Sequence[_Case]) -> Weights:
        cases = [case for case in cases if case.real.kind != "choi"]
        sets = defaultdict(list)
        for case in cases:
            sets[case.real.kind].append(case.real.text)
        rng, passages = np.random.default_rng(0), _passages(sets)
        splices = segment_sets.splices(passages, _SPLICES, rng) + sets.pop(_ADDRESSES, [])
        splices += segment_sets.short_joins(passages, _SPLICES, rng)
        examples = [case.real for case in cases if case.real.kind != _ADDRESSES]
        examples += [case.shuffled for case in cases]
        examples += [self._read(SPLICED, text) for text in splices]
        examples += [self._read(EXCERPT, text) for text in segment_sets.excerpts(passages, rng)]
        return fit(examples + [self._read(SHUFFLED, text.shuffled(rng)) for text in splices])

    def held_out(self, fold: Callable[[_Case], Hashable]) -> tuple[_Outcomes, _Outcomes]:
        """Each text and its shuffled copy, segmented with weights fitted on the other folds."""
        folds = dict.fromkeys(map(fold, self.cases))
        weights = {k: self.fit([case for case in self.cases if fold(case) != k]) for k in folds}
        return _segmented(self.cases, lambda case: weights[fold(case)])

    def unseen(self, sets: dict[str, list[Text]], weights: Weights) -> tuple[_Outcomes, _Outcomes]:
        """The same for other texts than the study's."""
        return _segmented(self._cases(sets), lambda case: weights)

    def _cases(self, sets: dict[str, list[Text]]) -> list[_Case]:
        rng = np.random.default_rng(0)
        return [
            _Case(number, self._read(kind, text), self._read(SHUFFLED, text.shuffled(rng)))
            for kind, texts in sets.items()
            for number, text in enumerate(texts)
        ]

    def _read(self, kind: str, text: Text) -> Example:
        return Example.of(kind, text, self.meaning, self.spread)
