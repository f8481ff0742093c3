"""The sentences on intervals and on effects."""

from collections.abc import Iterator

from rtm._core.wording import listed, percent, plural
from rtm.errors import InputError
from rtm.explore.intervals import FEWEST_DOCUMENTS
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.effects import Effects, chosen, every_effect
from rtm_explorer.pipeline.named_model import NamedModel

REFERENCES = {
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society, Series B, 57(1), 289–300.",
    "Seabold and Perktold 2010": "Seabold, S. and Perktold, J. (2010). statsmodels: econometric "
    "and statistical modeling with Python. Proceedings of the 9th Python in Science Conference.",
}
_WIDENING = (
    "Each interval is widened where need be to allow for one more outlying document than was seen, "
    f"and a group of under {FEWEST_DOCUMENTS} documents has none."
)
_BEFORE_WIDENING = "0.1.", "0.2."
_OUTCOMES = {
    "topics": "each document's topic shares",
    "codes": "the share of each document's words that has each code",
}


def later_changes(named: NamedModel) -> list[str]:
    """An older model keeps its paragraph, but intervals are not stored and are worked out anew."""
    is_due = len(named.corpus) > 1 and _predates_widening(named)
    return [
        f"Intervals are worked out when they are shown, by the current method. {_WIDENING}"
    ] * is_due


def _predates_widening(named: NamedModel) -> bool:
    task = named.analysis.task(steps.TRAINING[named.model_name])
    return task.record.release.startswith(_BEFORE_WIDENING)


def effect_sentences(named: NamedModel) -> Iterator[str]:
    """They follow the sentence on prevalence."""
    if len(named.corpus) > 1 and not _predates_widening(named):
        yield _WIDENING
    every, choice = every_effect(named), chosen(named.analysis.project)
    answered = {
        subject: each for subject, each in every.items() if not isinstance(each, InputError)
    }
    if not (answered and choice):
        return
    from rtm.explore.adjusting.answer import FALSE_DISCOVERIES

    quoted = listed([f"“{search}”" for search in choice.searches])
    outcomes = _OUTCOMES | {"searches": f"the rate of {quoted} (weighted by documents' words)"}
    first = next(iter(answered.values()))
    yield f"We regressed {listed([outcomes[subject] for subject in answered])} {_model(first)}"
    if choice.weights:
        yield f"Documents were weighted by {choice.weights}."
    yield first.answer.rows.account
    errors = f"CR2, clustered by {choice.cluster}" if choice.cluster else "HC2"
    tests = listed([f"{each.answer.is_test.sum():,} on {on}" for on, each in answered.items()])
    yield (
        f"The 95% intervals of effects rest on robust standard errors ({errors}) and allow for one "
        "more outlying document. We flagged effects at a false discovery rate of "
        f"{percent(FALSE_DISCOVERIES, exact=True)} (Benjamini and Hochberg 1995), among the tests "
        f"made ({tests})."
    )
    if "topics" in answered:
        yield from _seeds(answered["topics"])


def _model(found: Effects) -> str:
    rows = found.answer.rows
    design, baseline = found.answer.design, found.answer.comparisons[0].baseline.label
    said = f"on {design.described(rows.compared)}"
    if rows.moderator:
        said += f", {design.described(rows.moderator)} and their interaction"
    if rows.controls:
        said += f", holding {listed([design.described(each) for each in rows.controls])} constant"
    at = "" if rows.compared.numbers is None else " (its 10th percentile, beside its 50th and 90th)"
    return (
        f"{said}, by least squares in statsmodels (Seabold and Perktold 2010). Effects are "
        f"differences from where {rows.compared.name} is {baseline}{at}."
    )


def _seeds(found: Effects) -> Iterator[str]:
    from rtm.explore.adjusting.findings import findings

    if (by_run := found.answer.by_run) is None:
        yield "The topics come from one run, so we do not know how far effects depend on the seed."
        return
    flagged = [finding for finding in findings(*found) if finding.is_flagged]
    yield (
        f"Each effect on a topic was estimated again from the words of each of the {len(by_run)} "
        f"pooled runs. Of {plural(len(flagged), 'flagged effect')}, "
        f"{sum(each.depends_on_seed for each in flagged):,} depended on the seed, by changing sign "
        "in some run or by being on a topic that under half of the runs found."
    )
