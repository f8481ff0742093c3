"""The import report: what was read, what was left out and why, and what is still ambiguous."""

from functools import partial
from html import escape

import streamlit as st

from rtm._core.wording import first_of
from rtm.reading import Report
from rtm.text import notices
from rtm_explorer.features.text import tables
from rtm_explorer.kit import callbacks, downloads, literal, session, topic_meaning
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_ROWS = 100
_NEXT = {"grammar": "Phrases", "topics": "Topics", "changes": "Changes of subject"}


def show(analysis: Analysis) -> None:
    corpus, report = analysis.corpus, analysis[steps.READING].report
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading(analysis.project.name)
        for page, label in _NEXT.items():
            st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")
    _questions(analysis, report)
    for notice in notices(corpus):
        literal.notice(notice, "warning")
    topic_meaning.suggest(analysis)
    figures = "".join(
        f"<div><dt>{name}</dt><dd>{escape(value)}</dd></div>"
        for name, value in tables.summary(corpus).items()
    )
    st.html(f'<dl class="rtm-figures">{figures}</dl>')
    literal.caption(analysis.sample.credit if analysis.sample else tables.how_read(report))
    files, words = st.columns([6, 5], gap="large")
    with files:
        literal.heading("Files, rows and documents")
        if notes := tables.notes(corpus, report, brief=True):
            literal.table(["What", "Status", "Why"], notes[:_MOST_ROWS])
        else:
            literal.notice("Everything was read, and there are no duplicates.", "success")
        if cut := first_of(_MOST_ROWS, len(notes), "note"):
            literal.caption(f"{cut} The download has them all.")
    with words:
        literal.heading("Words that are not modelled")
        if classes := tables.word_classes(corpus):
            literal.table(["Kind", "Uses", "Commonest"], classes)
            if exception := tables.stop_word_models(analysis):
                literal.caption(f"As trained now, {exception} does model the stop words.")
        else:
            literal.notice("Every word is modelled.", "success")
    downloads.table("import-report", lambda: tables.left_out(analysis), "Download this report")


def _questions(analysis: Analysis, report: Report) -> None:
    settings = analysis.settings(steps.READING)
    for question in report.questions:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.notice(f"{question.text} Until you say, {question.meanwhile}.", "warning")
            for label, value in question.answers.items():
                changes = {steps.READING: settings.replace(**{question.setting: value})}
                answer = partial(session.apply, analysis, steps.EVERY_MODEL, changes)
                st.button(
                    label,
                    f"answer-{question.setting}-{label}",
                    on_click=callbacks.lasting(answer),
                    disabled=session.is_busy(analysis),
                )
