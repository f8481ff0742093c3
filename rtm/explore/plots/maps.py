"""Topics, groups, words and documents on a plane."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from rtm._core.arrays import Floats, Ints
from rtm._core.wording import first_of, percent, plural, shortened
from rtm.explore import maps
from rtm.explore.estimates import topic_prevalence
from rtm.explore.groups import By, grouping
from rtm.explore.labels import literal
from rtm.explore.palette import NEUTRAL, lightened
from rtm.explore.plots import parts
from rtm.explore.plots.parts import MARK, UNPOINTED, Trace
from rtm.explore.plots.placing import label_sides, spread_out, text_width
from rtm.explore.styles import Names, Topics, TopicStyle, styles_of
from rtm.explore.summary import word_split
from rtm.topics import TopicModel

_HEIGHT = 450
_NARROW, _WIDE = (780, _HEIGHT), (1180, _HEIGHT)
_ROOMY = (1180, 520)
_LARGEST_RADIUS = 60
_MANY_CIRCLES = 25
_MOST_DOTS = 3000
_LONGEST_IN_LEGEND = 48
_NO_UNITS = "Only nearness has meaning, so the axes have no units."


def plot_topic_map(
    model: TopicModel,
    names: Names = None,
    *,
    topics: Topics = None,
    word: str | None = None,
    chosen: int | None = None,
) -> Figure:
    """`topic_map`, with a line from each topic to its nearest, and the `chosen` topic marked.

    Areas show the topics' sizes, or how a `word` divides among them. `customdata` is `[topic]`.
    """
    styles = styles_of(model, names, topics, unused=False)
    table = maps.topic_map(model, names, topics=list(styles))
    areas = word_split(model, word)[table.index] if word else table["share of words"].to_numpy()
    whole = f"the uses of “{shortened(word, 30)}”" if word else "the modelled words"
    circles = table.assign(
        style=list(styles.values()),
        area=areas,
        hover=[
            parts.hover(style.label, f"{percent(area)} of {whole}")
            for style, area in zip(styles.values(), areas, strict=True)
        ],
        pick=[[topic] for topic in styles],
    )
    nearest = pd.Index(table["topic"]).get_indexer(pd.Index(table["nearest topic"]))
    title = f"Topic map: the uses of “{word}”" if word else "Topic map"
    remarks = [
        "Topics that share words lie near, and a line joins each to its nearest.",
        f"Ringed: {styles[chosen].label}." if chosen in styles else "",
    ]
    notes = [f"Areas: shares of {whole}."]
    return _circles(circles, nearest, _NARROW, title, notes, remarks, chosen)


def plot_group_map(
    model: TopicModel,
    by: By = None,
    period: str | None = None,
    *,
    names: Names = None,
    topics: Topics = None,
) -> Figure:
    """`group_map`, each group numbered for its main topic. `customdata` is `[group, topic]`."""
    styles = styles_of(model, names, topics, unused=False)
    divided = grouping(model.corpus_, by, period)
    table = maps.group_map(model, divided, names=names, topics=list(styles))
    numbered = {style.number: topic for topic, style in styles.items()}
    main = [numbered[number] for number in table["topic"]]
    rows = zip(table["group"], table["share of words"], main, strict=True)
    circles = table.assign(
        name=table["group"],
        style=[styles[topic] for topic in main],
        area=table["share of words"],
        hover=[
            parts.hover(name, f"{percent(share)} of the text", f"Main topic: {styles[k].label}")
            for name, share, k in rows
        ],
        pick=[list(pair) for pair in zip(table.index.tolist(), main, strict=True)],
    )
    n_groups = np.count_nonzero(topic_prevalence(model, divided).documents)
    notes = ["Areas: shares of the text.", first_of(len(table), n_groups, "group", "largest")]
    remarks = [
        "Groups with like topics lie near, and a line joins each to its nearest.",
        "A number is a group's main topic.",
    ]
    nearest, title = maps.group_places(model, divided)[3], f"Map of the text, by {divided.title}"
    return _circles(circles, nearest, _WIDE, title, notes, remarks)


def plot_word_map(model: TopicModel, names: Names = None, *, topics: Topics = None) -> Figure:
    """`word_map`, sized by uses, with their topics' numbers. `customdata` is `[word]`."""
    styles = styles_of(model, names, topics, unused=False)
    table = maps.word_map(model, names, topics=list(styles))
    table = table.sort_values("uses", ascending=False, kind="stable")
    roots = np.sqrt(table["uses"].to_numpy())
    fonts = np.interp(roots, [roots.min(), roots.max()], [12, 20]).round()
    widths = [text_width(shortened(w, 24), s) for w, s in zip(table["word"], fonts, strict=True)]
    digits = table["topic"].astype(str).str.len().to_numpy()
    boxes = np.c_[np.add(widths, 10) + fonts * (0.2 + 0.4 * digits), 1.2 * fonts + 6]
    centres = spread_out(_in_pixels(table, _ROOMY, (60, 20)), boxes, _ROOMY).round(1)
    fits = np.isfinite(centres[:, 0])
    table, fonts, boxes, (x, y) = table[fits], fonts[fits], boxes[fits], centres[fits].T
    numbered = {style.number: style for style in styles.values()}
    main, words = [numbered[number] for number in table["topic"]], table["word"].tolist()
    texts = [
        parts.hover(word, f"{plural(uses, 'use')}, mostly in {style.label}")
        for word, uses, style in zip(words, table["uses"], main, strict=True)
    ]
    # Bars are the only marks that hold text, shrink it to fit, and take a click anywhere on it.
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": y.tolist(),
        "width": boxes[:, 1].tolist(),
        "base": (x - boxes[:, 0] / 2).tolist(),
        "x": boxes[:, 0].tolist(),
        "text": [
            f'{literal(word, 24)}<span style="font-size:70%"> {style.number}</span>'
            for word, style in zip(words, main, strict=True)
        ],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": fonts.tolist(), "color": "#000000"},
        "marker": {
            "color": [lightened(style.colour, 0.55) for style in main],
            "line": {"width": 0},
        },
        **parts.pointed(texts, [[word] for word in words]),
    }
    notes = [
        f"Up to {plural(maps.words_mapped(len(styles)), 'word')} from each topic.",
        first_of(maps.MOST_WORDS, len(styles), "topic"),
        f"No room for {plural((~fits).sum(), 'more word')}." * (not fits.all()),
    ]
    remarks = ["A word grows with its uses, and is numbered for its main topic.", _NO_UNITS]
    return parts.figure(
        [trace], notes, "Word map", main, remarks, barmode="overlay", **_plane(_ROOMY)
    )


