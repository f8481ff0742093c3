"""Naming a subject, and making it a code."""

from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt

from rtm.errors import InputError
from rtm_explorer.annotations import codebook_edits, codes
from rtm_explorer.annotations.codebook import Codebook, checked_name
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.annotations.subjects import SubjectName
from rtm_explorer.features.changes import subjects
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText, NewCoding
from rtm_explorer.pipeline.named_subjects import NamedSubjects

ACTIONS = ("name-subject", "code-subject")
LONGEST_NAME = 100


class Edit(BaseModel):
    action: Literal["name-subject", "code-subject"]
    model: str
    """The key of the model that was on the page."""
    subject: NonNegativeInt
    id: str
    words: dict[str, float]
    """The subject's, so that a name finds it even if the subjects were learned again meanwhile."""
    text: str = ""


def edit_of(named: NamedSubjects, subject: int, action: str) -> dict[str, Any]:
    about = {"model": named.key, "subject": subject, "id": named.id(subject)}
    return {"action": action, **about, "words": named.words[subject]}


def apply(analysis: Analysis, annotations: Annotations, sent: dict[str, Any]) -> None:
    edit = Edit(**sent)
    if edit.action == "code-subject":
        _make_code(analysis, annotations, edit)
    elif len(name := " ".join(edit.text.split())) > LONGEST_NAME:
        raise InputError(f"A subject's name can have {LONGEST_NAME} characters.")
    else:
        annotations.change(SubjectName, edit.id, name=name, words=edit.words if name else {})


def _make_code(analysis: Analysis, annotations: Annotations, edit: Edit) -> None:
    """A code of that name is used if there is one. No segment is coded twice."""
    if not analysis.has(steps.SUBJECTS) or analysis.key(steps.SUBJECTS) != edit.model:
        raise InputError("The subjects have been learned again since, so no code was made.")
    found = subjects.segments(analysis)
    style, book = found.subject_styles[edit.subject], Codebook.of(annotations)
    name = checked_name(style.name)
    with codes.step(annotations, f"make the subject “{name}” a code"):
        if (known := book.child_named(None, name)) is None:
            code = codebook_edits.add_code(annotations, name)
        else:
            code = book.ids[known]
        made = {"made_by": "subject", "detail": name}
        new = [NewCoding(*span, code, made) for span in subjects.spans(found, edit.subject)]
        CodedText(annotations, analysis.corpus).add(each for each in new if each.start < each.stop)
        annotations.project.store.require_room()
