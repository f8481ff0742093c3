"""One topic's chart, which may have a line for each group of a second division."""

from rtm import explore
from rtm.explore.groups import DOCUMENT, POSITION, Grouping, axes, grouping
from rtm_explorer.features.topics import groups, place, tables
from rtm_explorer.kit import charts
from rtm_explorer.pipeline.named_model import NamedModel

_WITHIN = "at_topics_within"


def pick(named: NamedModel, divided: Grouping) -> Grouping | None:
    """It shows nothing where there are no lines to draw."""
    titles = axes(named.corpus)
    offered = [axis for axis in titles if axis not in (divided.axis, DOCUMENT, POSITION)]
    if divided.kind == "category" or not offered:
        return None

    def name(axis: str | None) -> str:
        return "One line" if axis is None else f"A line for each {titles[axis]}"

    axis = place.select("Lines", [None, *offered], _WITHIN, name, 210)
    return None if axis is None else grouping(named.corpus, axis)


def chart(
    name: str,
    named: NamedModel,
    divided: Grouping,
    within: Grouping | None,
    topic: int,
    chosen: groups.Chosen | None,
) -> None:
    if within is None:
        groups.share_chart(name, named, divided, [topic], chosen)
        return
    figure = explore.plot_prevalence(
        named.model,
        divided,
        within=within,
        names=named.styles,
        topics=topic,
        chosen=chosen.within(divided) if chosen else None,
    )
    charts.chart(
        figure,
        name,
        lambda: tables.prevalence(named, divided, [topic], within),
        on_click=groups.choosing(divided, with_topic=True),
        hint="Click a point to read all of the text there.",
    )
