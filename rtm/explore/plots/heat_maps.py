"""Topics against groups, and topics against topics."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from plotly.graph_objects import Figure

from rtm._core.arrays import Floats, Ints
from rtm._core.wording import percent, plural
from rtm.errors import InputError
from rtm.explore.estimates import require_groups, topic_prevalence
from rtm.explore.groups import By, grouping
from rtm.explore.labels import literal
from rtm.explore.plots import parts
from rtm.explore.plots.parts import UNPOINTED, Trace
from rtm.explore.plots.placing import fitted, text_width
from rtm.explore.series import charted, not_charted
from rtm.explore.styles import Names, Topics, styles_of
from rtm.topics import RTM, TopicModel

_SHADES = [[0, parts.translucent("#1878BE", 0.06)], [1, parts.translucent("#1878BE", 1)]]
_CHOSEN = "#E69F00"
_ROW_HEIGHT = 17
_MOST_COLUMNS_WORDED = 10
_MOST_DATES = 6
_SOURCES = {"left": "parent", "right": "left sibling"}


def plot_heat_map(
    model: TopicModel,
    by: By = None,
    period: str | None = None,
    *,
    names: Names = None,
    topics: Topics = None,
    chosen: tuple[int, int] | None = None,
) -> Figure:
    """`prevalence` of every topic at once, each row shaded against its own highest share.

    The cell of the `chosen` topic and group is marked. A cell's `customdata` is
    `["group", group, topic]`.
    """
    styles = styles_of(model, names, topics, unused=False)
    divided = grouping(model.corpus_, by, period)
    found = topic_prevalence(model, divided).of(list(styles))
    groups = np.sort(charted(divided, found, chosen[1] if chosen else None))
    require_groups(divided, groups)
    order = np.argsort(found.mean[groups].argmax(axis=0), kind="stable")
    rows, shares = np.take(list(styles), order).tolist(), found.mean[groups].T[order]
    labels = [divided.labels[group] for group in groups]
    # Worded once for each row and each column, as there can be thousands of cells.
    titles = [parts.hover(styles[topic].label) for topic in rows]
    places = [literal(label, 50) for label in labels]
    counts = [plural(count, "document") for count in found.documents[groups]]
    worded = [[literal(percent(share), 10) for share in row] for row in shares.tolist()]
    texts = [
        [f"{title}<br>{a}: {b} ({c})" for a, b, c in zip(places, row, counts, strict=True)]
        for title, row in zip(titles, worded, strict=True)
    ]
    picks = [[["group", group, topic] for group in groups.tolist()] for topic in rows]
    shades = shares / shares.max(axis=1, keepdims=True).clip(1e-12)
    key = parts.labelled([0, 0.5, 1], ["0", "Half", "Highest"])
    across, above = _column_names(labels, divided.kind == "category")
    above += parts.AXIS_TITLE_ROOM
    marked, remarks = [], ["A topic's share is the mean of its shares of the documents' words."]
    if chosen and chosen[0] in rows and chosen[1] in groups:
        x, y = groups.tolist().index(chosen[1]), rows.index(chosen[0])
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        marked = [{"type": "rect", **corners, "line": {"color": _CHOSEN, "width": 3}}]
        remarks.append(f"Outlined: {styles[chosen[0]].label}, {labels[x]}.")
    row_names = [
        f"{fitted(styles[topic].label, 12, 150)} ({percent(highest)})"
        for topic, highest in zip(rows, shares.max(axis=1), strict=True)
    ]
    swatched = [_swatch(styles[k].colour, name) for k, name in zip(rows, row_names, strict=True)]
    return parts.figure(
        _cells(shades, worded, key, parts.pointed(texts, picks)),
        [
            "Each row is shaded against its highest share, which is in brackets.",
            not_charted(divided, found, groups),
        ],
        f"Share of each topic, by {divided.title}",
        [styles[k] for k, name in zip(rows, row_names, strict=True) if styles[k].label not in name],
        remarks,
        height=above + max(_ROW_HEIGHT * len(rows), 70),
        margin={"l": _names_width(row_names), "r": 76, "t": above},
        xaxis=_bare(len(groups)) | across | parts.titled(divided.title),
        yaxis=_bare(len(rows), True) | parts.labelled(range(len(rows)), swatched),
        shapes=marked,
    )


def plot_transitions(
    model: RTM,
    side: Literal["left", "right"] = "left",
    *,
    names: Names = None,
    topics: Topics = None,
) -> Figure:
    """RTM's `left_` or `right_`: the topic of a child, given its parent's or its left sibling's."""
    styles = styles_of(model, names, topics, unused=False)
    if not isinstance(model, RTM):
        raise InputError("Only RTM has transitions.")
    if side not in _SOURCES:
        raise InputError(f'The side is "left" or "right", not {side!r}.')
    chosen = list(styles)
    matrix = (model.left_ if side == "left" else model.right_)[np.ix_(chosen, chosen)]
    labels = [literal(style.label, 50) for style in styles.values()]
    worded = [[literal(percent(value), 10) for value in row] for row in matrix.tolist()]
    texts = [
        [f"{source} →<br>{target}: <b>{text}</b>" for target, text in zip(labels, row, strict=True)]
        for source, row in zip(labels, worded, strict=True)
    ]
    # Most transitions are rare, and a straight scale would show the diagonal alone.
    stops = [0, 0.01, 0.1, 0.25, 0.5, 1]
    key = parts.labelled(np.sqrt(stops).tolist(), (percent(stop, exact=True) for stop in stops))
    ticks = range(0, len(chosen), -(-len(chosen) // 25))
    shown = [styles[chosen[tick]] for tick in ticks]
    numbers = [_swatch(style.colour, str(style.number)) for style in shown]
    stacked = [_swatch(style.colour, str(style.number), "<br>") for style in shown]

    across = parts.labelled(ticks, stacked) | parts.titled(f"The {side} child's topic")
    down = parts.labelled(ticks, numbers) | parts.titled(f"The {_SOURCES[side]}'s topic")
    return parts.figure(
        _cells(np.sqrt(matrix), worded, key, parts.pointed(texts)),
        [],
        f"Chance of a {side} child's topic, given its {_SOURCES[side]}'s",
        styles.values(),
        ["Over all topics, each row sums to 100%. Shading follows the square root of the chance."],
        height=64 + min(70 * len(chosen) + 60, 420),
        margin={"l": 60, "r": 60, "t": 60, "b": 4},
        xaxis=_bare(len(chosen)) | across | {"side": "top", "tickangle": 0},
        yaxis=_bare(len(chosen), True) | down,
    )


def plot_counts(
    counts: Floats | Ints,
    rows: Sequence[tuple[str, str]],
    columns: list[str],
    title: str,
    unit: str,
    notes: Sequence[str] = (),
) -> Figure:
    """A table of counts of `unit`, blank where NaN. `rows` have a label and a colour.

    A cell's `customdata` is `[row, column]`.
    """
    largest = max(int(np.nan_to_num(counts).max()), 1)
    worded = [["" if np.isnan(count) else f"{count:,.0f}" for count in row] for row in counts]
    texts = [
        [
            parts.hover(label, column, "" if np.isnan(count) else plural(count, unit))
            for column, count in zip(columns, row, strict=True)
        ]
        for (label, _), row in zip(rows, counts, strict=True)
    ]
    picks = [[[row, column] for column in range(len(columns))] for row in range(len(rows))]
    stops = sorted({0, largest // 2, largest})
    key = parts.labelled((stop / largest for stop in stops), (f"{stop:,}" for stop in stops))
    across, above = _column_names(columns, True)
    names = [fitted(label, 12, 200) for label, _ in rows]
    swatched = [_swatch(colour, name) for (_, colour), name in zip(rows, names, strict=True)]
    return parts.figure(
        _cells(counts / largest, worded, key, parts.pointed(texts, picks)),
        notes,
        title,
        remarks=[f"Shading and numbers: {unit}s."],
        height=above + max(_ROW_HEIGHT * len(rows), 70),
        margin={"l": _names_width(names), "r": 60, "t": above},
        xaxis=_bare(len(columns)) | across,
        yaxis=_bare(len(rows), True) | parts.labelled(range(len(rows)), swatched),
    )


def _names_width(names: list[str]) -> int:
    return 24 + round(max(text_width(name, 12) for name in names))


def _cells(shades: Floats, worded: list[list[str]], key: Trace, pointed: Trace) -> list[Trace]:
    """Cells shaded from 0 to 1, with their values written in them if there is room."""
    bar = {"thickness": 10, "outlinewidth": 0, "lenmode": "pixels", "y": 1, "yanchor": "top"}
    length = min(max(_ROW_HEIGHT * len(shades), 70 if len(key["tickvals"]) <= 3 else 130), 200)
    cells = {
        "type": "heatmap",
        "z": [parts.with_gaps(row) for row in shades.round(3)],
        "zmin": 0,
        "zmax": 1,
        "colorscale": _SHADES,
        "xgap": int(shades.shape[1] <= 70),
        "ygap": 1,
        "colorbar": bar | {"len": length, "tickvals": key["tickvals"], "ticktext": key["ticktext"]},
        **pointed,
    }
    if shades.shape[1] > _MOST_COLUMNS_WORDED:
        return [cells]

    def values(where: Any, font: Trace) -> Trace:
        rows, columns = (indices.tolist() for indices in np.nonzero(where))
        texts = [worded[row][column] for row, column in zip(rows, columns, strict=True)]
        placed = {
            "x": columns,
            "y": rows,
            "text": texts,
            "textfont": {"size": 11, "weight": 600, **font},
        }
        return {"type": "scatter", "mode": "text", **placed, **UNPOINTED}

    return [cells, values(shades <= 0.6, {}), values(shades > 0.6, {"color": "#FFFFFF"})]


def _column_names(labels: list[str], is_categories: bool) -> tuple[dict[str, Any], int]:
    """The axis along the top, and the height that it needs."""
    ticks = range(0, len(labels), 1 if is_categories else -(-len(labels) // _MOST_DATES))
    size = 9 if len(ticks) > 30 else 11
    texts = [fitted(labels[tick], size, 115) for tick in ticks]
    widest = max(text_width(text, size) for text in texts)
    is_slanted = widest * len(ticks) > 340
    axis = parts.labelled(ticks, (literal(text, 60) for text in texts)) | {
        "side": "top",
        "tickangle": -60 * is_slanted,
        "tickfont": {"size": size},
    }
    return axis, 20 + round(0.87 * widest) * is_slanted


def _bare(n_cells: int, is_downward: bool = False) -> dict[str, Any]:
    span = [-0.5, n_cells - 0.5]
    return {"range": span[::-1] if is_downward else span, "showgrid": False, "zeroline": False}


def _swatch(colour: str, text: str, gap: str = " ") -> str:
    return f'{literal(text, 60)}{gap}<span style="color:{colour}">■</span>'
