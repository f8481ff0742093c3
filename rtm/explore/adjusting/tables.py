"""Effects, and the adjusted shares behind them, as DataFrames."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rtm.explore.adjusting.answer import Answer, answer
from rtm.explore.adjusting.findings import Finding, findings
from rtm.explore.adjusting.measures import Searches, Series, Source, measured
from rtm.explore.adjusting.question import Question, Treatment
from rtm.explore.adjusting.variables import Level
from rtm.explore.styles import Names, Topics


class EffectsWarning(UserWarning):
    """Documents were left out, an interval was withheld, or columns are nearly collinear."""


def effects(
    source: Source,
    compare: str,
    controls: str | Sequence[str] | None = (),
    weights: str | Sequence[float] | None = None,
    *,
    moderator: str | None = None,
    cluster: str | None = None,
    baseline: object = None,
    treat_as: Mapping[str, Treatment] | None = None,
    searches: Searches = None,
    names: Names = None,
    topics: Topics = None,
) -> pd.DataFrame:
    """A row for each topic and each level of `compare` but the first: how far its share differs
    from the first's, with the `controls` held constant, and a 95% interval.

    `source` is a fitted model, a model or corpus with `searches`, or `Shares`. Numbers and dates
    get a smooth curve unless `treat_as` says "line" or "categories". `attrs["notes"]` counts the
    documents that were left out, and says why any interval is missing.
    """
    question = Question.of(compare, controls, moderator, weights, cluster, baseline, treat_as)
    found, series = asked(source, question, searches, names, topics)
    _warn(found)
    return effect_table(found, series)


def adjusted_shares(
    source: Source,
    compare: str,
    controls: str | Sequence[str] | None = (),
    weights: str | Sequence[float] | None = None,
    *,
    searches: Searches = None,
    names: Names = None,
    topics: Topics = None,
    **more: Any,
) -> pd.DataFrame:
    """Each topic's share at each level of `compare`, or along its curve, with the `controls` as
    they are on average. Takes what `effects` takes.
    """
    question = Question.of(compare, controls, weights=weights, **more)
    found, series = asked(source, question, searches, names, topics)
    _warn(found)
    return adjusted_table(found, series)


def asked(
    source: Source,
    question: Question,
    searches: Searches = None,
    names: Names = None,
    topics: Topics = None,
) -> tuple[Answer, list[Series]]:
    measures, series = measured(source, searches, names, topics)
    return answer(measures, question), series


def effect_table(found: Answer, series: list[Series]) -> pd.DataFrame:
    return _table(found, [_row(finding) for finding in findings(found, series)])


def adjusted_table(found: Answer, series: list[Series]) -> pd.DataFrame:
    (cells, numbers, reasons), scale = found.expected, found.measures.scale
    rows = [
        {
            found.measures.noun: one.id,
            "level": level.label,
            _amount(found): scale * numbers.estimate[at, one.column],
            "low": scale * numbers.low[at, one.column],
            "high": scale * numbers.high[at, one.column],
            "name": one.name,
            "compared": found.rows.compared.name,
            **_moderated(found, within=within),
            "note": reasons[at],
        }
        for one in series
        for at, (level, within) in enumerate(cells)
    ]
    return _table(found, rows)


def _row(finding: Finding) -> dict[str, Any]:
    found, (level, baseline, within, other) = finding.answer, finding.comparison
    row = {
        found.measures.noun: finding.series.id,
        "level": level.label,
        "estimate": finding.estimate,
        "low": finding.low,
        "high": finding.high,
        "name": finding.series.name,
        "compared": found.rows.compared.name,
        "baseline": baseline.label,
        **_moderated(found, within=within, within_baseline=other),
        "standard_error": finding.error,
        "p": finding.p,
        "adjusted_p": finding.adjusted_p,
        "flagged": finding.is_flagged,
    }
    if found.measures.model is not None:
        row["run_low"], row["run_high"] = finding.run_range
        row["depends_on_seed"] = finding.depends_on_seed
    return row | {
        _amount(found): finding.share,
        f"baseline_{_amount(found)}": finding.baseline_share,
        "documents": len(found.rows.documents),
        "left_out": sum(found.rows.left_out.values()),
        "sentence": finding.sentence,
    }


def _moderated(found: Answer, **levels: Level | None) -> dict[str, str]:
    if found.rows.moderator is None:
        return {}
    labels = {column: level.label if level else "" for column, level in levels.items()}
    return {"moderator": found.rows.moderator.name, **labels}


def _amount(found: Answer) -> str:
    return "share" if found.measures.words is None else "rate"


def _table(found: Answer, rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    table.attrs["notes"] = list(found.notes)
    return table


def _warn(found: Answer) -> None:
    if notes := found.notes[0 if found.rows.left_out else 1 :]:
        warnings.warn(" ".join(notes), EffectsWarning, stacklevel=3)
