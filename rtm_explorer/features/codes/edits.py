"""Making the edits that come from coding, in any view, and from the codebook."""

from __future__ import annotations

import time

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer.annotations import codebook_edits, codes
from rtm_explorer.annotations.anchors import Stretch, finder_of
from rtm_explorer.annotations.codebook import Codebook, checked_name, folded
from rtm_explorer.annotations.codes import Code, Coder, Coding, Memo, Rejection
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.codes import reshaping
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText, NewCoding
from rtm_explorer.pipeline.items import trimmed
from rtm_explorer.server.edits import Edit
from rtm_explorer.storage.project import Project


def apply(project: Project, annotations: Annotations, edit: Edit) -> None:
    text = CodedText(annotations, Analysis(project).corpus)
    match edit["action"]:
        case "code":
            _code(text, edit)
        case "reject":
            _reject(text, edit)
        case "uncode":
            _uncode(annotations, edit["ids"])
        case "coding-memo":
            if not annotations.values(Coding, [edit["id"]]):
                raise InputError("The coding that this memo is on has been removed.")
            with codes.step(annotations, "write a coding's memo"):
                annotations.change(Coding, edit["id"], memo=edit["text"].strip())
        case "memo":
            _write_memo(annotations, edit["id"], edit["text"].strip())
        case "undo":
            codes.undo(annotations)
        case "coder":
            _name_coder(text, " ".join(edit["text"].split()))
        case "new-coder":
            codes.code_as(annotations, "")
        case "alone":
            codes.work_alone(annotations, edit["isOn"])
        case "add":
            with codes.step(annotations, f"add “{edit['path']}”"):
                if codebook_edits.add_at(annotations, edit["path"], edit["id"]) != edit["id"]:
                    raise InputError("The codebook has this code already.")
        case "from-topic":
            _from_topic(annotations, edit)
        case _:
            _change_code(text, edit)


def _code(text: CodedText, edit: Edit) -> None:
    annotations, stretch = text.annotations, _stretch(text, edit)
    fields = {"made_by": "suggestion", "detail": edit["method"]} if edit.get("method") else {}
    with codes.step(annotations, f"code as “{edit['code']['path']}”"):
        code = codebook_edits.chosen_code(annotations, **edit["code"])
        text.add([NewCoding(*stretch, code, fields, edit["id"])], repeats=False)


def _reject(text: CodedText, edit: Edit) -> None:
    new = NewCoding(*_stretch(text, edit), edit["code"]["id"], {"detail": edit["method"]})
    with codes.step(text.annotations, f"reject a suggestion of “{edit['code']['path']}”"):
        text.add([new], Rejection)


def _uncode(annotations: Annotations, ids: list[str]) -> None:
    """To take back an accepted suggestion is to reject it, for the record and for later ones."""
    removed = annotations.some(Coding, ids)
    rejections = {
        codes.new_id(): Rejection(
            span=old.span, code=old.code, coder=old.coder, detail=old.detail, time=time.time()
        )
        for old in removed.values()
        if old.made_by == "suggestion"
    }
    with codes.step(annotations, f"remove {plural(len(removed), 'coding')}"):
        annotations.remove(Coding, *removed)
        annotations.add(rejections)


def _stretch(text: CodedText, edit: Edit) -> Stretch:
    document = finder_of(text.corpus).named(edit["name"], edit["digest"])
    if document is None:
        raise InputError(f"The document “{edit['name']}” has changed or gone since it was shown.")
    return trimmed(text.corpus, Stretch(document, edit["start"], edit["stop"]))


def _change_code(text: CodedText, edit: Edit) -> None:
    annotations, book, id = text.annotations, text.codebook, edit["id"]
    name = f"“{book.names[book.require(id)]}”"
    match edit["action"]:
        case "rename":
            with codes.step(annotations, f"rename {name}"):
                codebook_edits.rename(annotations, id, edit["text"])
        case "describe" if edit["field"] in ("definition", "memo", "colour"):
            with codes.step(annotations, f"change the {edit['field']} of {name}"):
                annotations.change(Code, id, **{edit["field"]: edit["text"].strip()})
        case "move":
            with codes.step(annotations, f"move {name}"):
                codebook_edits.move(annotations, id, edit["parent"], edit.get("before", ""))
        case "merge":
            into = book.names[book.require(edit["into"])]
            with codes.step(annotations, f"merge {name} into “{into}”"):
                reshaping.merge(text, id, edit["into"])
        case "delete":
            with codes.step(annotations, f"delete {name}"):
                reshaping.delete(text, id)
        case other:
            raise ValueError(other)


def _from_topic(annotations: Annotations, edit: Edit) -> None:
    """A code of that name, if there is one, takes the topic's words."""
    name, words = checked_name(edit["name"]), tuple(edit["keywords"])
    with codes.step(annotations, f"make a code of the topic “{name}”"):
        book = Codebook.of(annotations)
        known = book.find(name)
        id = codebook_edits.add_code(annotations, name) if known is None else book.ids[known]
        definition = annotations.get(Code, id).definition or edit["definition"]
        annotations.change(Code, id, keywords=words, definition=definition)


def _write_memo(annotations: Annotations, id: str, written: str) -> None:
    with codes.step(annotations, "write a memo"):
        if annotations.values(Memo, [id]):
            annotations.change(Memo, id, text=written)
        elif written:
            coder = codes.ensure_coder(annotations)
            annotations.add({id: Memo(text=written, coder=coder, time=time.time())})


def _name_coder(text: CodedText, name: str) -> None:
    """To give another coder's name is to go on as them, with what was coded here under none."""
    annotations, own = text.annotations, codes.own_coder(text.annotations)
    if not name:
        raise InputError("A coder needs a name.")
    same = next((id for id, known in text.coders.items() if folded(known) == folded(name)), None)
    if same is None or same == own:
        Annotations(annotations.project).change(Coder, codes.ensure_coder(annotations), name=name)
        return
    if own in text.coders and not annotations.get(Coder, own).name:
        for kind in codes.SPANNED:
            theirs = [id for id, v in annotations.values(kind).items() if v.get("coder") == own]
            annotations.change_each(kind, {id: {"coder": same} for id in theirs})
        annotations.remove(Coder, own)
    codes.code_as(annotations, same)
