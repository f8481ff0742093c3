"""How a training run went."""

import pandas as pd
from plotly.graph_objects import Figure, Scatter

from rtm.explore.palette import topic_colour
from rtm.explore.plots.parts import heading


def free_energy_figure(table: pd.DataFrame, model_title: str) -> Figure:
    return Figure(
        Scatter(x=table["iteration"], y=table["free energy"], line_color=topic_colour(0)),
        {
            "title": heading(f"Training {model_title}: free energy by iteration"),
            "height": 240,
            "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
            "xaxis_title": "Iteration",
            "yaxis_title": "Free energy (nats; higher is better)",
        },
    )
