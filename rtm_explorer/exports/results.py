"""A project's tables, figures, report and methods, as files."""

from collections.abc import Iterator

from plotly.graph_objects import Figure

from rtm import explore
from rtm.errors import InputError
from rtm.explore import groups
from rtm.explore.series import MOST_CATEGORIES
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.figures import figure_files
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.report import html_report
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.effects import Effects, every_effect
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage.sheets import to_csv

TABLES = "tables"
_NOT_RESULTS = ("settings", "unplaced")
"""The methods list the settings, and the report lists what is unplaced."""


def files(analysis: Analysis, model_name: str, quotes: bool) -> dict[str, bytes]:
    """By their paths. Without `quotes`, only the topics' tables, and no passage of the text."""
    tables = {
        f"{TABLES}/{name}.csv": to_csv(table(analysis))
        for name, table in tables_in(analysis, model_name, quotes).items()
    }
    figures = dict(_figures(NamedModel(analysis, model_name)))
    texts = figure_files(f"Figures of {analysis.project.name}", figures) | {
        "report.html": html_report(analysis, model_name, quotes),
        "methods.txt": methods(analysis, model_name).text,
    }
    return tables | {name: text.encode() for name, text in texts.items()}


def tables_in(analysis: Analysis, model_name: str, quotes: bool) -> dict[str, catalogue.Table]:
    return {
        name: table
        for name, table in catalogue.tables_for(model_name).items()
        if catalogue.is_ready(analysis, table)
        and table.applies(analysis)
        and not (table.is_large or name in _NOT_RESULTS)
        and (quotes or table.model_name)
    }


def _figures(named: NamedModel) -> Iterator[tuple[str, Figure]]:
    model, styles, shown = named.model, named.styles, named.shown
    if not shown:
        return
    yield "topic-sizes", explore.plot_sizes(model, styles, topics=shown)
    for subject, found in every_effect(named).items():
        if not isinstance(found, InputError):
            yield from _effect_figures(subject, found)
    divided = groups.grouping(named.corpus)
    if divided.kind != "category" or len(divided.labels) <= MOST_CATEGORIES:
        for topic in shown:
            figure = explore.plot_prevalence(model, divided, names=styles, topics=topic)
            yield f"prevalence-of-topic-{topic + 1}", figure


def _effect_figures(subject: str, found: Effects) -> Iterator[tuple[str, Figure]]:
    """Every comparison, and the adjusted shares of each series that has a flagged effect."""
    from rtm.explore.adjusting.findings import findings
    from rtm.explore.plots.effects import MOST_COMPARISONS, adjusted_figure, effects_figure

    every = range(len(found.answer.comparisons))
    for part, first in enumerate(every[::MOST_COMPARISONS], 1):
        some = every[first : first + MOST_COMPARISONS]
        yield f"effects-on-{subject}-{part}", effects_figure(*found, some)
    for series in dict.fromkeys(each.series for each in findings(*found) if each.is_flagged):
        yield f"adjusted-{subject}-{series.column + 1}", adjusted_figure(found.answer, series)
