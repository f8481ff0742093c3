"""Changing how files are read: a table's columns, the encoding, what makes a document."""

import streamlit as st

import rtm
from rtm.reading import Report
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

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
_FOR_TABLES = ("date_order", "century", "header")
_PREVIEWED = 5


def show(analysis: Analysis) -> None:
    current, reading = analysis.settings(steps.READING), analysis[steps.READING]
    report, key = reading.report, f"read-{analysis.key(steps.READING)}"
    with st.container(horizontal=True):
        chosen = _columns(current, report, key) if report.tables else {}
        chosen["encoding"] = _choose(
            "encoding",
            current,
            key,
            {None: f"automatic ({', '.join(report.encodings) or 'none needed'})"}
            | {name: f"{name} ({script})" for name, script in _ENCODINGS.items()},
        )
    edited = forms.settings_form(current, key, skip=[*chosen, *_skipped(report)])
    wanted = edited and edited.replace(**chosen)
    st.button(
        "Read again and analyse",
        type="primary",
        disabled=wanted in (None, current) or session.is_busy(analysis),
        on_click=session.apply,
        args=(analysis, steps.EVERY_MODEL, {steps.READING: wanted}),
    )
    literal.heading("The first documents, as now read")
    shown = reading.documents[:_PREVIEWED]
    names = list({name: None for document in shown for name in document.metadata})[:6]
    literal.table(
        ["Name", "Date", "Text", *names],
        (
            [each.id, each.date or "", each.text, *(each.metadata.get(name, "") for name in names)]
            for each in shown
        ),
    )


def _skipped(report: Report) -> tuple[str, ...]:
    return () if report.tables else ("text_column", "id_column", "date_column", *_FOR_TABLES)


def _columns(current: rtm.ReadSettings, report: Report, key: str) -> dict[str, str | None]:
    names: dict[str | None, str] = {name: name for table in report.tables for name in table.names}
    chosen = {}
    for part in ("text", "id", "date"):
        field = f"{part}_column"
        guesses = dict.fromkeys(filter(None, (getattr(table, part) for table in report.tables)))
        found = f" ({', '.join(guesses) or 'none'})" if getattr(current, field) is None else ""
        choices = {None: f"automatic{found}"} | names | ({} if part == "text" else {"": "(none)"})
        chosen[field] = _choose(field, current, key, choices)
    return chosen


def _choose(
    field: str, current: rtm.ReadSettings, key: str, labels: dict[str | None, str]
) -> str | None:
    described, value = rtm.ReadSettings.model_fields[field], getattr(current, field)
    # By position, since a select box takes None for "nothing chosen".
    values = list(dict.fromkeys([*labels, value]))
    return values[
        st.selectbox(
            str(described.title),
            range(len(values)),
            values.index(value),
            lambda index: labels.get(values[index], str(values[index])),
            key=f"{key}-{field}",
            help=described.description,
            width=250,
        )
    ]
