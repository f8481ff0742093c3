"""Charts of the tables in `rtm_explorer.features.train.tables`."""

from collections.abc import Sequence

import pandas as pd
from plotly.graph_objects import Bar, Figure, Scatter

from rtm.explore.labels import literal
from rtm.explore.palette import NEUTRAL, topic_colour
from rtm.explore.plots.parts import heading, when_saved
from rtm.explore.styles import TopicStyle
from rtm_explorer.features.train.tables import CHARGED, COHERENCE, FREE_ENERGY, NATS

_MAIN, _ACCENT = topic_colour(0), topic_colour(5)
_MARGIN = {"l": 0, "r": 10, "t": 30, "b": 0}
_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
_LONGEST_LABEL = 34
_CRITERIA = {
    FREE_ENERGY: "Free energy per word: higher is better",
    NATS: "Held-out nats per word: lower is better",
    COHERENCE: "Coherence (NPMI): higher is better",
}


def comparison_figure(table: pd.DataFrame) -> Figure:
    """A dot per model. RTM has two, joined: told its trees, and charged for them."""
    told = table[table[CHARGED] > table[NATS]]
    links = [
        Scatter(
            x=[row[NATS], row[CHARGED]],
            y=[row["model"]] * 2,
            mode="lines",
            line={"color": NEUTRAL, "dash": "dot"},
            hoverinfo="skip",
            showlegend=False,
        )
        for _, row in told.iterrows()
    ]

    def dots(rows: pd.DataFrame, column: str, name: str, colour: str, symbol: str) -> Scatter:
        return Scatter(
            x=rows[column],
            y=rows["model"],
            name=name,
            mode="markers",
            marker={
                "size": 13,
                "color": colour,
                "symbol": symbol,
                "line_width": 2 * (column == NATS),
            },
            hovertemplate="%{x:.3f} nats per word<extra></extra>",
        )

    return Figure(
        [
            *links,
            dots(table, CHARGED, "Told nothing", _MAIN, "circle"),
            dots(told, NATS, "Told the shapes of the trees", _ACCENT, "diamond-open"),
        ],
        {
            "title": heading("How well each model predicts held-out text"),
            "height": 250,
            "margin": _MARGIN,
            "legend": _LEGEND,
            "xaxis": {"title": _CRITERIA[NATS], "showgrid": True},
            "yaxis": {"categoryarray": table["model"][::-1], "type": "category"},
        },
    )


def sweep_figure(table: pd.DataFrame) -> Figure:
    """The three criteria side by side. Each point's x is its number of topics."""
    figure = Figure(layout={"height": 290, "margin": _MARGIN, "showlegend": False})
    suggested = table["topics"][table["suggested"]].item()
    figure.layout.title = heading(f"Numbers of topics compared: the dotted line is at {suggested}")
    figure.layout.meta = when_saved(width=1000)
    for index, (column, title) in enumerate(_CRITERIA.items()):
        axis, left = index + 1 if index else "", 0.355 * index
        figure.add_scatter(
            x=table["topics"],
            y=table[column],
            xaxis=f"x{axis}",
            yaxis=f"y{axis}",
            mode="lines+markers",
            line_color=_MAIN,
            marker={
                "size": [13 if chosen else 7 for chosen in table["suggested"]],
                "color": [_ACCENT if chosen else _MAIN for chosen in table["suggested"]],
                "opacity": 1,
                "line_width": 0,
            },
            hovertemplate="%{x} topics: %{y:.3f}<extra></extra>",
        )
        figure.layout[f"xaxis{axis}"] = {
            "domain": [left, left + 0.29],
            "anchor": f"y{axis}",
            "title": "Topics",
            "dtick": 1 if table["topics"].max() - table["topics"].min() < 10 else None,
        }
        figure.layout[f"yaxis{axis}"] = {"anchor": f"x{axis}"}
        place = {"xref": f"x{axis}", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        line = {"color": _ACCENT, "dash": "dot", "width": 1}
        figure.add_shape(type="line", x0=suggested, x1=suggested, line=line, **place)
        corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        figure.add_annotation(text=title, x=left, y=1.02, showarrow=False, font_size=14, **corner)
    return figure


def stability_figure(table: pd.DataFrame, styles: Sequence[TopicStyle], same: float) -> Figure:
    """A bar per topic, steadiest first, and a dot per seed. Custom data is the topic's index."""
    table = table.sort_values("stability", kind="stable")
    shown = [styles[index] for index in table.index]
    labels = [literal(style.label, _LONGEST_LABEL) for style in shown]
    seeds = [column for column in table if column.startswith("seed ")]
    bars = Bar(
        x=table["stability"],
        y=labels,
        orientation="h",
        marker_color=[style.colour for style in shown],
        customdata=[[index] for index in table.index],
        hovertemplate="Mean similarity %{x:.2f}<extra></extra>",
    )
    dots = Scatter(
        x=table[seeds].to_numpy().ravel(),
        y=[label for label in labels for _ in seeds],
        mode="markers",
        marker={"size": 6, "color": "white", "line": {"color": "#333333", "width": 1}},
        customdata=[[index] for index in table.index for _ in seeds],
        hovertemplate="One seed: %{x:.2f}<extra></extra>",
    )
    figure = Figure(
        [bars, dots],
        {
            "title": heading("How steadily each topic comes back from other seeds"),
            "meta": when_saved(
                [style for style in shown if len(style.label) > _LONGEST_LABEL],
                [f"Bars: means. Dots: single seeds. Dotted line: {same} alike."],
            ),
            "height": 70 + 22 * len(table),
            "margin": _MARGIN,
            "showlegend": False,
            "xaxis": {
                "range": [0, 1.02],
                "side": "top",
                "title": "Similarity to the matching topic of another seed",
            },
            "yaxis": {"type": "category", "dtick": 1, "range": [-0.6, len(table) - 0.4]},
        },
    )
    return figure.add_vline(same, line={"color": NEUTRAL, "dash": "dot", "width": 1})
