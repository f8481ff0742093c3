"""Merging and deleting codes, with all that has them. Callers make each a `codes.step`."""

from __future__ import annotations

from rtm.errors import InputError
from rtm_explorer.annotations.codebook import Codebook
from rtm_explorer.annotations.codebook_edits import move
from rtm_explorer.annotations.codes import Code, Coding, Rejection
from rtm_explorer.annotations.store import Values
from rtm_explorer.pipeline.coding import CodedText


def delete(text: CodedText, id: str) -> None:
    """With the codes below it."""
    book = text.codebook
    family = book.family(book.require(id))
    for kind in (Coding, Rejection):
        text.annotations.remove(kind, *text.every(kind).with_code(family).ids)
    text.annotations.remove(Code, *(book.ids[code] for code in family))


def merge(text: CodedText, id: str, into: str) -> None:
    """Its codings and subcodes go to the other code, and what was written on it to that memo."""
    annotations, book = text.annotations, text.codebook
    gone, kept = book.require(id), book.require(into)
    if kept in book.family(gone):
        raise InputError(f"“{book.names[gone]}” cannot be merged into itself or a code below it.")
    _recode(text, gone, kept)
    rejected = text.every(Rejection).with_code([gone]).ids
    annotations.change_each(Rejection, {each: {"code": into} for each in rejected})
    old, new = book.codes[gone], book.codes[kept]
    written = _joined(old.definition if new.definition else "", old.memo)
    annotations.change(
        Code,
        into,
        definition=new.definition or old.definition,
        memo=_joined(new.memo, written and f"From “{old.name}”: {written}"),
        keywords=tuple(dict.fromkeys(new.keywords + old.keywords)),
    )
    for child in book.children(gone):
        now = Codebook.of(annotations)
        twin = now.child_named(now.number[into], book.names[child])
        if twin is None or now.ids[twin] == id:
            annotations.change(Code, book.ids[child], parent=into)
            if twin is None:
                move(annotations, book.ids[child], into)
        else:
            merge(CodedText(annotations, text.corpus), book.ids[child], now.ids[twin])
    annotations.remove(Code, id)


def _recode(text: CodedText, gone: int, kept: int) -> None:
    """Where one coder gave both codes to the same text, one coding stays, with both memos."""
    every, into = text.every(Coding), text.codebook.ids[kept]

    def by_place(code: int) -> dict[str, tuple[object, ...]]:
        records = text.annotations.some(Coding, every.with_code([code]).ids.tolist())
        memos.update({id: record.memo for id, record in records.items()})
        return {id: (record.span, record.coder) for id, record in records.items()}

    memos: dict[str, str] = {}
    twins = {place: id for id, place in by_place(kept).items()}
    changes: dict[str, Values] = {}
    repeated = []
    for id, place in by_place(gone).items():
        if twin := twins.get(place):
            repeated.append(id)
            changes[twin] = {"memo": _joined(memos[twin], memos[id])}
        else:
            changes[id] = {"code": into}
    text.annotations.change_each(Coding, changes)
    text.annotations.remove(Coding, *repeated)


def _joined(*texts: str) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