def plot_document_map(model: TopicModel, names: Names = None, *, topics: Topics = None) -> Figure:
    """`document_map`, or an even sample of a large one. `customdata` is `[document]`."""
    styles = styles_of(model, names, topics, unused=False)
    table, documents = maps.document_map(model, names, topics=list(styles)), model.corpus_.documents
    drawn = table.iloc[:: -(-len(table) // _MOST_DOTS)]
    indices, (x, y, main) = drawn.index.to_numpy(), drawn[["x", "y", "topic"]].to_numpy().T
    present = {k: style for k, style in sorted(styles.items()) if (main == style.number).any()}
    members, size = [main == style.number for style in present.values()], 9 - 4 * (len(x) >= 500)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": literal(style.label, _LONGEST_IN_LEGEND),
            "x": x[own].round(4).tolist(),
            "y": y[own].round(4).tolist(),
            "marker": {
                "color": style.colour,
                "symbol": parts.symbol(k),
                "size": size,
                "opacity": 0.8,
            },
            **parts.pointed(
                [parts.hover(documents[index].id, style.label) for index in indices[own]],
                indices[own, None].tolist(),
            ),
        }
        for (k, style), own in zip(present.items(), members, strict=True)
    ]
    middles = np.array([_middlemost(np.c_[x[own], y[own]]) for own in members]).round(4)
    numbers = UNPOINTED | {
        "type": "scatter",
        "mode": "text",
        "x": middles[:, 0].tolist(),
        "y": middles[:, 1].tolist(),
        "text": [f"<b>{style.number}</b>" for style in present.values()],
        "textposition": "top center",
        "textfont": {"size": 14},
    }
    empty = len(documents) - len(table)
    notes = [
        f"Showing an even sample: {len(drawn):,} of {len(table):,} documents."
        * (len(drawn) < len(table)),
        f"No modelled words, so not drawn: {plural(empty, 'document')}." * bool(empty),
    ]
    height, axis = min(max(_HEIGHT, 20 * len(traces) + 20), 2 * _HEIGHT), {"visible": False}
    remarks = [
        "Each mark is a document, drawn for its main topic. A number stands amid that topic's.",
        f"Documents with like topics lie near. {_NO_UNITS}",
    ]
    layout: dict[str, Any] = {"height": height, "xaxis": axis, "yaxis": axis, "showlegend": True}
    cut = [style for style in present.values() if len(style.label) > _LONGEST_IN_LEGEND]
    return parts.figure([*traces, numbers], notes, "Document map", cut, remarks, _WIDE[0], **layout)


