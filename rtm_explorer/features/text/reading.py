"""Changing how files are read: a table's columns, the encoding, what makes a document."""

import streamlit as st

import rtm
from rtm._core.wording import first_of, plural
from rtm.reading import Report
from rtm.reading.report import Columns
from rtm_explorer.features.text import roles
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.corrections import listed_unplaced

_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "mac_roman": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "shift_jis": "Japanese",
    "euc_jp": "Japanese",
    "gb18030": "Chinese",
    "big5": "Chinese",
    "cp949": "Korean",
}
_FOR_TABLES = ("answers", "date_order", "century", "header", "header_row")
_PREVIEWED = 5
_MOST_COLUMNS = 6
_WIDTH = 250


def show(analysis: Analysis) -> None:
    current, reading = analysis.settings(steps.READING), analysis[steps.READING]
    report = reading.report
    tables = roles.kinds(report.tables)
    table = _choose_table(tables)
    columns = forms.Form(f"roles-{tables.index(table) if table else 0}")

    def read_again(wanted: rtm.ReadSettings) -> str | None:
        chosen = roles.changed_settings(tables, table, current, columns.values()) if table else {}
        if (wanted.header, wanted.header_row) != (current.header, current.header_row):
            if chosen:
                raise rtm.InputError(
                    "A new header gives the columns other names. Change the header first, "
                    "and their roles afterwards."
                )
            chosen = roles.SETTINGS
        changes = {steps.READING: wanted.replace(**chosen)}
        return session.apply_if_new(analysis, steps.EVERY_MODEL, changes)

    def guess_again(wanted: rtm.ReadSettings) -> str | None:
        automatic = wanted.replace(**roles.SETTINGS)
        return session.apply_if_new(analysis, steps.EVERY_MODEL, {steps.READING: automatic})

    texts = roles.show(columns, table, current) if table else []
    with forms.SettingsForm("read", current) as form:
        with st.container(horizontal=True):
            if table and texts[1:]:
                form.field("answers", _answers(current, table), width=_WIDTH)
            if table:
                form.field("header_row")
            form.field("encoding", _encodings(report), width=_WIDTH)
        form.fields(skip=(*roles.SETTINGS, *(("answers",) if table else _FOR_TABLES)))
        with st.container(horizontal=True):
            form.button("Read again and analyse", read_again)
            if any(getattr(current, name) != value for name, value in roles.SETTINGS.items()):
                form.button(
                    "Choose the roles automatically", guess_again, "guess", type="secondary"
                )
    for lost, noun, page in (
        (len(listed_unplaced(analysis)), "correction", "Changes"),
        (CodedText.of(analysis).count_unplaced(), "coding", "Codes"),
    ):
        if lost:
            literal.notice(
                f"The text as now read has no place for {plural(lost, noun)} of yours. "
                f"Nothing is deleted: see the {page} page.",
                "warning",
            )
    _first_documents(reading.documents)


def _choose_table(tables: list[Columns]) -> Columns | None:
    if len(tables) < 2:
        return tables[0] if tables else None
    at = st.selectbox("Table", range(len(tables)), 0, lambda at: tables[at].source, width=500)
    return tables[at]


def _answers(current: rtm.ReadSettings, table: Columns) -> dict[str | None, str]:
    is_guessed = current.answers is None and len(table.texts) > 1
    found = f" ({'apart' if table.is_apart else 'together'})" if is_guessed else ""
    return {
        None: f"automatic{found}",
        "apart": "apart: a document for each",
        "together": "together: one document",
    }


def _encodings(report: Report) -> dict[str | None, str]:
    named: dict[str | None, str] = {
        name: f"{name} ({script})" for name, script in _ENCODINGS.items()
    }
    return {None: f"automatic ({', '.join(report.encodings) or 'none needed'})", **named}


def _first_documents(documents: list[rtm.Document]) -> None:
    literal.heading("The first documents, as now read")
    shown = documents[:_PREVIEWED]
    columns = list({name: None for document in shown for name in document.metadata})
    names = columns[:_MOST_COLUMNS]
    literal.table(
        ["Name", "Date", "Text", *names],
        (
            [each.id, each.date or "", each.text, *(each.metadata.get(name, "") for name in names)]
            for each in shown
        ),
    )
    cuts = (
        first_of(len(shown), len(documents), "document"),
        first_of(len(names), len(columns), "other column"),
    )
    if any(cuts):
        literal.caption(" ".join([*filter(None, cuts), "The Documents tab has them all."]))
