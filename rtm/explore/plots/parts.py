"""What all the figures are made of."""

from collections.abc import Iterable
from typing import Any

from plotly.graph_objects import Figure

from rtm.explore.labels import literal

Trace = dict[str, Any]

MARK = "#808080"
"""For whiskers and for the ring round what is chosen: plain to see on white and on black."""
LINE_HEIGHT = 16
UNPOINTED: Trace = {"hoverinfo": "skip", "showlegend": False}
"""For a trace that only decorates."""

_LONGEST_HOVER_LINE = 70


def figure(traces: list[Trace], notes: Iterable[str], **layout: Any) -> Figure:
    """`notes` are the lines of the caption, less the empty. They add to the `height`."""
    lines = [note for note in notes if note]
    room = LINE_HEIGHT * len(lines) + 6 * bool(lines)
    margin = {"l": 0, "r": 0, "t": 0, "b": 0, "pad": 2} | layout.pop("margin", {})
    height = layout.pop("height") + room
    caption = {
        "text": "<br>".join(literal(line, 120) for line in lines),
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "xshift": -margin["l"],
        "align": "left",
        "yref": "paper",
        "y": 0,
        "yanchor": "top",
        "yshift": -margin["b"] - 2,
        "showarrow": False,
    }
    defaults = {
        "height": height,
        "margin": margin | {"b": margin["b"] + room},
        "annotations": [caption] if lines else [],
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "dragmode": False,
        # Plotly's own template and its validation would each take longer than all the rest.
        "template": {"layout": {"font": {"size": 12}}},
    }
    for axis in "xaxis", "yaxis":  # Margins are worked out here, as plotly's way is to draw twice.
        layout[axis] = {"automargin": False, **layout[axis]}
    return Figure({"data": traces, "layout": defaults | layout}, _validate=False)


def pointed(texts: list[Any], picks: list[Any] | None = None) -> Trace:
    """For a trace whose points answer the pointer."""
    return {"hovertext": texts, "hoverinfo": "text"} | ({"customdata": picks} if picks else {})


def hover(title: str, *lines: str) -> str:
    title, *rest = (literal(line, _LONGEST_HOVER_LINE) for line in (title, *lines))
    return "<br>".join([f"<b>{title}</b>", *filter(None, rest)])


def labelled(places: Iterable[float], labels: Iterable[str]) -> dict[str, Any]:
    """For an axis of names. They stand at numbers, so equal names and "2020" keep their places."""
    return {"tickvals": list(places), "ticktext": list(labels), "ticks": ""}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
