"""The codes as a tree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from rtm.errors import InputError
from rtm.explore.palette import topic_colour
from rtm_explorer.annotations.codes import Code
from rtm_explorer.annotations.store import Annotations

SEPARATOR = " > "
"""Between a code's name and its child's, in a path."""
LONGEST_NAME = 200


class Codebook:
    """The codes in reading order, each before its children. A code's number is its place here."""

    def __init__(self, codes: Mapping[str, Code]) -> None:
        self.ids: list[str] = []
        self.parents: list[int | None] = []
        self.depths: list[int] = []
        self.paths: list[str] = []
        """Such as "Work > Pay"."""
        self.number: dict[str, int] = {}
        named = sorted(
            (id for id in codes if codes[id].name), key=lambda id: (codes[id].order, codes[id].name)
        )
        children = defaultdict(list)
        for id in named:
            children[codes[id].parent].append(id)
        # Edits from two places may leave a code with no parent, or in a ring. It comes to the top.
        for top in (*children[""], *sorted(named, key=lambda id: codes[id].parent in codes)):
            waiting: list[tuple[str, int | None]] = [(top, None)]
            while waiting:
                id, parent = waiting.pop()
                if id not in self.number:
                    self._append(id, codes[id].name, parent)
                    waiting += [(child, self.number[id]) for child in reversed(children[id])]
        self.codes = [codes[id] for id in self.ids]
        self.names = [code.name for code in self.codes]
        self.colours = [code.colour or topic_colour(n) for n, code in enumerate(self.codes)]
        uses = Counter(map(folded, self.names))
        self.labels = [
            name if uses[folded(name)] == 1 else path
            for name, path in zip(self.names, self.paths, strict=True)
        ]
        """The name, or the path if another code has that name too."""

    @classmethod
    def of(cls, annotations: Annotations) -> Codebook:
        return cls(annotations.of(Code))

    def __len__(self) -> int:
        return len(self.ids)

    def family(self, code: int) -> range:
        """The code and all below it."""
        later = (n for n in range(code + 1, len(self)) if self.depths[n] <= self.depths[code])
        return range(code, next(later, len(self)))

    def children(self, parent: int | None) -> list[int]:
        return [code for code, own in enumerate(self.parents) if own == parent]

    def child_named(self, parent: int | None, name: str) -> int | None:
        same = (code for code in self.children(parent) if folded(self.names[code]) == folded(name))
        return next(same, None)

    def find(self, path: str) -> int | None:
        """The code with this path, or else the only one with this name, in any case."""
        for known in (self.paths, self.labels):
            wanted = [folded(name) for name in names_in(path)]
            for code, each in enumerate(known):
                if [folded(name) for name in names_in(each)] == wanted:
                    return code
        return None

    def require(self, id: str) -> int:
        if id not in self.number:
            raise InputError("That code has been deleted or merged into another.")
        return self.number[id]

    def unused_colours(self) -> Iterator[str]:
        """Once all have been used, they come again."""
        used = set(self.colours)
        return (topic_colour(n) for n in count() if topic_colour(n) not in used or n >= len(self))

    def _append(self, id: str, name: str, parent: int | None) -> None:
        self.number[id] = len(self.ids)
        self.ids.append(id)
        self.parents.append(parent)
        self.depths.append(0 if parent is None else self.depths[parent] + 1)
        self.paths.append(name if parent is None else self.paths[parent] + SEPARATOR + name)


def names_in(path: str) -> list[str]:
    """A ">" with no space before it is part of a name, as in "age>65"."""
    return [name.strip() for name in " ".join(path.split()).split(SEPARATOR) if name.strip()]


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("A code needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"A code's name can have {LONGEST_NAME} characters. Its definition can be longer."
        )
    return name
