"""The `export` command: the Project page's downloads, written to a file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rtm._core.atomic import replacing
from rtm._core.wording import listed
from rtm.errors import InputError
from rtm_explorer.cli import effects
from rtm_explorer.cli.command import (
    SEGMENT_STEPS,
    TOPIC_STEPS,
    Command,
    require_writable,
    run_steps,
)
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_CODED = (".qdpx", ".qdc", ".docx")


def add_flags(parser: ArgumentParser) -> None:
    from rtm_explorer.exports.catalogue import TABLES

    add = parser.add_argument
    add(
        "--to",
        type=Path,
        required=True,
        metavar="FILE",
        help=".xlsx: every table, or one; .csv: one table; .html: the report; .txt: the methods; "
        ".zip: the record for reviewers; .qdpx: texts and codings, as REFI-QDA; "
        ".qdc: the codebook; .docx: coded quotations",
    )
    add("--table", choices=list(TABLES), metavar="NAME", help=f"one of: {', '.join(TABLES)}")
    add("--for-nvivo", action="store_true", help="in a .qdpx, count emoji as NVivo does")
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
    endings = (".xlsx", ".html", ".txt", ".zip", *_CODED)
    if kind not in ((".csv", ".xlsx") if flags.table else endings):
        raise InputError(f"--to takes {listed(endings, 'or')}; with --table, .csv or .xlsx.")
    if flags.without_texts and kind in (".qdpx", ".docx"):
        raise InputError(f"A {kind} file always holds texts, so it cannot be made --without-texts.")
    require_writable(flags.to, flags.overwrite)
    effects.adopt(analysis, flags)
    make = _one_table if flags.table else _coded_work if kind in _CODED else _whole
    data = make(analysis, flags, kind)
    with replacing(flags.to) as file:
        file.write(data)
    is_listed = flags.table == "unplaced" or (not flags.table and kind not in (".txt", *_CODED))
    if not is_listed and (count := len(unplaced(analysis))):
        print(unplaced_notice(count), "Export --table unplaced for the list.", file=sys.stderr)


def _one_table(analysis: Analysis, flags: Namespace, kind: str) -> bytes:
    from rtm_explorer.exports import catalogue
    from rtm_explorer.storage import sheets

    table = (catalogue.TABLES | catalogue.tables_for(flags.model))[flags.table]
    run_steps(analysis, table.needs, flags)
    frame = table(analysis)
    return sheets.to_csv(frame) if kind == ".csv" else sheets.to_xlsx({table.title: frame})


def _coded_work(analysis: Analysis, flags: Namespace, kind: str) -> bytes:
    from rtm_explorer.exports import codings
    from rtm_explorer.pipeline.coding import CodedText
    from rtm_explorer.pipeline.exchange import files, quotations

    run_steps(analysis, [steps.CORPUS], flags)
    text = CodedText.of(analysis)
    if kind == ".qdc":
        return files.codebook_file(text.annotations)
    if kind == ".docx":
        return quotations.quotations_file(text)
    if not flags.for_nvivo and codings.has_wide_characters(text.corpus):
        print("This text has emoji or the like. For NVivo, add --for-nvivo.", file=sys.stderr)
    return codings.refi_project(analysis, flags.for_nvivo)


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


COMMAND = Command((*TOPIC_STEPS, *SEGMENT_STEPS), write, add_flags, has_topics=True)
