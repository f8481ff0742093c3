"""What all the figures are made of."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

from plotly.graph_objects import Figure

from rtm._core.arrays import Floats
from rtm.explore.labels import literal
from rtm.explore.styles import TopicStyle

Trace = dict[str, Any]

MARK = "#808080"
"""For whiskers and for the ring round what is chosen: plain to see on white and on black."""
LINE_HEIGHT = 16
UNPOINTED: Trace = {"hoverinfo": "skip", "showlegend": False}
"""For a trace that only decorates."""

AXIS_TITLE_ROOM = 18

_LONGEST_HOVER_LINE = 70
_LONGEST_CAPTION_LINE = 110
_LONGEST_TITLE = 400
# The upward triangle is kept to mark an interval that is cut short.
_SYMBOLS = (
    *("circle", "square", "diamond", "triangle-down", "cross"),
    *("x", "star", "hourglass", "bowtie"),
)
_DASHES = (
    *("solid", "8px,3px", "2px,2px", "8px,3px,2px,3px", "14px,4px"),
    *("4px,4px", "8px,2px,2px,2px,2px,2px", "2px,6px"),
)


def figure(
    traces: list[Trace],
    notes: Iterable[str],
    title: str = "",
    key: Iterable[TopicStyle] = (),
    remarks: Iterable[str] = (),
    saved_width: int | None = None,
    **layout: Any,
) -> Figure:
    """`notes` are the lines of the caption, less the empty. They add to the `height`.

    A copy that the app saves also lists the topics of the `key` and adds the `remarks`, which on
    a page would repeat what stands beside the figure.
    """
    lines = [line for note in notes for line in textwrap.wrap(note, _LONGEST_CAPTION_LINE)]
    room = LINE_HEIGHT * len(lines) + 6 * bool(lines)
    margin = {"l": 0, "r": 0, "t": 0, "b": 0, "pad": 2} | layout.pop("margin", {})
    height = layout.pop("height") + room
    caption = {
        "text": "<br>".join(literal(line, len(line)) for line in lines),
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
        "title": heading(title),
        "meta": when_saved(key, remarks, saved_width),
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


def heading(title: str) -> dict[str, Any]:
    """A figure's `title`, from plain text. It makes its own room."""
    place = {"x": 0, "xanchor": "left", "yref": "container", "automargin": True}
    return {"text": literal(title, _LONGEST_TITLE), "font": {"size": 14}, **place}


def when_saved(
    key: Iterable[TopicStyle] = (), remarks: Iterable[str] = (), width: int | None = None
) -> dict[str, Any]:
    """A figure's `meta`, which only the app's saved copies read."""
    return {
        "key": [_key_entry(style) for style in sorted(set(key), key=lambda one: one.number)],
        "notes": [literal(remark, len(remark)) for remark in remarks if remark],
        "width": width,
    }


def saved_as(shown: Figure, on_paper: Figure) -> Figure:
    """`shown`, whose saved copies take the layout of `on_paper`."""
    layout = {"shapes": [], **on_paper.layout.to_plotly_json()}
    shown.layout.meta = {**layout.pop("meta"), "layout": layout}
    return shown


def titled(text: str) -> dict[str, Any]:
    """For an axis. Leave `AXIS_TITLE_ROOM` for it in the margin."""
    capitalised = text[:1].upper() + text[1:]
    return {"title": {"text": literal(capitalised, 80), "standoff": 6, "font": {"size": 12}}}


def symbol(series: int) -> str:
    return _SYMBOLS[series % len(_SYMBOLS)]


def dash(series: int) -> str:
    return _DASHES[series % len(_DASHES)]


def pointed(texts: list[Any], picks: list[Any] | None = None) -> Trace:
    """For a trace whose points answer the pointer."""
    return {"hovertext": texts, "hoverinfo": "text"} | ({"customdata": picks} if picks else {})


def hover(title: str, *lines: str) -> str:
    title, *rest = (literal(line, _LONGEST_HOVER_LINE) for line in (title, *lines))
    return "<br>".join([f"<b>{title}</b>", *filter(None, rest)])


def labelled(places: Iterable[float], labels: Iterable[str]) -> dict[str, Any]:
    """For an axis of names. They stand at numbers, so equal names and "2020" keep their places."""
    return {"tickvals": list(places), "ticktext": list(labels), "ticks": ""}


def with_gaps(values: Floats) -> list[float | None]:
    """Plotly leaves a gap for None, which JSON has, unlike NaN."""
    return [None if math.isnan(value) else value for value in values.tolist()]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _key_entry(style: TopicStyle) -> dict[str, Any]:
    label = literal(style.name, _LONGEST_TITLE)
    return {"label": label, "number": style.number, "colour": style.colour, "ink": style.ink}
