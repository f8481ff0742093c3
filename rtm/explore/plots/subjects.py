"""Which of a collection's subjects follows which."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from rtm._core.arrays import Ints
from rtm._core.wording import first_of, percent, plural
from rtm.explore.labels import literal
from rtm.explore.plots import parts
from rtm.explore.styles import TopicStyle

_ROW = 52
_MOST_ARROWS = 80
_LONGEST_NAME = 22
_ANGLES = np.linspace(0, np.pi, 25)


def what_follows(
    moves: Ints, sizes: Ints, styles: Sequence[TopicStyle], chosen: int | None = None
) -> Figure:
    """`moves[i, j]` is how often subject j follows i, and `sizes` are the subjects' segments.

    Subjects run down the page. An arrow bends right if it leads down, and left if it leads back.
    """
    size, ranked = len(styles), np.argsort(-moves, axis=None, kind="stable")
    pairs = [divmod(at, size) for at in ranked[: np.count_nonzero(moves)].tolist()]
    arrows = [_arrow(moves, styles, *pair) for pair in reversed(pairs[:_MOST_ARROWS])]
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [0] * size,
        "y": list(range(size)),
        "text": [str(style.number) for style in styles],
        "textfont": {"color": [style.ink for style in styles]},
        "marker": {
            "size": 24,
            "color": [style.colour for style in styles],
            "line": {"color": parts.MARK, "width": [3 * (k == chosen) for k in range(size)]},
        },
        **parts.pointed(
            [_about(moves[k], sizes[k], styles, k) for k in range(size)], [[k] for k in range(size)]
        ),
    }
    names = [literal(style.name, _LONGEST_NAME) for style in styles]
    return parts.figure(
        [*arrows, nodes],
        [
            "The thicker an arrow, the more often it was taken.",
            first_of(_MOST_ARROWS, len(pairs), "arrow", "commonest"),
        ],
        title="Which subject follows which",
        key=styles,
        height=_ROW * size + 50,
        margin={"l": 150, "b": 8 + parts.AXIS_TITLE_ROOM},
        xaxis={
            "range": [-1.1, 1.1],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": False,
            **parts.titled("Going back ← → going on"),
        },
        yaxis={
            "range": [size - 0.4, -0.6],
            "showgrid": False,
            "zeroline": False,
            **parts.labelled(range(size), names),
        },
    )


def _arrow(moves: Ints, styles: Sequence[TopicStyle], before: int, after: int) -> parts.Trace:
    """Half an ellipse, with its head and its count at the middle. To itself, it is a loop."""
    count, span = int(moves[before, after]), after - before
    reach = 0.22 + 0.7 * (max(abs(span) - 1, 0) / max(len(styles) - 2, 1)) ** 0.7
    x = (reach if span >= 0 else -reach) * np.sin(_ANGLES)
    y = before + span * (1 - np.cos(_ANGLES)) / 2 - 0.22 * np.sin(2 * _ANGLES) * (span == 0)
    is_middle, weight = _ANGLES[len(_ANGLES) // 2] == _ANGLES, count / moves.max()
    about = parts.hover(
        f"{styles[before].number} → {styles[after].number}: {plural(count, 'time')}",
        f"From {styles[before].name}",
        f"To {styles[after].name}",
        f"{percent(count / moves[before].sum())} of what follows it",
    )
    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": x.round(3).tolist(),
        "y": y.round(3).tolist(),
        "line": {"color": styles[before].colour, "width": 0.7 + 5 * weight},
        "marker": {
            "symbol": "triangle-down" if span >= 0 else "triangle-up",
            "size": (is_middle * (8 + 8 * weight)).tolist(),
            "color": styles[before].colour,
            "opacity": 1,
            "line": {"width": 0},
        },
        "text": [f"{count:,}" * bool(at and weight >= 0.2) for at in is_middle],
        "textposition": "middle right" if span >= 0 else "middle left",
        **parts.pointed([about if at else "" for at in is_middle]),
    }


def _about(onward: Ints, size: int, styles: Sequence[TopicStyle], subject: int) -> str:
    next_one = styles[int(onward.argmax())]
    likeliest = f"Most often followed by {next_one.label}" * bool(onward.any())
    return parts.hover(styles[subject].label, plural(size, "segment"), likeliest)
