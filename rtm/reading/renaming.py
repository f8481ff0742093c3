"""New names for a column's values and for speakers. No text or offset changes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

from rtm._core.memo import lazy_property
from rtm._core.wording import listed, shortened
from rtm.document import Document
from rtm.errors import InputError

LONGEST_NAME = 200
_MOST_OFFERED = 8

Column = str | None
"""None stands for the speakers."""
Names = dict[Column, Counter[str]]


@dataclass(frozen=True)
class Renaming:
    """Each name is replaced once, so two can be swapped. Two with one new name are merged."""

    entries: tuple[tuple[Column, str, str], ...] = ()
    """(column, name as read, new name)"""

    @classmethod
    def of(cls, values: Any = None, speakers: Any = None) -> Renaming:
        """From `{column: {old: new}}` and `{old: new}`. A number stands for its digits."""
        values = {} if values is None else values
        speakers = {} if speakers is None else speakers
        if not (
            isinstance(values, Mapping) and all(isinstance(v, Mapping) for v in values.values())
        ):
            raise InputError('Give the values to rename by column: {"arm": {"0": "control"}}.')
        if not isinstance(speakers, Mapping):
            raise InputError('Give the speakers to rename as {"iPhone": "Ann"}.')
        maps = [(None, speakers), *((str(column), names) for column, names in values.items())]
        return cls(
            tuple(
                (column, str(old), checked_name(str(old), new))
                for column, names in maps
                for old, new in names.items()
            )
        )

    def __bool__(self) -> bool:
        return bool(self.entries)

    @lazy_property
    def maps(self) -> dict[Column, dict[str, str]]:
        found: dict[Column, dict[str, str]] = {}
        for column, old, new in self.entries:
            found.setdefault(column, {})[old] = new
        return found

    def name(self, column: Column, old: str) -> str:
        return self.maps.get(column, {}).get(old, old)

    def checked(self, documents: Sequence[Document]) -> Renaming:
        """With the speakers' own column taken as the speakers. What matches nothing is an error."""
        names, spoken = names_in(documents), speaker_columns(documents)
        entries = tuple((None if c in spoken else c, old, new) for c, old, new in self.entries)
        for column, old, _ in entries:
            require_name(names, column, old)
        return Renaming(entries)

    def apply(self, documents: Sequence[Document]) -> list[Document]:
        """A name that these documents lack is passed over."""
        speakers = self.maps.get(None, {})
        columns = {column: names for column, names in self.maps.items() if column is not None}
        if speakers:
            columns |= {c: columns.get(c, {}) | speakers for c in speaker_columns(documents)}
        return [_renamed(document, columns, speakers) for document in documents]

    def speakers_shown(self, as_read: Iterable[str]) -> tuple[str, ...]:
        """A list of speakers to leave out, under their new names. Such a list ignores case."""
        renamed = {old.casefold(): new for old, new in self.maps.get(None, {}).items()}
        return tuple(dict.fromkeys(renamed.get(name.casefold(), name) for name in as_read))

    def speakers_as_read(self, shown: Iterable[str]) -> tuple[str, ...]:
        """Everyone who goes by one of these names. A name that nobody has now is an old one."""
        renamed = self.maps.get(None, {})
        found = []
        for given in shown:
            name = given if given in renamed.values() else renamed.get(given, given)
            merged = [old for old, new in renamed.items() if new.casefold() == name.casefold()]
            found += merged if name in renamed else [name, *merged]
        return tuple(dict.fromkeys(found))

    def left_out_speakers(
        self, documents: Sequence[Document], as_read: Collection[str]
    ) -> tuple[list[str], list[str]]:
        """The new names of those who are left out, and those of them that others share."""
        silenced = {name.casefold() for name in as_read}
        heard = dict.fromkeys(turn.speaker for document in documents for turn in document.turns)
        left_out = dict.fromkeys(self.name(None, s) for s in heard if s.casefold() in silenced)
        kept = {self.name(None, s).casefold() for s in heard if s.casefold() not in silenced}
        return list(left_out), [name for name in left_out if name.casefold() in kept]

    def require_same_speech(self, documents: Sequence[Document], left_out: Collection[str]) -> None:
        """One name cannot be both left out and modelled."""
        if left_out and (mixed := self.left_out_speakers(documents, left_out)[1]):
            raise InputError(
                f"“{mixed[0]}” would name both a speaker who is left out and one who is modelled, "
                "and renaming never changes the topics. To merge them, first put both or neither "
                "in “Speakers to leave out”."
            )


def tidy(text: str) -> str:
    return normalize("NFC", " ".join(text.split()))


def checked_name(old: str, new: Any) -> str:
    name = "" if new is None else tidy(str(new))
    if not name:
        raise InputError(f"The new name for “{shortened(old, 60)}” is empty.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"The new name for “{shortened(old, 60)}” is over {LONGEST_NAME} characters long."
        )
    return name


def names_in(documents: Sequence[Document]) -> Names:
    """The turns of each speaker, and the documents with each value of each other column."""
    names: defaultdict[Column, Counter[str]] = defaultdict(Counter)
    if turns := Counter(t.speaker for document in documents for t in document.turns if t.speaker):
        names[None] = turns
    for document in documents:
        for column, value in document.metadata.items():
            if value:
                names[column][value] += 1
    spoken = speaker_columns(documents)
    return {column: counts for column, counts in names.items() if column not in spoken}


def speaker_columns(documents: Sequence[Document]) -> set[str]:
    """Those from which a table's speakers were taken: they say who speaks, and nothing else."""
    if not any(len(document.turns) == 1 for document in documents):
        return set()
    seen: set[str] = set()
    others: set[str] = set()
    for document in documents:
        speaker = document.turns[0].speaker if len(document.turns) == 1 else None
        for column, value in document.metadata.items():
            (seen if value == speaker else others).add(column)
    return seen - others


def require_name(names: Names, column: Column, old: str) -> None:
    if column not in names:
        if column is None:
            raise InputError(f"There is no speaker “{old}” to rename. This text has no speakers.")
        columns = [name for name in names if name is not None]
        raise InputError(f"There is no column “{column}” to rename in. {_offer(column, columns)}")
    if old not in names[column]:
        what = f"speaker “{old}”" if column is None else f"value “{old}” in the column “{column}”"
        raise InputError(f"There is no {what} to rename. {_offer(old, list(names[column]))}")


def _offer(wanted: str, known: list[str]) -> str:
    is_few = len(known) <= _MOST_OFFERED
    shown = [
        f"“{shortened(n, 60)}”" for n in (known if is_few else get_close_matches(wanted, known))
    ]
    if is_few:
        return f"Choose from {listed(shown)}." if shown else "This text has none."
    return f"Of the {len(known):,}, " + (
        f"try {listed(shown, 'or')}." if shown else "none is close."
    )


def _renamed(
    document: Document, columns: Mapping[str, Mapping[str, str]], speakers: Mapping[str, str]
) -> Document:
    values = document.metadata
    if changed := {c: names[values[c]] for c, names in columns.items() if values.get(c) in names}:
        document = replace(document, metadata=values | changed)
    if any(turn.speaker in speakers for turn in document.turns):
        turns = (
            replace(turn, speaker=speakers[turn.speaker], renamed_from=turn.as_read)
            if turn.speaker in speakers
            else turn
            for turn in document.turns
        )
        document = replace(document, turns=tuple(turns))
    return document
