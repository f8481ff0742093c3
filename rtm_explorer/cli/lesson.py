"""The `lesson` command: teaching views as files that play offline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from rtm._core.atomic import replacing
from rtm._core.wording import first_of, listed
from rtm.errors import InputError
from rtm_explorer.cli.command import (
    SEGMENT_STEPS,
    TOPIC_STEPS,
    Command,
    require_writable,
    run_steps,
)
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.corpus import Corpus

_NAMES_LISTED = 5


def add_flags(parser: ArgumentParser) -> None:
    from rtm_explorer.exports.lesson import VIEWS

    add = parser.add_argument
    add(
        "--to",
        type=Path,
        required=True,
        metavar="FILE",
        help=".zip: a lesson with an index; .html: one view of one document",
    )
    add("--view", action="append", choices=list(VIEWS), help="all by default; may be repeated")
    add("--document", action="append", metavar="NAME", help="the first by default; may be repeated")
    add("--overwrite", action="store_true", help="replace the file if it exists")


def write(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.exports.lesson import VIEWS, lesson, needs
    from rtm_explorer.kit.view_file import as_html

    kind, views = flags.to.suffix.lower(), list(dict.fromkeys(flags.view or VIEWS))
    names = list(dict.fromkeys(flags.document or ()))
    if kind != ".zip" and (kind != ".html" or views[1:] or names[1:]):
        raise InputError("--to takes .zip; for one --view of one document, .html too.")
    require_writable(flags.to, flags.overwrite)
    run_steps(analysis, needs(views), flags)
    corpus = analysis.corpus
    documents = [_index(corpus, name) for name in names]
    documents = documents or [corpus.document_of(int(corpus.content.tokens[0]))]
    if kind == ".zip":
        content = lesson(analysis, documents, views)
    else:
        content = as_html(VIEWS[views[0]].of_document(analysis, documents[0])).encode()
    with replacing(flags.to) as file:
        file.write(content)


def _index(corpus: "Corpus", name: str) -> int:
    names = [document.id for document in corpus.documents]
    if name not in names:
        some = listed([f"“{each}”" for each in names[:_NAMES_LISTED]])
        rest = first_of(_NAMES_LISTED, len(names), "document")
        raise InputError(f"No document is named “{name}”. This text has {some}. {rest}".strip())
    return names.index(name)


COMMAND = Command((*TOPIC_STEPS, *SEGMENT_STEPS), write, add_flags)
