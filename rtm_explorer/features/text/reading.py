"""Changing how files are read: a table's columns, the encoding, what makes a document."""

import streamlit as st

import rtm
from rtm._core.wording import first_of, plural
from rtm.reading import Report
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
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
_FOR_TABLES = ("text_column", "id_column", "date_column", "date_order", "century", "header")
_PREVIEWED = 5
_MOST_COLUMNS = 6
_WIDTH = 250


def show(analysis: Analysis) -> None:
    current, reading = analysis.settings(steps.READING), analysis[steps.READING]
    report = reading.report

    def read_again(wanted: rtm.ReadSettings) -> str | None:
        return session.apply_if_new(analysis, steps.EVERY_MODEL, {steps.READING: wanted})

    with forms.SettingsForm("read", current) as form:
        with st.container(horizontal=True):
            if report.tables:
                for part in ("text", "id", "date"):
                    form.field(f"{part}_column", _columns(current, report, part), width=_WIDTH)
            form.field("encoding", _encodings(report), width=_WIDTH)
        form.fields(skip=() if report.tables else _FOR_TABLES)
        form.button("Read again and analyse", read_again)
    if lost := len(listed_unplaced(analysis)):
        literal.notice(
            f"The text as now read has no place for {plural(lost, 'correction')} of yours. "
            "Nothing is deleted: see the Changes page.",
            "warning",
        )
    _first_documents(reading.documents)


def _columns(current: rtm.ReadSettings, report: Report, part: str) -> dict[str | None, str]:
    names: dict[str | None, str] = {name: name for table in report.tables for name in table.names}
    guesses = dict.fromkeys(filter(None, (getattr(table, part) for table in report.tables)))
    is_guessed = getattr(current, f"{part}_column") is None
    found = f" ({', '.join(guesses) or 'none'})" if is_guessed else ""
    if part != "text":
        names[""] = "(none)"
    return {None: f"automatic{found}", **names}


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
