"""A trend as the outline of an SVG shape, for the overview and the report."""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.explore.estimates import topic_prevalence
from rtm.explore.groups import DATE, POSITION, Grouping, axes, grouping
from rtm.topics import TopicModel
from rtm_explorer.features.topics.trend_chart import Series, charted, known_runs, on_axis

_HEADROOM = 1.2


class Sparkline(NamedTuple):
    """SVG points in a box of 100 by 100."""

    line: str
    bands: list[str]
    top: float
    """The value at the top of the box."""
    first: str
    last: str
    peak: str
    """Labels of groups."""
    peak_place: float
    ticks: list[tuple[float, str]]
    """The places and labels of a few groups between the first and the last."""


@remembered
def sparklines(model: TopicModel) -> list[Sparkline]:
    """Each topic over time, or along a single text. There are none for an undated collection."""
    corpus = model.corpus_
    axis = next(iter(axes(corpus)))
    if axis not in (DATE, POSITION):
        return []
    divided = grouping(corpus, axis)
    estimates = topic_prevalence(model, divided)
    series = [Series("", "", topic, estimates) for topic in range(model.n_topics_)]
    groups = charted(divided, series)
    return [_sparkline(divided, groups, one) for one in series] if len(groups) > 1 else []


def _sparkline(grouping: Grouping, groups: Ints, series: Series) -> Sparkline:
    x = on_axis([grouping.places[group] for group in groups])
    x = 100 * (x - x[0]) / np.ptp(x)
    mean, low, high = series.at(groups)
    top = _HEADROOM * float(mean.max()) or 1.0

    def points(xs: Floats, values: Floats) -> str:
        ys = 100 - 100 * np.minimum(values / top, 1)
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(xs.tolist(), ys.tolist(), strict=True))

    bands = [
        f"{points(x[run], high[run])} {points(x[run[::-1]], low[run[::-1]])}"
        for run in known_runs(low)
    ]
    first, last, peak = (grouping.labels[groups[index]] for index in (0, -1, mean.argmax()))
    near = np.unique(np.abs(x[:, None] - [25, 50, 75]).argmin(axis=0))
    ticks = [(float(x[i]), grouping.labels[groups[i]]) for i in near if 15 < x[i] < 85]
    peak_place = float(x[mean.argmax()])
    return Sparkline(points(x, mean), bands, top, first, last, peak, peak_place, ticks)
