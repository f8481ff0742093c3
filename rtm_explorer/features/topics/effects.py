"""Does a topic, a search or a code differ between groups, with other columns held constant?"""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

import streamlit as st

from rtm.errors import InputError
from rtm_explorer.features.topics import effect_sides, place
from rtm_explorer.kit import charts, literal
from rtm_explorer.kit.place import current, segmented
from rtm_explorer.pipeline.effects import Effects, Subject, effects
from rtm_explorer.pipeline.named_model import NamedModel

if TYPE_CHECKING:
    from rtm.explore.adjusting.answer import Answer
    from rtm.explore.adjusting.findings import Finding

_SUBJECT = "at_topics_effects_subject"
_SUBJECTS: dict[Subject, str] = {"topics": "Topics", "searches": "Searches", "codes": "Codes"}
_ALL_AT_ONCE, _FEW_DOTS = 3, 40
"""So many comparisons are drawn together, and more if they make only so many dots."""
_FEW_SENTENCES, _LIST_HEIGHT = 5, 440


def show(named: NamedModel) -> None:
    # These load SciPy's splines and statsmodels, which no other view needs.
    from rtm.explore.adjusting.variables import column_names
    from rtm_explorer.features.topics import effect_form

    if not column_names(named.corpus):
        literal.notice(
            "Effects compare groups of documents, and these have no dates or columns to tell them "
            "apart. Upload a table with a row for each text and columns such as age or party."
        )
        return
    project = named.analysis.project
    with st.container(horizontal=True, vertical_alignment="bottom"):
        subject = segmented(
            "Effects on", _SUBJECTS, _SUBJECT, on_change=lambda: place.go(place.NO_EFFECT)
        )
        choice = effect_form.pick(project, named.corpus, subject == "searches")
        effect_form.report_button(project, choice)
    if subject == "searches" and not choice.searches:
        literal.notice("Type a word or phrase under Searches, to compare how often it is used.")
        return
    try:
        found = effects(named, choice, subject)
    except InputError as error:
        literal.notice(str(error), "warning")
        return
    _results(named, subject, found)


def _results(named: NamedModel, subject: Subject, found: Effects) -> None:
    from rtm.explore.adjusting.findings import findings, title
    from rtm.explore.adjusting.tables import adjusted_table
    from rtm.explore.plots.effects import adjusted_figure, allowed_for, effects_figure

    answer = found.answer
    notes = allowed_for(answer), *answer.notes, _cluster_hint(answer)
    literal.caption(" ".join(filter(None, notes)))
    every = sorted(findings(*found), key=lambda finding: finding.rank)
    titles = [title(answer, comparison) for comparison in answer.comparisons]
    left, right = st.columns(2, gap="medium")
    with right:
        finding = _pick_finding(every, titles)
        literal.notice(finding.sentence)
        charts.chart(
            adjusted_figure(answer, finding.series),
            "adjusted-shares",
            lambda: adjusted_table(answer, [finding.series]),
        )
        effect_sides.show(named, subject, finding)
    drawn = _drawn_with(finding, len(found.series))
    with left:
        shown = f": {titles[drawn[0]]}" * (len(drawn) == 1)
        literal.heading(f"Differences by {answer.rows.compared.name}{shown}")
        if len(drawn) < len(titles):
            counted = f"{len(drawn)} of {len(titles):,} comparisons"
            literal.caption(f"{counted}. Choose another in the list.")
        charts.chart(
            effects_figure(answer, found.series, drawn, finding.series.column),
            "effects",
            found.table,
            on_click=_choose,
            hint="Click a dot to read both sides.",
        )
        literal.heading("In words")
        sentences = [each.sentence for each in every if each.index in drawn]
        items = "".join(
            f'<li dir="auto" style="margin-bottom: 0.6rem">{escape(sentence)}</li>'
            for sentence in sentences
        )
        is_long = len(sentences) > _FEW_SENTENCES
        with st.container(height=_LIST_HEIGHT if is_long else "content", border=is_long):
            st.html(f'<ul tabindex="0" aria-label="Each effect in words">{items}</ul>')


def _drawn_with(finding: Finding, n_series: int) -> list[int]:
    """All comparisons if they fit, or else its own at each level of the moderator, or it alone."""
    from rtm.explore.plots.effects import MOST_COMPARISONS

    every, own = finding.answer.comparisons, finding.comparison
    alike = [
        index
        for index, each in enumerate(every)
        if each.level is own.level and each.within_baseline is own.within_baseline
    ]
    most = min(max(_FEW_DOTS // n_series, _ALL_AT_ONCE), MOST_COMPARISONS)
    choices = list(range(len(every))), alike, [finding.index]
    return next(drawn for drawn in choices if len(drawn) <= most)


def _cluster_hint(answer: Answer) -> str:
    from rtm.explore.adjusting.variables import likely_cluster

    if answer.rows.cluster or not (name := likely_cluster(answer.measures.corpus)):
        return ""
    return f"If “{name}” names people with several documents, cluster by it under More choices."


def _pick_finding(every: list[Finding], titles: list[str]) -> Finding:
    """At first, the clearest."""
    by_place = {(finding.series.column, finding.index): finding for finding in every}
    labels = {finding.series.column: finding.series.label for finding in every}
    with st.container(horizontal=True):
        column = current(place.EFFECT_ON, labels)
        st.session_state[place.EFFECT_ON] = column
        column = place.select("Effect on", sorted(labels), place.EFFECT_ON, labels.__getitem__, 260)
        clearest = next(index for own, index in by_place if own == column)
        index = current(place.COMPARISON, range(len(titles)), clearest)
        if len(titles) > 1:
            st.session_state[place.COMPARISON] = index
            index = place.select(
                "Comparison", range(len(titles)), place.COMPARISON, titles.__getitem__, 300
            )
    return by_place[column, index]


def _choose(point: list[Any]) -> None:
    _, column, index = point
    place.go({"effect_on": column, "comparison": index})
