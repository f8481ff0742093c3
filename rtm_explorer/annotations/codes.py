"""Codes, the passages that have them, and who gave them.

Every id is a GUID, so it stays the same in a colleague's copy and in another program. A record's
`extra` holds what another program's file said of it and nothing here uses, to be written back.
"""

from __future__ import annotations

import secrets
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import Field

from rtm_explorer.annotations.anchors import Span
from rtm_explorer.annotations.store import UNDO_PREFIX, UNDO_STEPS, Annotation, Annotations

Maker = Literal["person", "suggestion", "search", "topic", "segment", "subject", "import"]
MAKERS: dict[Maker, str] = {
    "person": "by hand",
    "suggestion": "accepted suggestion",
    "search": "search",
    "topic": "topic",
    "segment": "labelled segment",
    "subject": "recurring subject",
    "import": "imported",
}
"""What can make a coding, as people see it."""

_OWN_CODER, _ALONE, _STEPS = "own-coder", "own-coder/alone", "undo-list/codes"


class Code(Annotation):
    kind = "code"

    name: str = ""
    parent: str = ""
    colour: str = Field("", pattern=r"^(#[0-9A-Fa-f]{6})?$")
    definition: str = ""
    memo: str = ""
    order: float = 0
    """Among the codes of one parent."""
    keywords: tuple[str, ...] = ()
    """The words of the topic that it was made from. Suggestions start from them."""
    extra: dict[str, str] = Field(default_factory=dict)


class Coding(Annotation):
    """One code on one span of text."""

    kind = "coding"

    span: Span = Span()
    code: str = ""
    coder: str = ""
    made_by: Maker = "person"
    detail: str = ""
    """The search, the topic's name, the file, or how it was suggested."""
    memo: str = ""
    time: float = 0
    """Seconds since 1970, or 0 if that is not known."""
    extra: dict[str, str] = Field(default_factory=dict)


class Rejection(Annotation):
    """A suggestion that was turned down."""

    kind = "rejection"

    span: Span = Span()
    code: str = ""
    coder: str = ""
    detail: str = ""
    """As for a coding."""
    time: float = 0


class Coder(Annotation):
    kind = "coder"

    name: str = ""
    time: float = 0
    """When they began. Those with no name are numbered in this order."""
    extra: dict[str, str] = Field(default_factory=dict)


class Memo(Annotation):
    """A note that belongs to no code or coding."""

    kind = "memo"

    title: str = ""
    text: str = ""
    span: Span | None = None
    """None for one on the project, and of no length for one on a whole document."""
    coder: str = ""
    time: float = 0
    extra: dict[str, str] = Field(default_factory=dict)


KINDS = (Code, Coding, Rejection, Coder, Memo)
SPANNED: tuple[type[Coding | Rejection | Memo], ...] = (Coding, Rejection, Memo)


def new_id() -> str:
    return str(uuid.uuid4())


def coder_names(annotations: Annotations) -> dict[str, str]:
    """By id, the earliest first."""
    coders = sorted(annotations.of(Coder).items(), key=lambda each: (each[1].time, each[0]))
    return {id: coder.name or f"Coder {number}" for number, (id, coder) in enumerate(coders, 1)}


def own_coder(annotations: Annotations) -> str:
    """Who codes here, or nothing yet. No copy inherits it, so a colleague's work is theirs."""
    return str(annotations.project.get(_OWN_CODER, ""))


def code_as(annotations: Annotations, coder: str) -> None:
    annotations.project.set(_OWN_CODER, coder)


def works_alone(annotations: Annotations) -> bool:
    """Whether the other coders' work is kept out of sight, so that it cannot sway this one."""
    return bool(annotations.project.get(_ALONE))


def work_alone(annotations: Annotations, is_on: bool) -> None:
    annotations.project.set(_ALONE, is_on or None)


def ensure_coder(annotations: Annotations) -> str:
    """`own_coder`, who is made if need be. No undo takes that back."""
    with annotations.project.transaction():
        coder = own_coder(annotations) or new_id()
        if not annotations.values(Coder, [coder]):
            Annotations(annotations.project).add({coder: Coder(time=time.time())})
            code_as(annotations, coder)
    return coder


@contextmanager
def step(annotations: Annotations, done: str) -> Iterator[None]:
    """The changes inside are made all or none, as one step to `undo`. `done` says what they were.

    Each step has a scope of its own, so that a large one is not written again with each later one.
    """
    project, scope = annotations.project, f"codes/{secrets.token_hex(6)}"
    with project.transaction():
        with annotations.undoable(scope):
            yield
        if annotations.can_undo(scope):
            steps = [*project.get(_STEPS, []), (scope, done)]
            dropped = {UNDO_PREFIX + scope: None for scope, _ in steps[:-UNDO_STEPS]}
            project.update({_STEPS: steps[-UNDO_STEPS:], **dropped})


def last_step(annotations: Annotations) -> str:
    """What `undo` would take back, or nothing."""
    steps = annotations.project.get(_STEPS)
    return str(steps[-1][1]) if steps else ""


def undo(annotations: Annotations) -> None:
    project = annotations.project
    with project.transaction():
        if steps := project.get(_STEPS):
            annotations.undo(steps.pop()[0])
            project.set(_STEPS, steps or None)


def forget_steps(annotations: Annotations) -> None:
    project = annotations.project
    project.update({_STEPS: None, **{UNDO_PREFIX + s: None for s, _ in project.get(_STEPS, [])}})
