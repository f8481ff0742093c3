"""Drawing estimates with their intervals: lines along an axis, or bars by category.

A point's `customdata` is `["group", group, series]`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from rtm._core.arrays import Ints
from rtm._core.wording import percent, plural
from rtm.explore.estimates import (
    PER_WORDS,
    Estimates,
    why_no_interval,
)
from rtm.explore.groups import Grouping
from rtm.explore.labels import literal
from rtm.explore.plots import parts
from rtm.explore.plots.parts import MARK, UNPOINTED, Trace
from rtm.explore.plots.placing import fitted, text_width
from rtm.explore.series import ceiling, charted, known_runs, no_intervals, not_charted
from rtm.explore.styles import TopicStyle

LONGEST_NAME = 60
_PLOT_HEIGHT = 200
_MOST_CUTS_LABELLED = 6
_OUTLINE = "#333333"


class Scale(NamedTuple):
    title: str
    tick_format: str
    worded: Callable[[float], str]


SHARE = Scale("Topic share (% of words)", ".3~%", percent)
RATE = Scale(
    f"Uses per {PER_WORDS:,} words",
    ",.4~f",
    lambda rate: f"{rate:.2g}" if 0 < rate < 0.1 else f"{rate:,.1f}",
)


class Series(NamedTuple):
    id: int
    name: str
    colour: str


@dataclass
class Chart:
    grouping: Grouping
    found: Estimates
    """With a column for each of `series`."""
    series: list[Series]
    scale: Scale
    chosen: int | None
    counts: Ints | None = None
    """Documents in each cell of `found`, if the series are different documents."""

    def __post_init__(self) -> None:
        self.groups: Ints = charted(self.grouping, self.found, self.chosen)
        self.documents: Ints = self.found.documents[self.groups]
        self.mean, self.low, self.high = (values[self.groups].T for values in self.found[:3])
        counts = self.found.documents[:, None] if self.counts is None else self.counts
        self.cells: Ints = np.broadcast_to(counts[self.groups].T, self.mean.shape)
        self.mean = np.where(self.cells, self.mean, np.nan)
        self.is_bars = self.grouping.kind == "category"
        # Over years with no use, a band would show only how little text they have, as a false peak.
        self.is_bare = (self.mean == 0) & (self.scale is RATE and not self.is_bars)
        self.drawn_high = np.where(self.is_bare, np.nan, self.high)

    def figure(
        self,
        subject: str,
        note: str = "",
        dots: Trace | None = None,
        key: Sequence[TopicStyle] = (),
    ) -> Figure:
        highest_dot = max(dots["y"], default=0) if dots else 0
        top = ceiling(np.nan_to_num(self.mean), self.drawn_high, highest_dot)
        columns = range(len(self.series))
        behind = [] if self.is_bars else [self._band(column) for column in columns]
        marks = [(self._bars if self.is_bars else self._line)(column) for column in columns]
        cuts = [self._cuts(column, top) for column in columns]
        traces = [*behind, dots, *marks, *map(self._whiskers, columns), *cuts, self._ring()]
        notes = [
            self._interval_note(),
            "▲ The interval goes on above the chart." * any(cuts),
            no_intervals(self._by_cell(), np.arange(self.cells.size)),
            "No band where there is no use. The data give its interval."
            * bool(np.isfinite(self.high[self.is_bare]).any()),
            note,
            not_charted(self.grouping, self.found, self.groups),
        ]
        across, left, below = self._names_axis() if self.is_bars else (self._ordered_axis(), 0, 24)
        below += parts.AXIS_TITLE_ROOM
        marked = [self.grouping.labels[group] for group in self.groups if group == self.chosen]
        above = 26 + 20 * any(cuts) + 20 * ((len(self.series) - 1) // 3)
        return parts.figure(
            [trace for trace in traces if trace],
            notes,
            f"{subject}, by {self.grouping.title}",
            key,
            remarks=[f"{'Outlined' if self.is_bars else 'Ringed'}: {label}." for label in marked],
            height=above + _PLOT_HEIGHT + below,
            margin={"l": max(left, 62), "r": 24, "t": above, "b": below},
            xaxis={"showgrid": False, "zeroline": False, **across, **parts.titled(self._along())},
            yaxis={
                **parts.titled(self.scale.title),
                "range": [0, top],
                "tickformat": self.scale.tick_format,
            },
            showlegend=True,
            legend={"orientation": "h", "x": 0, "y": 1 + 0.1 * any(cuts), "yanchor": "bottom"},
            barmode="overlay",
            # So that a bar of no height can be pointed at too.
            hovermode="x" if self.is_bars and len(self.series) == 1 else "closest",
            hoverdistance=40,
        )

    def _by_cell(self) -> Estimates:
        mean, low, high = (values.reshape(-1, 1) for values in (self.mean, self.low, self.high))
        return Estimates(mean, low, high, self.cells.ravel())

    def _along(self) -> str:
        title, period = self.grouping.title, self.grouping.period
        return f"{title} (a point for each {period})" if period else title

    def _x(self, column: int, points: Ints | slice = slice(None)) -> list[Any]:
        if not self.is_bars:
            return [self.grouping.places[group] for group in self.groups[points]]
        offset = 0.8 * ((column + 0.5) / len(self.series) - 0.5)
        return (np.arange(len(self.groups))[points] + offset).tolist()

    def _points(self, column: int) -> Trace:
        """What a line and a row of bars have in common."""
        one, worded = self.series[column], self.scale.worded
        points = np.flatnonzero(self.cells[column])
        groups = self.groups[points]
        values = (each[column, points] for each in (self.cells, self.mean, self.low, self.high))
        texts = [
            parts.hover(
                self.grouping.labels[group],
                f"{one.name}: {worded(mean)}" if len(one.name) < 50 else worded(mean),
                why_no_interval(count)
                if math.isnan(high)
                else f"{count:,} documents; 95% interval {worded(low)} to {worded(high)}",
            )
            for group, count, mean, low, high in zip(groups, *values, strict=True)
        ]
        return {
            "name": literal(one.name, LONGEST_NAME),
            "legendgroup": str(column),
            "x": self._x(column, points),
            "y": self.mean[column, points].tolist(),
            **parts.pointed(texts, [["group", group, one.id] for group in groups.tolist()]),
        }

    def _marker(self, column: int, size: int) -> Trace:
        colour = self.series[column].colour
        outline = {"width": 1, "color": _OUTLINE if self.is_bars else colour}
        return {"color": colour, "symbol": parts.symbol(column), "size": size, "line": outline}

    def _line(self, column: int) -> Trace:
        return self._points(column) | {
            "type": "scatter",
            "mode": "lines+markers",
            "line": {"color": self.series[column].colour, "width": 2, "dash": parts.dash(column)},
            # A marker over 6 wide would lose the pointer to a dot beneath it.
            "marker": self._marker(column, 6 if len(self.groups) <= 100 else 3),
            "cliponaxis": False,
        }

    def _bars(self, column: int) -> Trace:
        is_chosen = self.groups[self.cells[column] > 0] == self.chosen
        opacity = np.where(is_chosen, 1, 0.45 if is_chosen.any() else 0.8).tolist()
        outline = {"color": MARK, "width": (3 * is_chosen).tolist()}
        return self._points(column) | {
            "type": "bar",
            "width": 0.8 / len(self.series),
            "marker": {"color": self.series[column].colour, "opacity": opacity, "line": outline},
            "showlegend": len(self.series) == 1,
        }

    def _band(self, column: int) -> Trace | None:
        x: list[Any] = []
        y: list[float | None] = []
        for run in known_runs(self.drawn_high[column]):
            x += [*self._x(column, run), *self._x(column, run[::-1]), None]
            y += [*self.high[column, run].tolist(), *self.low[column, run[::-1]].tolist(), None]
        shade = parts.translucent(self.series[column].colour, 0.12 if len(self.series) > 1 else 0.2)
        band = {"type": "scatter", "mode": "none", "fill": "toself", "fillcolor": shade}
        return {**band, "x": x, "y": y, "legendgroup": str(column), **UNPOINTED} if x else None

    def _whiskers(self, column: int) -> Trace | None:
        """Each bar's interval and, among others, its symbol. On a line, the intervals that stand
        alone, and so make no band."""
        alone = [run[0] for run in known_runs(self.drawn_high[column]) if len(run) == 1]
        points = np.arange(len(self.groups)) if self.is_bars else np.array(alone, np.int64)
        mean, low, high = (values[column, points] for values in (self.mean, self.low, self.high))
        has_symbols = self.is_bars and len(self.series) > 1
        if not has_symbols and not np.isfinite(high).any():
            return None
        reach = {"array": parts.with_gaps(high - mean), "arrayminus": parts.with_gaps(mean - low)}
        colour = MARK if self.is_bars else self.series[column].colour
        return UNPOINTED | {
            "type": "scatter",
            "mode": "markers",
            "name": literal(self.series[column].name, LONGEST_NAME),
            "legendgroup": str(column),
            "showlegend": has_symbols,
            "x": self._x(column, points),
            "y": parts.with_gaps(mean),
            "marker": self._marker(column, 7) | {"opacity": int(has_symbols)},
            "error_y": {"type": "data", **reach, "color": colour, "thickness": 1.5, "width": 2},
        }

    def _cuts(self, column: int, top: float) -> Trace | None:
        points = np.flatnonzero(self.drawn_high[column] > top)
        if not len(points):
            return None
        is_few = np.count_nonzero(self.drawn_high > top) <= _MOST_CUTS_LABELLED
        return UNPOINTED | {
            "type": "scatter",
            "mode": "markers+text" if is_few else "markers",
            "legendgroup": str(column),
            "x": self._x(column, points),
            "y": [top] * len(points),
            "text": [literal(self.scale.worded(high), 20) for high in self.high[column, points]],
            "textposition": "top center",
            "marker": {"symbol": "triangle-up", "size": 11, "color": self.series[column].colour},
            "cliponaxis": False,
        }

    def _ring(self) -> Trace | None:
        points = np.flatnonzero(self.groups == self.chosen)
        if self.is_bars or not len(points):
            return None
        return UNPOINTED | {
            "type": "scatter",
            "mode": "markers",
            "x": self._x(0, points) * len(self.series),
            "y": parts.with_gaps(self.mean[:, points[0]]),
            "marker": {"symbol": "circle-open", "size": 16, "color": MARK, "line": {"width": 3}},
            "cliponaxis": False,
        }

    def _interval_note(self) -> str:
        if not (self.documents > 1).any():
            return ""
        has_intervals = bool(np.isfinite(self.drawn_high).any())
        if self.is_bars:
            return "Lines: 95% intervals. " * has_intervals + "In brackets: documents."
        fewest, most = self.cells[self.cells > 0].min(), self.cells.max()
        counts = f"{fewest:,} to " * int(fewest < most) + plural(most, "document")
        return "Bands: 95% intervals. " * has_intervals + f"{counts} a point."

    def _ordered_axis(self) -> dict[str, Any]:
        if self.grouping.kind == "order":
            return {"range": [0, 100], "ticksuffix": "%"}
        places = self._x(0)
        if places and isinstance(places[0], str):
            if self.grouping.period == "day" and len(places) < 8:
                return {"type": "date", **parts.labelled(places, places)}
            return {"type": "date"}
        is_short = places and places[-1] - places[0] < 8
        return {"type": "linear", "tickformat": "d"} | ({"dtick": 1} if is_short else {})

    def _names_axis(self) -> tuple[dict[str, Any], int, int]:
        """The axis, and the room that its labels need to the left and below."""
        n, is_counted = len(self.groups), bool((self.documents > 1).any())
        size = 12 if n <= 30 else 10
        labels = [
            fitted(self.grouping.labels[group], size, 150) + f" ({count:,})" * is_counted
            for group, count in zip(self.groups, self.documents, strict=True)
        ]
        widths = [text_width(label, size) for label in labels] or [0]
        angle = 0 if max(widths) * max(n, 4) < 320 else 30 if n <= 8 else 60
        spare = max(4 - n, 0) / 2
        axis = parts.labelled(range(n), (literal(label, 60) for label in labels)) | {
            "range": [-0.5 - spare, n - 0.5 + spare],
            "tickangle": -angle,
            "tickfont": {"size": size},
        }
        slant = math.radians(angle)
        left = widths[0] * math.cos(slant) - 150 / max(n, 4) if angle else 0
        return axis, round(left), 24 + round(max(widths) * math.sin(slant))
