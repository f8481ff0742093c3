"""Adding, renaming and moving codes. Callers make each change a `codes.step`."""

from __future__ import annotations

from typing import Any

from rtm.errors import InputError
from rtm_explorer.annotations.codebook import SEPARATOR, Codebook, checked_name, names_in
from rtm_explorer.annotations.codes import Code, new_id
from rtm_explorer.annotations.store import Annotations


def add_code(
    annotations: Annotations, name: str, parent: str = "", id: str = "", **fields: Any
) -> str:
    """The id of a new code, last among its parent's. It gets a colour, unless given one."""
    book, id = Codebook.of(annotations), id or new_id()
    siblings = book.children(book.require(parent) if parent else None)
    order = max((book.codes[code].order for code in siblings), default=0) + 1
    fields = {"colour": next(book.unused_colours()), "order": order, **fields}
    annotations.add({id: Code(name=checked_name(name), parent=parent, **fields)})
    return id


def code_at(annotations: Annotations, path: str, id: str = "") -> str:
    """The id of the code with this name or path. What the codebook lacks is made, with `id`."""
    book = Codebook.of(annotations)
    found = book.find(path)
    return add_at(annotations, path, id) if found is None else book.ids[found]


def add_at(annotations: Annotations, path: str, id: str = "") -> str:
    """As `code_at`, but a name alone means a code at the top, whatever lies below others."""
    *above, name = names_in(path) or [""]
    parent = code_at(annotations, SEPARATOR.join(above)) if above else ""
    book = Codebook.of(annotations)
    if (found := book.child_named(book.number.get(parent), name)) is not None:
        return book.ids[found]
    return add_code(annotations, name, parent, id)


def chosen_code(annotations: Annotations, id: str, path: str) -> str:
    """The code that a view named. One that is new, or was deleted meanwhile, is made."""
    return id if annotations.get(Code, id).name else code_at(annotations, path, id)


def rename(annotations: Annotations, id: str, name: str) -> None:
    book = Codebook.of(annotations)
    code, name = book.require(id), checked_name(name)
    if SEPARATOR in name:
        raise InputError(
            "A name cannot hold “ > ”. To put a code under another, use Move it under."
        )
    _require_free(book, code, book.parents[code], name)
    annotations.change(Code, id, name=name)


def move(annotations: Annotations, id: str, parent: str, before: str = "") -> None:
    """Put a code under `parent`, or at the top: just before one of the codes there, or last."""
    book = Codebook.of(annotations)
    code, above = book.require(id), book.require(parent) if parent else None
    if above in book.family(code):
        raise InputError(f"“{book.names[code]}” cannot be moved into itself.")
    _require_free(book, code, above, book.names[code])
    siblings = [book.ids[each] for each in book.children(above) if each != code]
    siblings.insert(siblings.index(before) if before in siblings else len(siblings), id)
    places = {each: {"parent": parent, "order": n} for n, each in enumerate(siblings, 1)}
    annotations.change_each(Code, places)


def _require_free(book: Codebook, code: int, parent: int | None, name: str) -> None:
    if book.child_named(parent, name) not in (None, code):
        raise InputError(f"There is already a code “{name}” there. Merge the two, if they are one.")
