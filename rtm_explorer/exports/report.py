"""One HTML file that holds the findings. It runs no script and fetches nothing."""

from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from rtm._core.wording import percent, plural
from rtm.errors import InputError
from rtm.explore import groups, summary
from rtm.explore.estimates import sizes, topic_prevalence
from rtm.explore.excerpts import best_passages
from rtm.explore.firmness import MEANING, firmness_of
from rtm.explore.maps import topic_map
from rtm_explorer import __version__, models
from rtm_explorer.exports.methods import methods
from rtm_explorer.features.text import tables
from rtm_explorer.features.topics.sparklines import sparklines
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.effects import Effects, every_effect
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.unplaced import unplaced

_PASSAGES = 3
_MOST_GROUPS = 12
_MOST_COLUMNS = 3


def html_report(analysis: Analysis, model_name: str = models.FIRST.id, quotes: bool = True) -> str:
    """The topics that are not hidden, and the methods. Without `quotes` it holds no passage."""
    named = NamedModel(analysis, model_name)
    corpus = named.corpus
    shown = [named.styles[topic] for topic in named.shown]
    divisions = [
        groups.grouping(corpus, axis)
        for axis in groups.axes(corpus)
        if axis not in (groups.DATE, groups.POSITION)
    ]
    tabled = [one for one in divisions if len(one.labels) <= _MOST_GROUPS][:_MOST_COLUMNS]
    covered = {groups.DOCUMENT, *(one.axis for one in tabled)}
    template = (files("rtm_explorer.exports") / "report.html").read_text("utf-8")
    return jinja2.Template(
        template, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    ).render(
        title=analysis.project.name,
        version=__version__,
        release=analysis.task(steps.TRAINING[model_name]).record.release,
        model_name=models.MODELS[model_name].title,
        percent=percent,
        plural=plural,
        hidden=len(named.used) - len(shown),
        set_aside=[named.styles[topic].label for topic in named.set_aside],
        firmness=None if named.model.firmness_ is None else MEANING,
        untabled=[one.title for one in divisions if one.axis not in covered],
        limits=(_MOST_COLUMNS, _MOST_GROUPS),
        unplaced=unplaced(analysis),
        quotes=quotes,
        facts=tables.summary(corpus) | _modelled(named),
        topics=[_topic(named, topic, tabled, quotes) for topic in named.shown],
        effects=[_effects(subject, found) for subject, found in every_effect(named).items()],
        circles=list(
            zip(
                shown,
                topic_map(named.model, named.styles, topics=named.shown).to_dict("records"),
                strict=True,
            )
        )
        if len(shown) > 2
        else [],
        left_out=tables.left_out(analysis).to_numpy().tolist() if quotes else [],
        methods=methods(analysis, model_name),
    )


def _modelled(named: NamedModel) -> dict[str, str]:
    """What this model saw, which may include the stop words."""
    is_modelled = named.model.modelled_
    return {
        "Modelled": f"{named.corpus.word_counts[is_modelled].sum():,}",
        "Vocabulary": f"{is_modelled.sum():,}",
    }


def _topic(
    named: NamedModel, topic: int, divisions: list[groups.Grouping], quotes: bool
) -> dict[str, Any]:
    model = named.model
    words, phrases = summary.headline(model, topic)
    cited = cited_columns(named.analysis.project, named.corpus)
    return {
        **vars(named.styles[topic]),
        "share": sizes(model)[topic],
        "words": words,
        "phrases": phrases,
        "coherence": summary.coherences(model)[topic],
        "firmness": firmness_of(model, topic),
        "stability": None if named.stability is None else named.stability[topic],
        "trend": lines[topic] if (lines := sparklines(model)) else None,
        "line": lines[topic] if (lines := sparklines(model, intervals=False)) else None,
        "divisions": {one.title: _by_group(named, topic, one) for one in divisions},
        "passages": best_passages(model, topic, _PASSAGES, columns=cited)[0] if quotes else [],
    }


def _effects(subject: str, found: Effects | InputError) -> dict[str, Any]:
    """Places are on one scale, in a box 200 wide."""
    if isinstance(found, InputError):
        notes = [f"The chosen comparison has no answer. {found}"]
        return {"subject": subject, "notes": notes, "comparisons": []}
    from rtm.explore.adjusting.findings import findings, title
    from rtm.explore.plots.effects import allowed_for, legend

    answer, every = found.answer, sorted(findings(*found), key=lambda finding: finding.rank)
    values = [0.0, *(x for f in every for x in (f.estimate, f.low, f.high, *f.run_range))]
    least, most = np.nanmin(values), np.nanmax(values)

    def placed(*amounts: float) -> list[float]:
        places = 6 + 188 * (np.array(amounts) - least) / (most - least or 1)
        return places[np.isfinite(places)].round(1).tolist()

    comparisons = [
        {
            "title": f"{answer.rows.compared.name}: {title(answer, comparison)}",
            "rows": [
                {
                    "finding": finding,
                    "zero": placed(0)[0],
                    "dot": placed(finding.estimate),
                    "ends": placed(finding.low, finding.high),
                    "runs": placed(*finding.run_range),
                }
                for finding in every
                if finding.index == index
            ],
        }
        for index, comparison in enumerate(answer.comparisons)
    ]
    notes = [allowed_for(answer), *answer.notes, *legend(answer)]
    return {"subject": subject, "notes": notes, "comparisons": comparisons}


def _by_group(named: NamedModel, topic: int, division: groups.Grouping) -> list[tuple[Any, ...]]:
    mean, low, high, documents = topic_prevalence(named.model, division)
    rows = zip(
        division.labels, documents, mean[:, topic], low[:, topic], high[:, topic], strict=True
    )
    return [row for row in rows if row[1]]
