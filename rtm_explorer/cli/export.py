"""The `export` command: the Project page's downloads, written to a file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rtm._core.atomic import replacing
from rtm.errors import InputError
from rtm_explorer.cli import effects
from rtm_explorer.cli.command import require_writable, run_steps
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis


def add_flags(parser: ArgumentParser) -> None:
    from rtm_explorer.exports.catalogue import TABLES

    add = parser.add_argument
    add(
        "--to",
        type=Path,
        required=True,
        metavar="FILE",
        help=".xlsx: every table, or one; .csv: one table; .html: the report; .txt: the methods; "
        ".zip: the record for reviewers",
    )
    add("--table", choices=list(TABLES), metavar="NAME", help=f"one of: {', '.join(TABLES)}")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    add(
        "--without-texts",
        action="store_true",
        help="leave files and quotations out of a record or report",
    )
    effects.add_question_flags(parser)


def write(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.exports.catalogue import unplaced_notice
    from rtm_explorer.pipeline.unplaced import unplaced

    kind = flags.to.suffix.lower()
    if kind not in ((".csv", ".xlsx") if flags.table else (".xlsx", ".html", ".txt", ".zip")):
        raise InputError("--to takes .xlsx, .html, .txt or .zip; with --table, .csv or .xlsx.")
    require_writable(flags.to, flags.overwrite)
    effects.adopt(analysis, flags)
    data = _one_table(analysis, flags, kind) if flags.table else _whole(analysis, flags, kind)
    with replacing(flags.to) as file:
        file.write(data)
    is_listed = flags.table == "unplaced" or (not flags.table and kind != ".txt")
    if not is_listed and (count := len(unplaced(analysis))):
        print(unplaced_notice(count), "Export --table unplaced for the list.", file=sys.stderr)


def _one_table(analysis: Analysis, flags: Namespace, kind: str) -> bytes:
    from rtm_explorer.exports import catalogue
    from rtm_explorer.storage import sheets

    table = (catalogue.TABLES | catalogue.tables_for(flags.model))[flags.table]
    run_steps(analysis, table.needs, flags)
    frame = table(analysis)
    return sheets.to_csv(frame) if kind == ".csv" else sheets.to_xlsx({table.title: frame})


def _whole(analysis: Analysis, flags: Namespace, kind: str) -> bytes:
    from rtm_explorer.exports import catalogue, methods, report

    if kind == ".zip":
        from rtm_explorer.exports.record import record

        run_steps(analysis, [steps.TRAINING[flags.model]], flags)
        return record(analysis, flags.model, texts=not flags.without_texts)
    tables = catalogue.tables_for(flags.model).values()
    needs = [step for table in tables if not table.is_on_request for step in table.needs]
    run_steps(analysis, [steps.TRAINING[flags.model], *needs], flags)
    if kind == ".xlsx":
        return catalogue.workbook(analysis, flags.model)
    if kind == ".html":
        return report.html_report(analysis, flags.model, not flags.without_texts).encode()
    return methods.methods(analysis, flags.model).text.encode()
