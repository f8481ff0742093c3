"""A trend as the outline of an SVG shape, for the overview and the report."""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm._core.wording import percent
from rtm.explore.estimates import Estimates, topic_prevalence
from rtm.explore.groups import Grouping, grouping
from rtm.explore.series import ceiling, charted, known_runs, not_charted, on_axis
from rtm.topics import TopicModel


class Sparkline(NamedTuple):
    """SVG points in a box of 100 by 100."""

    line: str
    bands: list[str]
    """Outlines. That of an interval with no neighbour has no width, and needs a stroke."""
    cuts: list[tuple[float, str]]
    """The place of each interval that goes past the top, and where it ends. Mark them ▲."""
    top: float
    """The value at the top of the box."""
    first: str
    last: str
    peak: str
    """Labels of groups."""
    peak_place: float
    ticks: list[tuple[float, str]]
    """The places and labels of a few groups between the first and the last."""
    caption: str


def sparklines(model: TopicModel, intervals: bool = True) -> list[Sparkline]:
    """Each topic over time, or along a single text. There are none for an undated collection."""
    return _sparklines(model, intervals)


@remembered
def _sparklines(model: TopicModel, intervals: bool) -> list[Sparkline]:
    divided = grouping(model.corpus_)
    if divided.kind == "category":
        return []
    found = topic_prevalence(model, divided)
    if not intervals:
        found = found._replace(high=np.full_like(found.high, np.nan))
    groups = charted(divided, found)
    topics = range(model.n_topics_ if len(groups) > 1 else 0)
    return [_sparkline(divided, groups, found, topic) for topic in topics]


def _sparkline(divided: Grouping, groups: Ints, found: Estimates, topic: int) -> Sparkline:
    x = on_axis([divided.places[group] for group in groups])
    x = 100 * (x - x[0]) / np.ptp(x)
    mean, low, high = (values[groups, topic] for values in found[:3])
    top = ceiling(mean, high)

    def points(xs: Floats, values: Floats) -> str:
        ys = 100 - 100 * np.minimum(values / top, 1)
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(xs.tolist(), ys.tolist(), strict=True))

    bands = [
        f"{points(x[run], high[run])} {points(x[run[::-1]], low[run[::-1]])}"
        for run in known_runs(high)
    ]
    cuts = [(float(x[i]), percent(high[i])) for i in np.flatnonzero(high > top)]
    first, last, peak = (divided.labels[groups[index]] for index in (0, -1, mean.argmax()))
    near = np.unique(np.abs(x[:, None] - [25, 50, 75]).argmin(axis=0))
    ticks = [(float(x[i]), divided.labels[groups[i]]) for i in near if 15 < x[i] < 85]
    sentences = [
        f"Topic share, from 0 to {percent(top)}{', with 95% intervals' * bool(bands)}.",
        f"▲ The interval goes on above the chart, at most to {percent(np.nanmax(high))}."
        if cuts
        else "",
        f"Highest in {peak}.",
        not_charted(divided, found, groups),
    ]
    caption, peak_place = " ".join(filter(None, sentences)), float(x[mean.argmax()])
    return Sparkline(
        points(x, mean), bands, cuts, top, first, last, peak, peak_place, ticks, caption
    )
