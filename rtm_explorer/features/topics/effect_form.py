"""Choosing what to compare, and what to allow for. A change is saved with the project at once."""

import re
from typing import Any

import streamlit as st

from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.adjusting.design import MOST_LEVELS
from rtm.explore.adjusting.variables import column_names, usual_comparison, variable
from rtm_explorer.features.topics import place
from rtm_explorer.kit import callbacks, forms
from rtm_explorer.pipeline.effects import Choice, choose, chosen
from rtm_explorer.storage.project import Project

_MOST_SEARCHES = 20
_MARKDOWN = re.compile(r"[\W_]+")
"""A label is read as Markdown, so a column's name keeps only its letters and digits there."""
_TREATMENTS = {"curve": "A smooth curve", "line": "A straight line", "categories": "Categories"}
_HELP = {
    "controls": "Groups are compared as if they were alike in these columns.",
    "moderator": "Make the comparison within each of its groups, and test whether it differs.",
    "weights": "A column of numbers that says how much each document counts.",
    "cluster": "A column that names the person or place, where one has several documents.",
}


def pick(project: Project, corpus: Corpus, with_searches: bool) -> Choice:
    """The project's choice or, until the user makes one, a likely comparison.

    Put it in a horizontal container.
    """
    stored = chosen(project) or Choice(compare=usual_comparison(corpus))
    columns = {name: name for name in column_names(corpus)}
    with forms.Form("effects") as form:
        compare = form.choice("compare", "Compare", columns, stored.compare, width=180)
        form.several(
            "controls",
            "Holding constant",
            list(columns),
            stored.controls,
            placeholder="Nothing",
            help=_HELP["controls"],
            width=300,
        )
        if with_searches:
            form.several(
                "searches",
                "Searches",
                [],
                stored.searches,
                placeholder="Type a word or phrase",
                accept_new_options=True,
                max_selections=_MOST_SEARCHES,
                width=260,
            )
        with st.popover("More choices", key="effects-more"):
            more = _more(form, corpus, stored, columns, compare)
        entered = form.take() or {}
    choice = Choice(
        compare=compare,
        controls=entered.get("controls", stored.controls),
        searches=entered.get("searches", stored.searches),
        **more,
    )
    if choice != stored:
        choose(project, choice)
        place.go(place.NO_EFFECT)
    return choice


def report_button(project: Project, choice: Choice) -> None:
    """A suggestion joins the report only when it is changed or added, not for being looked at."""
    is_saved = chosen(project) is not None
    st.button(
        "Take out of the report" if is_saved else "Add to the report",
        help="The comparison that you chose is in the report, the tables and the methods.",
        key=f"effects-{'drop' if is_saved else 'keep'}",
        type="tertiary",
        on_click=callbacks.lasting(lambda: choose(project, None if is_saved else choice)),
    )


def _more(
    form: forms.Form, corpus: Corpus, stored: Choice, columns: dict[str, str], compare: str
) -> dict[str, Any]:
    optional = dict([(None, "None"), *columns.items()])
    labels = {"moderator": "Moderator", "weights": "Survey weights", "cluster": "Cluster by"}
    more = {
        part: form.choice(part, label, optional, getattr(stored, part), help=_HELP[part])
        for part, label in labels.items()
    }
    used = dict.fromkeys([compare, more["moderator"], *form.content("controls")])
    treat_as: dict[str, str] = {}
    for name in (name for name in used if name in columns and _has_numbers(corpus, name)):
        usual = variable(corpus, name).treatment
        treatment = form.choice(
            f"treat-{name}",
            f"Treat {_MARKDOWN.sub(' ', name)} as",
            _TREATMENTS,
            stored.treat_as.get(name, usual),
        )
        treat_as |= {name: treatment} if treatment != usual else {}
    return more | {
        "treat_as": treat_as,
        "baseline": _baseline(form, corpus, stored, compare, treat_as),
    }


def _baseline(
    form: forms.Form, corpus: Corpus, stored: Choice, compare: str, treat_as: dict[str, Any]
) -> str | None:
    """Only categories have one to choose."""
    if compare not in column_names(corpus):
        return None
    column = variable(corpus, compare, treat_as.get(compare))
    if column.numbers is not None:
        return None
    labels = {label: label or "The first" for label in [None, *column.labels[:MOST_LEVELS]]}
    baseline = stored.baseline if stored.compare == compare else None
    return form.choice(f"baseline-{compare}", "Compare with", labels, baseline)


def _has_numbers(corpus: Corpus, name: str) -> bool:
    try:
        return len(variable(corpus, name, "line").labels) > 2
    except InputError:
        return False
