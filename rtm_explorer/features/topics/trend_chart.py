"""Topic shares and word rates, over time, along the text or by group.

Each clickable point carries `[GROUP, group, column]` or `[DOCUMENT, document]` as its pick.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.wording import shortened
from rtm.explore.estimates import Estimates
from rtm.explore.groups import Grouping
from rtm_explorer.features.topics.ticks import Ticks, day_ticks, round_values, year_ticks

GROUP, DOCUMENT = 0, 1
MOST_BARS = 50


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
    tick: Callable[[float], str]
    hover: str
    """A Python format."""


SHARE = Scale("Topic share", lambda share: f"{100 * share:g}%", ".1%")
RATE = Scale("Uses per 10,000 words", lambda rate: f"{rate:,g}", ",.1f")


class Dots(NamedTuple):
    """Single documents, drawn behind the means."""

    documents: Ints
    places: list[float | str]
    values: Floats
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


def on_axis(places: Sequence[Any]) -> Floats:
    """Numbers as they are, and ISO dates as days since 1970."""
    is_dated = len(places) > 0 and isinstance(places[0], str)
    return np.array(places, "datetime64[D]" if is_dated else float).astype(float)


def trend_chart(
    grouping: Grouping,
    series: Sequence[Series],
    scale: Scale,
    chosen: int | None = None,
    dots: Dots | None = None,
) -> dict[str, Any]:
    """Means with their intervals, for `browser/topics/trend.js`. The `chosen` group is ringed."""
    groups = charted(grouping, series)
    top = _ceiling(series, groups, dots)
    if grouping.kind == "category":
        x, span = np.arange(len(groups), dtype=float), [-0.5, len(groups) - 0.5]
        ticks = list(zip(x.tolist(), _bar_labels(grouping, series[0], groups), strict=True))
    else:
        x, span, ticks = _axis(grouping, groups, dots)
    return {
        "title": scale.title,
        "isBars": grouping.kind == "category",
        "across": {"span": span, "ticks": ticks},
        "up": {"span": [0, top], "ticks": [(y, scale.tick(y)) for y in round_values(0, top, 5)]},
        "series": [_drawn(grouping, one, groups, x, scale, chosen) for one in series],
        "dots": _dots(dots, scale) if dots else [],
    }


def _drawn(
    grouping: Grouping, one: Series, groups: Ints, x: Floats, scale: Scale, chosen: int | None
) -> dict[str, Any]:
    means, lows, highs = one.at(groups)
    points = []
    for group, place, mean, low, high in zip(groups.tolist(), x, means, lows, highs, strict=True):
        count = one.estimates.documents[group]
        spread = f"{count:,} documents; 95% interval {low:{scale.hover}} to {high:{scale.hover}}"
        points.append(
            {
                "x": float(place),
                "y": float(mean),
                "interval": [float(low), float(high)] if np.isfinite(low + high) else None,
                "lines": [
                    shortened(grouping.labels[group], 60),
                    f"{shortened(one.name, 60)}: {mean:{scale.hover}}",
                    spread if count > 1 else "1 document, so no interval",
                ],
                "pick": [GROUP, group, one.column],
                "isChosen": group == chosen,
            }
        )
    # A band breaks where there is no interval, or no use at all.
    bands = [run.tolist() for run in known_runs(np.where(means > 0, lows + highs, np.nan))]
    return {"name": one.name, "colour": one.colour, "points": points, "bands": bands}


def _dots(dots: Dots, scale: Scale) -> list[dict[str, Any]]:
    columns = dots.documents.tolist(), on_axis(dots.places).tolist(), dots.values.tolist()
    return [
        {
            "x": x,
            "y": y,
            "lines": [shortened(name, 60), f"{y:{scale.hover}}"],
            "pick": [DOCUMENT, i],
        }
        for i, x, y, name in zip(*columns, dots.names, strict=True)
    ]


def _axis(grouping: Grouping, groups: Ints, dots: Dots | None) -> tuple[Floats, list[float], Ticks]:
    """The groups' places, the ends of the axis, and its ticks."""
    places = [grouping.places[group] for group in groups]
    x = on_axis(places)
    if grouping.kind == "order" or not places:
        return x, [0, 100], [(share, f"{share:.0f}%") for share in round_values(0, 100, 5)]
    drawn = np.append(x, on_axis(dots.places if dots else []))
    margin = 0.025 * np.ptp(drawn) or 1
    span = [float(drawn.min() - margin), float(drawn.max() + margin)]
    return x, span, (day_ticks if isinstance(places[0], str) else year_ticks)(*span)


def _bar_labels(grouping: Grouping, first: Series, groups: Ints) -> list[str]:
    counts = first.estimates.documents[groups]
    return [
        shortened(grouping.labels[group], 24) + (f" ({count:,})" if counts.max() > 1 else "")
        for group, count in zip(groups, counts, strict=True)
    ]


def _ceiling(series: Sequence[Series], groups: Ints, dots: Dots | None) -> float:
    """A group of two documents can have an interval so wide that it would flatten the rest."""
    means, _, highs = np.nan_to_num([one.at(groups) for one in series]).transpose(1, 0, 2)
    top = means.max(initial=0)
    top = max(top, min(highs.max(initial=0), 1.6 * top), dots.values.max(initial=0) if dots else 0)
    return 1.08 * float(top) or 1.0
