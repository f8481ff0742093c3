"""Coded quotations for Word: under each code, what has it, with a citation for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rtm._core.wording import listed, plural
from rtm.explore.covers import Cover, positions
from rtm_explorer.annotations.codes import MAKERS, Coding
from rtm_explorer.pipeline.citations import cite, cited_columns, dialogue
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.storage.word_file import DEEPEST_HEADING, Paragraph, to_docx


def quotations_file(
    text: CodedText, numbers: Iterable[int] | None = None, within: Cover | None = None
) -> bytes:
    """Of some codes and those below them, or of all. With `within`, what reaches into that."""
    book, project = text.codebook, text.annotations.project
    chosen: Sequence[int] = range(len(book))
    if numbers is not None:
        chosen = sorted({code for number in numbers for code in book.family(number)})
    paragraphs = [Paragraph("Title", f"Coded quotations: {project.name}")]
    if not chosen:
        paragraphs.append(Paragraph("Normal", "There are no codes yet."))
    if numbers is None and text.unplaced:
        left_out = f"Left out: {plural(len(text.unplaced), 'coding')} of text that is not here now."
        paragraphs.append(Paragraph("Normal", left_out))
    cited = cited_columns(project, text.corpus)
    for code in chosen:
        paragraphs += _section(text, code, within, cited)
    return to_docx(paragraphs)


def _section(
    text: CodedText, code: int, within: Cover | None, cited: Sequence[str]
) -> Iterator[Paragraph]:
    """Codings that overlap, as two coders' do, make one quotation."""
    book, rows = text.codebook, text.codings.with_code([code])
    quoted = rows.cover()
    if within is not None:
        quoted = quoted[quoted.touches(within)]
    yield Paragraph(f"Heading{min(book.depths[code] + 1, DEEPEST_HEADING)}", book.paths[code])
    for label, written in (
        ("Definition", book.codes[code].definition),
        ("Memo", book.codes[code].memo),
    ):
        if written:
            yield Paragraph("Normal", f"{label}: {written}")
    if len(quoted):
        n_documents = len(np.unique(quoted.documents))
        size = f"{plural(len(quoted), 'quotation')} from {plural(n_documents, 'document')}."
        yield Paragraph("Normal", size)
    elif not book.children(code):
        yield Paragraph("Normal", "No quotations.")
    records, of_quotation = text.records(rows), defaultdict(list)
    pairs = quoted.pairs(*(positions(rows.document, at) for at in (rows.start, rows.stop)))
    for row, quotation in zip(*(each.tolist() for each in pairs), strict=True):
        of_quotation[quotation].append(records[row])
    for number, (index, start, stop) in enumerate(quoted.stretches()):
        document = text.corpus.documents[index]
        yield Paragraph(
            "Quote", dialogue(document, start, stop) or document.text[start:stop].strip()
        )
        lines = [cite(document, start, stop, cited), *_remarks(text, of_quotation[number])]
        yield Paragraph("Citation", "\n".join(lines))


def _remarks(text: CodedText, codings: Sequence[Coding]) -> list[str]:
    makers = {
        f"{text.coders.get(each.coder, 'someone unnamed')} ({MAKERS[each.made_by]})": None
        for each in codings
    }
    memos = {f"Memo: {each.memo}": None for each in codings if each.memo}
    return [f"Coded by {listed(list(makers))}", *memos]
