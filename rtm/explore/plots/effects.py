"""Effects as dots with intervals, and one series' adjusted share as a curve.

A dot's `customdata` is `["effect", series, comparison]`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from rtm._core.arrays import Floats
from rtm._core.wording import first_of, listed, plural
from rtm.errors import InputError
from rtm.explore.adjusting.answer import FALSE_DISCOVERIES, Answer
from rtm.explore.adjusting.findings import Finding, findings, title, worded
from rtm.explore.adjusting.measures import Searches, Series, Source
from rtm.explore.adjusting.question import Question
from rtm.explore.adjusting.tables import asked
from rtm.explore.estimates import PER_WORDS
from rtm.explore.labels import literal
from rtm.explore.palette import NEUTRAL, topic_colour
from rtm.explore.plots import parts
from rtm.explore.plots.parts import MARK, UNPOINTED, Trace, with_gaps
from rtm.explore.plots.placing import fitted, text_width
from rtm.explore.series import known_runs
from rtm.explore.styles import Names, Topics

MOST_COMPARISONS = 6
"""In one figure."""
_MOST_CURVES = 8
_LABEL_WIDTH, _SAVED_LABEL_WIDTH = 170, 320
_LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}


def plot_effects(
    source: Source,
    compare: str,
    controls: str | Sequence[str] | None = (),
    weights: str | Sequence[float] | None = None,
    *,
    searches: Searches = None,
    names: Names = None,
    topics: Topics = None,
    **more: Any,
) -> Figure:
    """`effects`, the largest first. Takes what that takes."""
    question = Question.of(compare, controls, weights=weights, **more)
    return effects_figure(*asked(source, question, searches, names, topics))


def plot_adjusted_shares(
    source: Source,
    compare: str,
    controls: str | Sequence[str] | None = (),
    weights: str | Sequence[float] | None = None,
    *,
    searches: Searches = None,
    names: Names = None,
    topic: int | None = None,
    **more: Any,
) -> Figure:
    """`adjusted_shares` of one topic: by default, the one that differs most. Of searches or other
    `Shares`, `topic` counts those.
    """
    question = Question.of(compare, controls, weights=weights, **more)
    found, series = asked(source, question, searches, names, topic)
    if not (chosen := [one for one in series if topic in (None, one.column)]):
        raise InputError(
            f"There is no {found.measures.noun} {topic!r}: they count from 0 to {len(series) - 1}."
        )
    moves = np.nan_to_num(np.abs(found.found.estimate)).max(axis=0)
    return adjusted_figure(found, max(chosen, key=lambda one: moves[one.column]))


def _ranked(found: Answer, series: list[Series], comparison: int = 0) -> list[Series]:
    return sorted(
        series, key=lambda one: -np.nan_to_num(found.found.estimate[comparison, one.column])
    )


def effects_figure(
    found: Answer,
    series: list[Series],
    comparisons: Sequence[int] | None = None,
    chosen: int | None = None,
) -> Figure:
    """`chosen` is the column of a series to mark."""
    wanted = list(range(len(found.comparisons)) if comparisons is None else comparisons)
    drawn, series = wanted[:MOST_COMPARISONS], _ranked(found, series, wanted[0])
    every = findings(found, series)
    traces: list[Trace] = []
    for place, index in enumerate(drawn):
        rows = np.arange(len(series)) + 0.8 * ((place + 0.5) / len(drawn) - 0.5)
        own = every[index :: len(found.comparisons)]
        traces += _dots(own, rows.tolist(), place if len(drawn) > 1 else None)
    is_share, name = found.measures.words is None, found.rows.compared.name
    single = f"{name}: {title(found, found.comparisons[drawn[0]])}" if len(drawn) == 1 else name
    room = 20 * len(drawn) * (len(drawn) > 1)

    def figure(traces: list[Trace], label_width: int, marked: int | None) -> Figure:
        labels = [fitted(one.label, 12, label_width) for one in series]
        cut = [one.label for one, label in zip(series, labels, strict=True) if label != one.label]
        unit = "Percentage points" if is_share else f"Uses per {PER_WORDS:,} words"
        return parts.figure(
            traces,
            [*legend(found), first_of(len(drawn), len(wanted), "comparison")],
            f"Differences by {single}",
            remarks=[allowed_for(found), *found.notes, f"In full: {'; '.join(cut)}." * bool(cut)],
            height=80 + room + (10 + 14 * len(drawn)) * max(len(series), 3),
            margin={
                "l": 12 + round(max(text_width(label, 12) for label in labels)),
                "r": 16,
                "t": 30 + room,
                "b": 24 + parts.AXIS_TITLE_ROOM,
            },
            xaxis={"zeroline": True, "zerolinecolor": MARK, "rangemode": "tozero"}
            | parts.titled(unit),
            yaxis=parts.labelled(range(len(series)), (literal(label, 100) for label in labels))
            | {"range": [len(series) - 0.5, -0.5], "showgrid": False, "zeroline": False},
            shapes=[_shaded(row) for row, one in enumerate(series) if one.column == marked],
            showlegend=len(drawn) > 1,
            legend=_LEGEND_ABOVE,
            hoverdistance=60,
        )

    on_paper = figure([], _SAVED_LABEL_WIDTH, None)
    return parts.saved_as(figure(traces, _LABEL_WIDTH, chosen), on_paper)


def adjusted_figure(found: Answer, series: Series) -> Figure:
    """A line for each of the moderator's levels: a curve with a band, or dots with whiskers."""
    cells, numbers, _ = found.expected
    compared, moderator = found.rows.compared, found.rows.moderator
    n_lines = len(moderator.levels()) if moderator else 1
    values = found.measures.scale * np.array([numbers.estimate, numbers.low, numbers.high])
    lines = values[:, :, series.column].reshape(3, n_lines, -1).swapaxes(0, 1)[:_MOST_CURVES]
    levels, is_curve = [level for level, _ in cells[: lines.shape[2]]], compared.numbers is not None
    x = np.array([level.value for level in levels], float)
    traces = []
    for line, (mean, low, high) in enumerate(lines):
        within = cells[line * len(levels)][1]
        name = moderator.is_at(within) if moderator and within else series.label
        colour = topic_colour(line) if moderator else series.colour
        texts = [
            parts.hover(compared.is_at(level), name, _with_interval(found, *point))
            for level, *point in zip(levels, mean, low, high, strict=True)
        ]
        trace = {
            "type": "scatter",
            "name": literal(name, 60),
            "y": with_gaps(mean),
            **parts.pointed(texts),
        }
        if is_curve:
            style = {"color": colour, "dash": parts.dash(line)}
            traces += [
                *_bands(x, low, high, colour),
                trace | {"mode": "lines", "x": x.tolist(), "line": style},
            ]
        else:
            marks = {
                "mode": "markers",
                "x": (x + 0.6 * ((line + 0.5) / len(lines) - 0.5)).tolist(),
                "marker": {"color": colour, "symbol": parts.symbol(line), "size": 9},
                "error_y": _whiskers(mean, low, high, colour),
            }
            traces.append(trace | marks)
    across: dict[str, Any] = {"showgrid": False, "zeroline": False, **parts.titled(compared.name)}
    if not is_curve:
        names = (literal(fitted(level.label, 12, 90), 40) for level in levels)
        across |= parts.labelled(x.tolist(), names) | {
            "range": [-0.5, len(x) - 0.5],
            "automargin": True,
        }
    elif compared.is_date and np.ptp(x) < 4:
        shown = levels[:: max(len(levels) // 3, 1)]
        across |= parts.labelled(
            (at.value for at in shown), (literal(at.label, 20) for at in shown)
        )
    is_share, room = found.measures.words is None, 20 * -(-len(lines) // 2) * bool(moderator)
    notes = [
        f"{'Bands' if is_curve else 'Lines'}: 95% intervals.",
        "There is none where too few documents bear on it." * bool(np.isnan(lines[:, 1]).any()),
        first_of(len(lines), n_lines, "group"),
    ]
    return parts.figure(
        traces,
        notes,
        f"{series.label}, by {compared.name}",
        remarks=[allowed_for(found), *found.notes],
        height=270 + room,
        margin={"l": 62, "r": 24, "t": 30 + room, "b": 24 + parts.AXIS_TITLE_ROOM},
        xaxis=across,
        yaxis={
            "rangemode": "tozero",
            "tickformat": ".3~%" if is_share else ",.4~f",
            **parts.titled("Adjusted share" if is_share else f"Uses per {PER_WORDS:,} words"),
        },
        showlegend=bool(moderator),
        legend=_LEGEND_ABOVE,
    )


def _dots(own: list[Finding], rows: list[float], place: int | None) -> list[Trace]:
    """One comparison. Among several, it has a `place`, and a colour and a shape to go with it."""
    found = own[0].answer
    factor = 100 if found.measures.words is None else 1
    x, low, high, *runs = (
        factor * np.array([(f.estimate, f.low, f.high, *f.run_range) for f in own]).T
    )
    colour, shape = MARK if place is None else topic_colour(place), parts.symbol(place or 0)
    colours = [f.series.colour if place is None else colour for f in own]
    name = title(found, own[0].comparison)
    texts = [parts.hover(f.series.label, name, f.amounts, f.reason) for f in own]
    group = {"type": "scatter", "legendgroup": str(place)}
    ranges = {
        "mode": "lines",
        "x": with_gaps(np.column_stack([*runs, np.full(len(own), np.nan)]).ravel()),
        "y": np.repeat(rows, 3).tolist(),
        "line": {"color": parts.translucent(colour, 0.35), "width": 9},
    }
    dots = {
        "mode": "markers",
        "x": with_gaps(x),
        "y": rows,
        "marker": {
            "color": colours,
            "symbol": [shape if f.is_flagged else f"{shape}-open" for f in own],
            "size": 9,
            "line": {"width": 2, "color": colours},
        },
        "error_x": _whiskers(x, low, high, colour),
        "showlegend": False,
        **parts.pointed(texts, [["effect", f.series.column, f.index] for f in own]),
    }
    key: Trace = {"mode": "markers", "x": [None], "y": [None], "name": literal(name, 70)}
    key["marker"] = {"color": colour, "symbol": shape, "size": 9}
    return [group | ranges | UNPOINTED, group | dots, *[group | key] * (place is not None)]


def legend(found: Answer) -> list[str]:
    """Short lines, which fit a phone."""
    tests = plural(found.is_test.sum(), "test")
    return [
        "Lines: 95% intervals."
        + (f" Pale bars: range over {len(found.by_run)} runs." if found.by_run is not None else ""),
        f"Filled: clear at {FALSE_DISCOVERIES:.0%} false discoveries in {tests}.",
        "No line: too few documents for an interval."
        * bool(np.isnan(found.found.low[:, found.measures.tested]).any()),
    ]


def allowed_for(found: Answer) -> str:
    rows = found.rows
    sentences = [
        f"Held constant: {listed([each.name for each in rows.controls])}." * bool(rows.controls),
        "Weighted." * bool(np.ptp(rows.weights)),
        f"Clustered by {rows.cluster.name}." if rows.cluster else "",
    ]
    return " ".join(filter(None, sentences))


def _shaded(row: int) -> dict[str, Any]:
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row + 0.5, "layer": "below"}
    colour = parts.translucent(NEUTRAL, 0.2)
    return {"type": "rect", **place, "line": {"width": 0}, "fillcolor": colour}


def _bands(x: Floats, low: Floats, high: Floats, colour: str) -> list[Trace]:
    band = {"type": "scatter", "mode": "none", "fill": "toself", **UNPOINTED}
    band["fillcolor"] = parts.translucent(colour, 0.18)
    return [
        band
        | {
            "x": [*x[run].tolist(), *x[run[::-1]].tolist()],
            "y": [*high[run].tolist(), *low[run[::-1]].tolist()],
        }
        for run in known_runs(high)
    ]


def _whiskers(middle: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    reach = {"array": with_gaps(high - middle), "arrayminus": with_gaps(middle - low)}
    return {"type": "data", **reach, "color": colour, "thickness": 1.5, "width": 0}


def _with_interval(found: Answer, mean: float, low: float, high: float) -> str:
    said = [worded(found.measures, value) for value in (mean, low, high)]
    return (
        f"{said[0]}, with no interval"
        if math.isnan(low)
        else "{}; 95% interval {} to {}".format(*said)
    )
