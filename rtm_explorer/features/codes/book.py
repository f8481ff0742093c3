"""The codebook, the project's memos, and the codings that have no place."""

from __future__ import annotations

import uuid
from itertools import islice
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.wording import first_of, listed, plural
from rtm.errors import InputError
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codes import Memo
from rtm_explorer.features.codes import place, sheet
from rtm_explorer.kit import coding, downloads, fields, forms, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.files import take_in_file
from rtm_explorer.pipeline.project_file import REFI_CODEBOOK
from rtm_explorer.pipeline.unplaced import unplaced_codings
from rtm_explorer.storage import sheets

_MOST_UNPLACED = 100
_MEMOS_AT_A_TIME = 10
_MOST_REMOVED = 20_000
"""So many ids fit into one edit."""


def show(page: place.Page) -> None:
    analysis, text = page.analysis, CodedText.of(page.analysis)
    with page.bar:
        _import(analysis, text)
        downloads.table("codebook", lambda: sheet.codebook_table(analysis), "CSV")
        downloads.button(
            "Export for Excel",
            "codebook.xlsx",
            lambda: sheets.to_xlsx({"Codebook": sheet.codebook_table(analysis)}),
            "codebook-xlsx",
        )
    data = {"entries": _entries(text), "coding": coding.payload(text, [])}
    browser_view(
        "codes/codebook",
        data,
        "codes-codebook",
        lambda event: place.gather([event["gather"]]),
        edits=place.edits(text),
    )
    _memos(text)
    _unplaced(text)


def _entries(text: CodedText) -> dict[str, dict[str, str]]:
    book, entries = text.codebook, {}
    n_codings = np.bincount(text.codings.distinct().code, minlength=len(book))
    for code, (id, parent) in enumerate(zip(book.ids, book.parents, strict=True)):
        family = book.family(code)
        lost = {"subcode": len(family) - 1, "coding": n_codings[family].sum()}
        parts = [plural(count, noun) for noun, count in lost.items() if count]
        entries[id] = {
            "parent": "" if parent is None else book.ids[parent],
            "memo": book.codes[code].memo,
            "uses": plural(text.counts[code], "passage"),
            "deletion": "Delete" + f", with {listed(parts)}" * bool(parts),
        }
    return entries


def _import(analysis: Analysis, text: CodedText) -> None:
    key = f"codebook-file-{text.annotations.project.id}"

    def read(_: dict[str, Any]) -> str:
        if not (upload := st.session_state.get(key)):
            raise InputError("Choose a file first.")
        file = File(upload.name, upload.getvalue())
        if file.name.lower().endswith(REFI_CODEBOOK):
            return " ".join(take_in_file(analysis, file))
        return sheet.read(text.annotations, file)

    with (
        st.popover("Import", key="codebook-import"),
        st.container(width=380),
        forms.Form("codebook-import") as form,
    ):
        st.file_uploader("A codebook: CSV, Excel, OpenDocument or REFI-QDA (.qdc)", key=key)
        literal.caption(
            "A sheet needs a column “code”, and may have “parent”, “colour”, “definition” and "
            "“memo”. It adds to your codes, and deletes none."
        )
        form.button("Import the codes", read)


def _memos(text: CodedText) -> None:
    """There is always one to write in. Others may have come from a colleague or another program."""
    annotations = text.annotations
    memos = sorted(annotations.of(Memo).items(), key=lambda each: (each[1].time, each[0]))
    own = codes.own_coder(annotations)
    if not any(memo.coder == own and not (memo.span or memo.title) for _, memo in memos):
        unused = uuid.uuid5(uuid.NAMESPACE_OID, f"{annotations.project.id}/{len(memos)}")
        memos.insert(0, (str(unused), Memo()))
    with st.expander("Memos on the project", key="codes-memos"):
        pages = -(-len(memos) // _MEMOS_AT_A_TIME)
        number = st.pagination(pages, key=f"memo-page-{pages}") if pages > 1 else 1
        for id, memo in memos[(number - 1) * _MEMOS_AT_A_TIME :][:_MEMOS_AT_A_TIME]:
            span = memo.span
            about = [memo.title]
            if span:
                about += [span.anchor.document, f"“{span.opening}”" * bool(span.length)]
            label = " · ".join(filter(None, [*about, text.coders.get(memo.coder)])) or "Your memo"
            literal.caption(label)
            fields.saved_field(
                label,
                memo.text,
                place.edits(text),
                {"action": "memo", "id": id},
                f"memo-{id}",
                placeholder="Thoughts on the coding as a whole",
                is_long=True,
            )


def _unplaced(text: CodedText) -> None:
    if not (count := text.count_unplaced()):
        return
    literal.heading(f"{plural(count, 'coding')} with no place")
    literal.caption(
        "Their text is not in the project as it is now read. They are kept, count nowhere, and "
        "come back when that text does. " + first_of(_MOST_UNPLACED, count, "coding")
    )
    rows = unplaced_codings(text)
    literal.table(
        ["Code", "Document", "Text", "Memo"],
        [(row.name, row.source, row.context, row.note) for row in rows[:_MOST_UNPLACED]],
    )
    ids = list(islice(text.unplaced, _MOST_REMOVED))
    label, edit = f"Delete {plural(len(ids), 'coding')}", {"action": "uncode", "ids": ids}
    fields.saved_button(label, place.edits(text), edit, "delete-unplaced", "You can undo it.")