def _middlemost(points: Floats) -> Floats:
    return points[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]


def _circles(
    table: pd.DataFrame,
    nearest: Ints,
    area: tuple[int, int],
    title: str,
    notes: list[str],
    remarks: list[str],
    chosen: int | None = None,
) -> Figure:
    """`table` has an x, y, area, name, style, hover and pick for each circle."""
    is_many = len(table) > _MANY_CIRCLES
    centres = _in_pixels(table, area, (80, 36 if is_many else _LARGEST_RADIUS + 4))
    ends = np.stack([centres, centres[nearest]], axis=1).tolist()
    x, y = ([v for pair in ends for v in (pair[0][axis], pair[1][axis], None)] for axis in (0, 1))
    line = {"color": parts.translucent(NEUTRAL, 0.45), "width": 1}
    links = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, **UNPOINTED}

    order = np.argsort(-table["area"].to_numpy(), kind="stable")
    table, centres = table.iloc[order], centres[order]
    roots = np.sqrt(table["area"].to_numpy())
    radii = roots * min(100, 30 * np.sqrt(len(table)) + 20, _LARGEST_RADIUS / max(roots[0], 1e-6))
    styles: list[TopicStyle] = table["style"].tolist()
    marked = list(zip(styles, table.index == chosen, strict=True))
    placed = {"type": "scatter", "mode": "markers+text", "cliponaxis": False}
    placed |= dict(zip("xy", centres.T.tolist(), strict=True))
    circles = placed | {
        "text": [f"<b>{style.number}</b>" for style in styles],
        "marker": {
            "size": (2 * radii).clip(1).round(1).tolist(),
            "color": [parts.translucent(s.colour, 0.75 if on else 0.45) for s, on in marked],
            "opacity": 1,
            "line": {
                "color": [MARK if on else style.colour for style, on in marked],
                "width": [4 if on else 1 for _, on in marked],
            },
        },
        **parts.pointed(table["hover"].tolist(), table["pick"].tolist()),
    }
    most = 17 if is_many and area == _NARROW else 26
    sides = label_sides(centres, radii, [shortened(name, most) for name in table["name"]], area)
    labels: Trace = placed | {
        "text": [literal(n, most) * bool(s) for n, s in zip(table["name"], sides, strict=True)],
        "textposition": [side or "middle center" for side in sides],
        # Plotly sets text a quarter of a radius beyond its marker.
        "marker": {"size": (1.6 * radii.clip(8)).round(1).tolist(), "opacity": 0},
        **UNPOINTED,
    }
    if unnamed := sides.count(None):
        notes = [*notes, f"No room for {plural(unnamed, 'name')}."]
    traces, remarks = [links, circles, labels], [*remarks, _NO_UNITS]
    return parts.figure(traces, [" ".join(notes)], title, styles, remarks, **_plane(area))


def _in_pixels(table: pd.DataFrame, area: tuple[int, int], margins: tuple[int, int]) -> Floats:
    return (margins + table[["x", "y"]].to_numpy() * (area - 2 * np.array(margins))).round(1)


def _plane(area: tuple[int, int]) -> dict[str, Any]:
    across, up = ({"visible": False, "range": [0, side]} for side in area)
    return {"saved_width": area[0], "height": area[1], "xaxis": across, "yaxis": up}
