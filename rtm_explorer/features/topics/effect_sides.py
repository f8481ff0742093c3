"""The quotations on each side of one effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from rtm._core.wording import first_of, percent, plural
from rtm_explorer.features.topics import passages, place
from rtm_explorer.kit import literal
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.effects import Subject, tokens_of
from rtm_explorer.pipeline.named_model import NamedModel

if TYPE_CHECKING:
    from rtm.explore.adjusting.findings import Finding
    from rtm.explore.adjusting.variables import Level

_AT_A_TIME = 4


def show(named: NamedModel, subject: Subject, finding: Finding) -> None:
    cells = finding.comparison.cells
    for first in range(0, len(cells), 2):
        for at, column in enumerate(st.columns(2), first):
            with column:
                _side(named, subject, finding, *cells[at][1:], key=f"effect-side-{at}")


def _side(
    named: NamedModel,
    subject: Subject,
    finding: Finding,
    level: Level,
    within: Level | None,
    key: str,
) -> None:
    from rtm.explore.adjusting import sides

    series, corpus = finding.series, named.corpus
    documents = sides.side(finding.answer, level, within)
    cited, wanted = cited_columns(named.analysis.project, corpus), _AT_A_TIME * (place.page() + 1)
    is_topic = subject == "topics"
    if is_topic:
        excerpts, total = sides.topic_quotations(
            named.model, series.column, documents, wanted, cited
        )
    else:
        spans = tokens_of(named, subject, series)
        excerpts, total = sides.span_quotations(
            corpus, spans, series.column, documents, wanted, cited
        )
    literal.heading(f"Where {finding.answer.design.where(level, within)}")
    shown = first_of(len(excerpts), total, "passage", "best" if is_topic else "first")
    passages.show_cards(
        named,
        excerpts,
        key,
        f"{plural(documents.sum(), 'document')}. {shown if total else 'None has any of it.'}",
        len(excerpts) < total,
        {series.column: {"colour": series.colour, "label": series.label}},
        series.column if is_topic else -1,
        [f"{percent(each.share)} of its passage is this topic" * is_topic for each in excerpts],
    )
