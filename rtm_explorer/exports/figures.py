"""Plotly figures as files, written with no browser."""

import json
from collections.abc import Mapping

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from rtm_explorer.kit.view_file import SavedView, as_html

_INTRO = "Under each figure, SVG and PNG save it for a paper."


def figure_files(title: str, figures: Mapping[str, Figure]) -> dict[str, str]:
    """The text of each file, by its name. The figures are saved under their keys.

    Only a browser can run plotly, so this is one offline page that draws them as the app does.
    """
    data = {name: json.loads(figure.to_json()) for name, figure in figures.items()}
    return {"figures.html": as_html(SavedView("kit/figures", data, title, _INTRO), get_plotlyjs())}
