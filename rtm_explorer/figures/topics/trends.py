"""Topic shares and word rates, over time, along the text or by group.

Each clickable point carries `[GROUP, group, column]` or `[DOCUMENT, document]` as its custom data.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from rtm.arrays import Floats, Ints
from rtm_explorer.figures.labels import literal
from rtm_explorer.palette import NEUTRAL
from rtm_explorer.tables.topics.groups import Grouping
from rtm_explorer.tables.topics.prevalence import Estimates

GROUP, DOCUMENT = 0, 1
MOST_BARS = 50

_LEVEL_LABELS = 8
_KEEP_BRIGHT = {"unselected": {"marker": {"opacity": 1}}}


class Series(NamedTuple):
    name: str
    colour: str
    column: int
    """Of `estimates`."""
    estimates: Estimates

    def at(self, groups: Ints) -> tuple[Floats, Floats, Floats]:
        mean, low, high, _ = self.estimates
        return mean[groups, self.column], low[groups, self.column], high[groups, self.column]


class Scale(NamedTuple):
    title: str
    ticks: str
    """A d3 format."""
    hover: str
    """A Python format."""


SHARE = Scale("Topic share", ".2~p", ".1%")
RATE = Scale("Uses per 10,000 words", ",~r", ",.1f")


class Dots(NamedTuple):
    """Single documents, drawn behind the means."""

    documents: Ints
    places: list[float | str]
    values: Floats
    groups: Ints
    names: list[str]


def charted(grouping: Grouping, series: Sequence[Series]) -> Ints:
    """The groups that a chart shows, in its order. Of too many categories, the highest."""
    groups = np.flatnonzero(series[0].estimates.documents)
    if grouping.kind != "category":
        return groups[[grouping.places[group] is not None for group in groups]]
    if len(groups) <= MOST_BARS:
        return groups
    heights = np.max([one.estimates.mean[:, one.column] for one in series], axis=0)[groups]
    return groups[np.argsort(-heights, kind="stable")[:MOST_BARS]]


def known_runs(values: Floats) -> list[Ints]:
    """The indices of each stretch that has no NaN."""
    known = np.flatnonzero(np.isfinite(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)


def trend_figure(
    grouping: Grouping,
    series: Sequence[Series],
    scale: Scale,
    chosen: int | None = None,
    dots: Dots | None = None,
) -> go.Figure:
    """Means with their intervals. The `chosen` group is ringed."""
    groups = charted(grouping, series)
    is_bars = grouping.kind == "category"
    x: list[Any] = list(range(len(groups))) if is_bars else [grouping.places[g] for g in groups]
    traces = [] if is_bars else _backdrop(series, groups, x, scale, dots)
    for one in series:
        mean, low, high = one.at(groups)
        ring = [3 if group == chosen else 0 for group in groups]
        trace = {
            "name": literal(one.name, 40),
            "x": x,
            "y": mean.tolist(),
            "customdata": [[GROUP, group, one.column] for group in groups.tolist()],
            "hovertext": _descriptions(grouping, one, groups, scale),
            "hoverinfo": "text",
            "marker": {"color": one.colour, "line": {"width": ring, "color": NEUTRAL}},
        }
        if is_bars:
            errors = {"array": high - mean, "arrayminus": mean - low, "width": 0, "color": NEUTRAL}
            traces.append({"type": "bar", **trace, "error_y": errors, **_KEEP_BRIGHT})
        else:
            size = 7 if len(groups) <= 100 else 4
            trace["marker"]["size"] = [15 if width else size for width in ring]
            trace["marker"]["opacity"] = 1
            line = {"color": one.colour, "width": 2}
            traces.append({"mode": "lines+markers", **trace, "line": line, **_KEEP_BRIGHT})
    layout = {
        "height": 320 if is_bars and len(groups) > _LEVEL_LABELS else 230,
        "margin": {"l": 0, "r": 0, "t": 6, "b": 0},
        "showlegend": len(series) > 1,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "closest",
        "hoverdistance": 40,
        "dragmode": False,
        "xaxis": {"fixedrange": True, **_x_axis(grouping, series[0], groups, x)},
        "yaxis": {
            "title": {"text": scale.title, "font": {"size": 12}},
            "tickformat": scale.ticks,
            "range": [0, _ceiling(series, groups, dots)],
            "fixedrange": True,
        },
    }
    return go.Figure(traces, layout)


def _backdrop(
    series: Sequence[Series],
    groups: Ints,
    x: list[Any],
    scale: Scale,
    dots: Dots | None,
) -> list[dict[str, Any]]:
    """The bands, broken where there is no interval or no use at all, and the documents."""
    quiet = {"showlegend": False, "mode": "lines", "hoverinfo": "skip"}
    traces: list[dict[str, Any]] = []
    for one in series:
        mean, low, high = one.at(groups)
        outline: list[tuple[Any, Any]] = []
        for run in known_runs(np.where(mean > 0, low, np.nan)):
            outline += [(x[i], high[i]) for i in run] + [(x[i], low[i]) for i in run[::-1]]
            outline.append((None, None))
        xs, ys = zip(*outline, strict=True)
        band = {
            "fill": "toself",
            "fillcolor": one.colour,
            "line": {"width": 1, "color": one.colour},
        }
        opacity = 0.2 if len(series) == 1 else 0.12
        traces.append({"x": xs, "y": ys, "opacity": opacity, **band, **quiet})
    if dots:
        # A dot that lies under its group's point would take the click that was meant for that.
        means = series[0].at(dots.groups)[0]
        is_covered = np.abs(dots.values - means) < 0.04 * _ceiling(series, groups, dots)
        for hover, part in ("skip", is_covered), ("text", ~is_covered):
            own = np.flatnonzero(part).tolist()
            traces.append(
                {
                    **quiet,
                    "mode": "markers",
                    "x": [dots.places[i] for i in own],
                    "y": dots.values[own].tolist(),
                    "customdata": [[DOCUMENT, index] for index in dots.documents[own].tolist()],
                    "hovertext": [
                        f"{literal(dots.names[i], 60)}<br>{dots.values[i]:{scale.hover}}"
                        for i in own
                    ],
                    "hoverinfo": hover,
                    "marker": {"color": NEUTRAL, "size": 4, "opacity": 0.6},
                    "unselected": {"marker": {"opacity": 0.6}},
                }
            )
    return traces


def _descriptions(grouping: Grouping, one: Series, groups: Ints, scale: Scale) -> list[str]:
    texts = []
    for group, mean, low, high in zip(groups, *one.at(groups), strict=True):
        count = one.estimates.documents[group]
        spread = f"{count:,} documents; 95% interval {low:{scale.hover}} to {high:{scale.hover}}"
        texts.append(
            f"<b>{literal(grouping.labels[group], 60)}</b><br>"
            f"{literal(one.name, 60)}: {mean:{scale.hover}}<br>"
            + (spread if count > 1 else "1 document, so no interval")
        )
    return texts


def _x_axis(grouping: Grouping, first: Series, groups: Ints, x: list[Any]) -> dict[str, Any]:
    if grouping.kind == "order":
        return {"range": [0, 100], "ticksuffix": "%", "showgrid": False}
    if grouping.kind == "time" and x and isinstance(x[0], str):
        return {"type": "date"}
    if grouping.kind == "time":
        return {"type": "linear", "tickformat": "d", "dtick": 1 if x and np.ptp(x) < 10 else None}
    counts = first.estimates.documents[groups]
    labels = [
        literal(grouping.labels[group], 24) + (f" ({count:,})" if counts.max() > 1 else "")
        for group, count in zip(groups, counts, strict=True)
    ]
    size = 12 if len(groups) <= 25 else 10
    return {"tickvals": x, "ticktext": labels, "automargin": True, "tickfont": {"size": size}}


def _ceiling(series: Sequence[Series], groups: Ints, dots: Dots | None) -> float:
    """A group of two documents can have an interval so wide that it would flatten the rest."""
    means, _, highs = np.nan_to_num([one.at(groups) for one in series]).transpose(1, 0, 2)
    top = means.max(initial=0)
    top = max(top, min(highs.max(initial=0), 1.6 * top), dots.values.max(initial=0) if dots else 0)
    return 1.08 * float(top) or 1.0
