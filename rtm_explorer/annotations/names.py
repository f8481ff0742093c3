"""The names that the user has given to a column's values and to speakers."""

from __future__ import annotations

import hashlib
import json

from rtm.reading.renaming import Column, Renaming
from rtm_explorer.annotations.store import Annotation, Annotations


class NewName(Annotation):
    """Its id is `id_of(column, old)`."""

    kind = "name"

    column: str | None = None
    """None for a speaker."""
    old: str = ""
    new: str = ""


KINDS = (NewName,)


def renaming(annotations: Annotations) -> Renaming:
    records = sorted(annotations.of(NewName).values(), key=lambda r: (r.column or "", r.old))
    return Renaming(tuple((r.column, r.old, r.new) for r in records if r.old and r.new))


def id_of(column: Column, old: str) -> str:
    return hashlib.sha256(json.dumps([column, old]).encode()).hexdigest()[:24]


def write(annotations: Annotations, column: Column, old: str, new: str) -> None:
    """To give something the name that it was read with takes its renaming back."""
    id = id_of(column, old)
    if new == old:
        annotations.remove(NewName, id)
    else:
        annotations.change(NewName, id, column=column, old=old, new=new)
