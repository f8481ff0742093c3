"""Making the edits that come from the Changes page.

An edit says which document it is about and what was suggested there, so it means the same after a
restart or a retraining. `browser/edits.js` shows its effect until it is stored.
"""

from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt

from rtm.errors import InputError
from rtm_explorer.annotations.anchors import Anchor, Finder, finder_of
from rtm_explorer.annotations.boundaries import Boundary, Corrections, Cutting, Scope
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.changes import guessing, subject_edits
from rtm_explorer.features.changes.joining import stored_join
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.project import Project

LONGEST_LABEL = 200
_MOST_DIGITS = 9


class Edit(BaseModel):
    action: Literal[
        "accept", "delete", "move", "label", "note", "add", "place",
        "accept-all", "count", "suggest", "clear", "discard", "undo",
    ]  # fmt: skip
    scope: Scope
    document: Anchor
    method: str
    suggested: list[NonNegativeInt]
    """The offsets of the suggestions that were on the page."""
    id: str = ""
    at: NonNegativeInt = 0
    """The boundary's offset as the page showed it."""
    to: NonNegativeInt = 0
    quote: str = ""
    """The text from where the boundary ends up, in case another reading has replaced it since."""
    text: str = ""


def apply(project: Project, annotations: Annotations, sent: dict[str, Any]) -> None:
    if sent.get("action") in subject_edits.ACTIONS:
        subject_edits.apply(Analysis(project), annotations, sent)
        return
    if sent.get("action") == guessing.ACTION:
        guessing.apply(annotations, sent)
        return
    edit = Edit(**sent)
    editor = _Editor(annotations, _finder(Analysis(project), edit), edit)
    if edit.action == "undo":
        annotations.undo(editor.document_id)
        return
    with annotations.undoable(editor.document_id):
        editor.apply()


def _finder(analysis: Analysis, edit: Edit) -> Finder:
    corpus = analysis.get(steps.CORPUS)
    if corpus is not None and edit.scope == "joined":
        corpus = stored_join(analysis.project, corpus)
    if corpus is None or finder_of(corpus).own_document(edit.document) is None:
        return Finder.without_text(edit.document)
    return finder_of(corpus)


class _Editor:
    def __init__(self, annotations: Annotations, finder: Finder, edit: Edit) -> None:
        self._annotations, self._edit = annotations, edit
        self._index = finder.own_document(edit.document) or 0
        self._corrections = Corrections(annotations, finder, edit.scope)
        self._corrected = self._corrections.of(self._index)
        self.document_id = self._corrections.document_id(self._index)

    def apply(self) -> None:
        edit = self._edit
        match edit.action:
            case "count":
                self._follow_settings(count=_count(edit.text))
            case "suggest":
                self._follow_settings()
            case "clear":
                self._clear()
            case "discard":
                self._discard()
            case "label" | "note" as part:
                self._write(part, edit.text.strip())
            case "accept":
                self._change(self._touched(), is_removed=False)
            case "accept-all":
                for offset in set(self._keep_suggestions()) - self._corrected.judged:
                    id, anchor = (
                        self._corrections.unused_id(self.document_id, offset),
                        self._at(offset),
                    )
                    self._change(id, anchor=anchor, origin=anchor)
            case "delete":
                self._delete(self._touched())
            case "move":
                self._put(self._touched(), edit.to)
            case "add" | "place":
                self._keep_suggestions()
                self._put(edit.id, edit.to)

    def _keep_suggestions(self) -> list[int]:
        """From its first correction on, a document keeps the suggestions that the user saw."""
        if self._corrected.kept is None:
            self._corrected.kept = self._edit.suggested
            suggestions = [self._at(offset) for offset in self._edit.suggested]
            self._change_cutting(method=self._edit.method, suggestions=suggestions)
        return self._corrected.kept

    def _follow_settings(self, **fields: Any) -> None:
        self._change_cutting(method="", suggestions=(), **fields)

    def _touched(self) -> str:
        """The id of the boundary that the edit is about. A suggestion gets its record now."""
        edit, corrected = self._edit, self._corrected
        suggested = self._keep_suggestions()
        if id := self._recorded():
            return id
        is_suggestion = edit.at in {*suggested, *edit.suggested} - corrected.judged
        anchor = self._at(edit.at)
        self._change(edit.id, anchor=anchor, origin=anchor if is_suggestion else None)
        return edit.id

    def _recorded(self) -> str | None:
        if self._edit.id in self._corrected.ids:
            return self._edit.id
        standing = self._corrected.own.get(self._edit.at)
        return standing.id if standing else None

    def _write(self, part: str, text: str) -> None:
        """That accepts the boundary, or new suggestions could take it away with what it says."""
        if part == "label" and len(text) > LONGEST_LABEL:
            raise InputError(f"A label can have {LONGEST_LABEL} characters. A note can be longer.")
        if text or self._recorded():
            self._change(self._touched(), is_removed=False, **{part: text})

    def _delete(self, id: str) -> None:
        if self._annotations.get(Boundary, id).origin:
            self._change(id, is_removed=True, label="", note="")
        else:
            self._annotations.remove(Boundary, id)

    def _discard(self) -> None:
        if self._edit.id in self._corrections.unplaced:
            self._delete(self._edit.id)

    def _put(self, id: str, offset: int) -> None:
        """A boundary that is new here stands in for any bare one, or suggestion, at its place."""
        corrected, fields = self._corrected, {"anchor": self._at(offset), "is_removed": False}
        standing = corrected.own.get(offset)
        if standing and standing.id != id:
            if self._edit.action == "add":
                return
            if standing.boundary.is_written_on:
                raise InputError("A segment with its own label or note already starts there.")
            self._delete(standing.id)
        if self._edit.action != "move":
            if replaced := standing or corrected.removed.get(offset):
                self._annotations.remove(Boundary, replaced.id)
                fields["origin"] = replaced.boundary.origin
            elif offset in set(self._keep_suggestions()) - corrected.judged:
                fields["origin"] = fields["anchor"]
        self._change(id, **fields)

    def _clear(self) -> None:
        for id in self._corrected.ids:
            self._annotations.remove(Boundary, id)
        for id in self._corrected.cuttings:
            self._annotations.remove(Cutting, id)

    def _at(self, offset: int) -> Anchor:
        edit, anchor = self._edit, self._corrections.finder.anchor(self._index, offset)
        is_quoted = offset == (edit.to if edit.action in ("move", "add", "place") else edit.at)
        if is_quoted and not anchor.quote:
            return anchor.model_copy(update={"quote": edit.quote})
        return anchor

    def _change(self, id: str, **fields: Any) -> None:
        self._annotations.change(Boundary, id, **fields)

    def _change_cutting(self, **fields: Any) -> None:
        fields = {"anchor": self._edit.document, "count": self._corrected.cutting.count, **fields}
        self._annotations.change(Cutting, self.document_id, **fields)


def _count(text: str) -> int | None:
    digits = text.strip().replace(",", "")
    if not digits:
        return None
    if not (digits.isdecimal() and len(digits) <= _MOST_DIGITS and int(digits) > 0):
        raise InputError("The number of segments must be a whole number, 1 or more.")
    return int(digits)
