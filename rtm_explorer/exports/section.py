"""The Project page's downloads: tables, the report and the methods paragraph."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rtm_explorer import models
from rtm_explorer.exports import catalogue, codings
from rtm_explorer.exports.methods import methods
from rtm_explorer.kit import callbacks, downloads, literal, place, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.files import codebook_file
from rtm_explorer.pipeline.exchange.quotations import quotations_file
from rtm_explorer.pipeline.unplaced import unplaced
from rtm_explorer.storage import sheets


def export_section(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Export", anchor=False, width="content")
        titles = models.TOPIC_MODEL_TITLES
        model_name = place.select(
            "Model", list(titles), "at_model", lambda name: f"Topics of {titles[name]}"
        )
    if not analysis.has(steps.CORPUS):
        literal.notice("There is nothing to export until the text has been read.")
        return
    if count := len(unplaced(analysis)):
        literal.notice(f"{catalogue.unplaced_notice(count)} See Unplaced, here or in the report.")
    tables, documents = st.columns(2, gap="large")
    with tables:
        _tables(analysis, model_name)
    with documents:
        coded_work(analysis)
        _report(analysis, model_name)
        _record(analysis, model_name)
        _methods(analysis, model_name)


def coded_work(analysis: Analysis) -> None:
    """The files for other programs. The Codes page offers them too."""
    text = CodedText.of(analysis)
    literal.heading("Codes and codings")
    as_nvivo = codings.has_wide_characters(text.corpus) and place.checkbox(
        "The project is for NVivo",
        "at_for_nvivo",
        help="This text has emoji or rare characters. NVivo counts each as two, where the standard "
        "counts one, and would show the codings after it shifted.",
    )
    with st.container(horizontal=True):
        _download(
            analysis,
            "Project (.qdpx)",
            "coded.qdpx",
            lambda: codings.refi_project(analysis, as_nvivo),
        )
        _download(
            analysis,
            "Codebook (.qdc)",
            "codebook.qdc",
            lambda: codebook_file(text.annotations),
            disabled=not len(text.codebook),
        )
        _download(
            analysis,
            "Quotations for Word",
            "quotations.docx",
            lambda: quotations_file(CodedText.of(analysis)),
            disabled=not len(text.codebook),
        )
    literal.caption(
        "A .qdpx is for NVivo, MAXQDA, ATLAS.ti or QualCoder. It holds the whole texts, their "
        "metadata, codes, codings, memos and labelled segments, but no models."
    )


def _tables(analysis: Analysis, model_name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading("Tables")
        _download(
            analysis,
            "Workbook of all tables",
            "tables.xlsx",
            lambda: catalogue.workbook(analysis, model_name),
            help="All but the two largest: passage shares and change probabilities.",
        )
    for name, table in catalogue.tables_for(model_name).items():
        if not table.applies(analysis):
            continue
        with st.container(horizontal=True, vertical_alignment="center", key=f"export-{name}"):
            st.markdown(f"**{table.title}**  \n:small[:gray[{table.holds}]]", width="stretch")
            if catalogue.is_ready(analysis, table):
                _table_buttons(analysis, name, table)
            else:
                st.button(
                    "Compute",
                    key=f"compute-{name}",
                    disabled=session.is_busy(analysis),
                    on_click=callbacks.lasting(partial(session.apply, analysis, table.needs)),
                )
    literal.caption(
        "For Excel, choose XLSX: it keeps an id such as 007 as it is, and continues on further "
        f"sheets after {sheets.SHEET_ROWS:,} rows. CSV suits R or Python, and is far quicker for a "
        "table with a row for each word."
    )


def _table_buttons(analysis: Analysis, name: str, table: catalogue.Table) -> None:
    _download(analysis, "CSV", f"{name}.csv", lambda: sheets.to_csv(table(analysis)))
    _download(
        analysis, "XLSX", f"{name}.xlsx", lambda: sheets.to_xlsx({table.title: table(analysis)})
    )


def _report(analysis: Analysis, model_name: str) -> None:
    from rtm_explorer.exports.report import html_report

    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading("Report")
        quotes = st.checkbox(
            "Quote passages",
            True,
            help="Without them, the report still lists words, phrases and the names of groups.",
        )
        _download(
            analysis,
            "HTML report",
            "report.html",
            lambda: html_report(analysis, model_name, quotes),
            disabled=not analysis.has(steps.TRAINING[model_name]),
        )
    literal.caption(
        "One file that opens offline and prints: each topic with its name, note, words, trend and "
        "groups, and the methods."
    )


def _record(analysis: Analysis, model_name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading("Record for reviewers")
        texts = st.checkbox(
            "Include the texts",
            True,
            help="The original files, with names as they were before any renaming. Without them, "
            "the record quotes no passage, and its script asks for the files.",
        )

        def make() -> bytes:
            from rtm_explorer.exports.record import record

            return record(analysis, model_name, texts)

        is_untrained = not analysis.has(steps.TRAINING[model_name])
        _download(analysis, "Zip file", "record.zip", make, disabled=is_untrained)
    literal.caption(
        "The tables, figures, report and methods, with a short script that reproduces them."
    )


def _methods(analysis: Analysis, model_name: str) -> None:
    text = methods(analysis, model_name).text
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading("Methods paragraph")
        _download(analysis, "Text file", "methods.txt", lambda: text)
    st.code(text, language=None, wrap_lines=True, height=380)


def _download(
    analysis: Analysis,
    label: str,
    name: str,
    data: Callable[[], bytes | str],
    help: str | None = None,
    disabled: bool = False,
) -> None:
    stem, extension = name.split(".")
    file_name = sheets.file_name(f"{analysis.project.name[:40]} {stem}", extension)
    downloads.button(label, file_name, data, f"download-{stem}-{extension}", help, disabled)
