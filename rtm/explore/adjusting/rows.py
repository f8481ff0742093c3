"""The documents that can answer a question, and why the others cannot."""

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.wording import listed, plural
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.adjusting.question import Question
from rtm.explore.adjusting.variables import Variable, lacking, variable


@dataclass(frozen=True, eq=False)
class Rows:
    """Everything here has an entry for each of `documents`."""

    documents: Ints
    compared: Variable
    controls: list[Variable]
    moderator: Variable | None
    weights: Floats
    cluster: Variable | None
    left_out: dict[str, int]
    """The other documents, each under the first thing that it lacks."""

    @property
    def account(self) -> str:
        used, missing = len(self.documents), sum(self.left_out.values())
        if not missing:
            return f"All {plural(used, 'document')} are used."
        return (
            f"{used:,} of {plural(used + missing, 'document')} are used. "
            f"Left out: {_causes(self.left_out)}."
        )

    def refusal(self, reason: str) -> InputError:
        """The documents that were left out may be the cause, so it counts them."""
        return InputError(f"{reason} {self.account}" if self.left_out else reason)


def rows_for(corpus: Corpus, question: Question, counted: Bools) -> Rows:
    """`counted` are the documents that have something to measure."""
    treatments = dict(question.treat_as)
    names = [question.compare, *filter(None, [question.moderator]), *question.controls]
    columns = {name: variable(corpus, name, treatments.get(name)) for name in names}
    _require_one_part_each(question)
    if unused := sorted(treatments.keys() - columns.keys()):
        raise InputError(f"“{unused[0]}” is neither compared, held constant nor the moderator.")
    cluster = variable(corpus, question.cluster, "categories") if question.cluster else None
    weights, lacks = _weights(corpus, question.weights)
    needed = [*columns.values(), *filter(None, [cluster])]
    lacks = {lacking(column): column.codes < 0 for column in needed} | lacks
    kept, left_out = np.ones(len(corpus), np.bool_), {}
    for cause, is_lacking in (lacks | {"no words to count": ~counted}).items():
        if count := np.count_nonzero(kept & is_lacking):
            kept, left_out[cause] = kept & ~is_lacking, int(count)
    if not kept.any():
        raise InputError(f"No document is left to compare: {_causes(left_out)}.")
    rows = np.flatnonzero(kept)
    among = {name: column.among(rows) for name, column in columns.items()}
    return Rows(
        rows,
        among[question.compare],
        [among[name] for name in question.controls if name != question.moderator],
        among[question.moderator] if question.moderator else None,
        weights[rows],
        cluster.among(rows) if cluster else None,
        left_out,
    )


def _require_one_part_each(question: Question) -> None:
    for part, names in (
        ("held constant", question.controls),
        ("the moderator", [question.moderator]),
    ):
        if question.compare in names:
            raise InputError(f"“{question.compare}” cannot be both compared and {part}.")


def _weights(
    corpus: Corpus, given: str | tuple[float, ...] | None
) -> tuple[Floats, dict[str, Bools]]:
    """Each document's weight, and the documents that have none, by cause."""
    if given is None:
        return np.ones(len(corpus)), {}
    if isinstance(given, str):
        if (column := variable(corpus, given)).is_date:
            raise InputError(f"Weights are numbers, and “{given}” holds dates.")
        try:
            column = variable(corpus, given, "line")
        except InputError:
            raise InputError(f"Weights are numbers, and “{given}” holds words.") from None
        weights, cause = np.where(column.codes < 0, np.nan, column.values), lacking(column)
    elif len(given) == len(corpus):
        weights, cause = np.array(given), "no weight"
    else:
        count = plural(len(corpus), "document")
        raise InputError(f"There are {plural(len(given), 'weight')} for {count}.")
    if len(negative := np.flatnonzero(weights < 0)):
        name, value = corpus.documents[negative[0]].id, weights[negative[0]]
        raise InputError(f"A weight cannot be negative, and that of “{name}” is {value:g}.")
    return weights, {cause: ~np.isfinite(weights), "a weight of 0": weights == 0}


def _causes(left_out: dict[str, int]) -> str:
    return listed([f"{count:,} with {cause}" for cause, count in left_out.items()])
