"""The documents as dots, coloured by their main topic."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from rtm.document import Document
from rtm.explore.labels import literal
from rtm.explore.styles import TopicStyle
from rtm_explorer.features.topics.trend_chart import DOCUMENT

MOST_DOTS = 3000


def document_figure(
    table: pd.DataFrame, documents: Sequence[Document], styles: Sequence[TopicStyle]
) -> go.Figure:
    """`table` is a `document_map`. Past `MOST_DOTS`, an even sample of it is drawn."""
    drawn = table.iloc[:: -(-len(table) // MOST_DOTS)]
    traces = [
        {
            "mode": "markers",
            "name": literal(style.label, 40),
            "x": own["x"].tolist(),
            "y": own["y"].tolist(),
            "customdata": [[DOCUMENT, index] for index in own.index],
            "hovertext": [literal(documents[index].id, 60) for index in own.index],
            "hoverinfo": "text+name",
            "hoverlabel": {"namelength": -1},
            "marker": {"color": style.colour, "size": 9 if len(drawn) < 500 else 5, "opacity": 0.8},
        }
        for style in styles
        if len(own := drawn[drawn["topic"] == style.number])
    ]
    axis = {"visible": False}
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    layout = {"height": 460, "margin": margin, "xaxis": axis, "yaxis": axis, "showlegend": True}
    return go.Figure(traces, layout)
