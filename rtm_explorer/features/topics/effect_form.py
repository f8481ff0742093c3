"""Choosing what to compare, and what to allow for. A change is saved with the project at once."""

from typing import Any

import numpy as np
import streamlit as st

from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.adjusting.variables import column_names, usual_comparison, variable
from rtm_explorer.kit import callbacks, forms, literal
from rtm_explorer.pipeline.effects import Choice, choose, chosen
from rtm_explorer.storage.project import Project

_MOST_SEARCHES = 20
_TREATMENTS = {"curve": "A smooth curve", "line": "A straight line", "categories": "Categories"}
_HELP = {
    "controls": "Groups are compared as if they were alike in these columns.",
    "moderator": "Make the comparison within each of its groups, and test whether it differs.",
    "weights": "A column of numbers that says how much each document counts.",
    "cluster": "A column that names the person or place, where one has several documents.",
}


def pick(project: Project, corpus: Corpus, with_searches: bool) -> Choice:
    """The project's choice or, until the user makes one, a likely comparison."""
    stored = chosen(project) or Choice(compare=usual_comparison(corpus))
    columns = {name: name for name in column_names(corpus)}
    with (
        forms.Form("effects") as form,
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        compare = form.choice("compare", "Compare", columns, stored.compare, width=200)
        form.several(
            "controls",
            "Holding constant",
            list(columns),
            stored.controls,
            placeholder="Nothing",
            help=_HELP["controls"],
            width=320,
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
                width=280,
            )
        with st.popover("More choices", key="effects-more"):
            more = _more(form, corpus, stored, columns, compare)
    entered = form.values()
    choice = Choice(
        compare=compare,
        controls=entered["controls"],
        searches=entered.get("searches", stored.searches),
        **more,
    )
    if choice != stored:
        choose(project, choice)
    return choice


def saved_note(project: Project, choice: Choice) -> None:
    """Put it in a horizontal container."""
    is_saved = chosen(project) is not None
    literal.caption(
        "This comparison is in the report, the tables and the methods paragraph."
        if is_saved
        else "This is a suggestion. Change it or keep it, and it joins the report and the methods."
    )
    st.button(
        "Take it out" if is_saved else "Keep it",
        key=f"effects-{'drop' if is_saved else 'keep'}",
        type="tertiary",
        on_click=callbacks.lasting(lambda: choose(project, None if is_saved else choice)),
    )


def _more(
    form: forms.Form, corpus: Corpus, stored: Choice, columns: dict[str, str], compare: str
) -> dict[str, Any]:
    optional = {None: "None", **columns}
    labels = {"moderator": "Moderator", "weights": "Survey weights", "cluster": "Cluster by"}
    more = {
        part: form.choice(part, label, optional, getattr(stored, part), help=_HELP[part])
        for part, label in labels.items()
    }
    used = dict.fromkeys([compare, more["moderator"], *form.content("controls")])
    treat_as = {}
    for name in (name for name in used if name in columns and _has_numbers(corpus, name)):
        usual = variable(corpus, name).treatment
        literal.caption(f"Treat {name} as")
        treatment = form.choice(
            f"treat-{name}",
            f"Treatment of column {list(columns).index(name) + 1}",
            _TREATMENTS,
            stored.treat_as.get(name, usual),
            label_visibility="collapsed",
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
    labels = {None: "The first"} | {
        column.labels[code]: column.labels[code]
        for code in np.unique(column.codes[column.codes >= 0])[:100]
    }
    baseline = stored.baseline if stored.compare == compare else None
    return form.choice(f"baseline-{compare}", "Compare with", labels, baseline)


def _has_numbers(corpus: Corpus, name: str) -> bool:
    try:
        return len(variable(corpus, name, "line").labels) > 2
    except InputError:
        return False
