"""What a reading found, left out and could not decide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from rtm.document import Document
from rtm.storable import formerly, storable

SYSTEM_FILE = "Hidden or system files."


@storable
@dataclass(frozen=True, slots=True)
class Note:
    """Something that happened to a file, or to a `place` in it such as "lines 3, 7–9"."""

    source: str
    place: str
    reason: str
    count: int = field(default=0, compare=False)
    """How many lines, pages or words the place names."""

    @property
    def where(self) -> str:
        return f"{self.source}, {self.place}" if self.place else self.source

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


@storable
@dataclass(frozen=True)
class Columns:
    """A table's columns, and the part that each was given."""

    source: str
    names: list[str]
    text: str | None
    id: str | None
    date: str | None
    speaker: str | None = None
    texts: list[str] = field(
        default_factory=list, metadata=formerly(lambda old: [old.text] if old.text else [])
    )
    """All the text columns, of which `text` is the first."""
    is_apart: bool = False
    """Whether each of several texts in a row is a document."""
    first_rows: list[list[str]] = field(default_factory=list)
    n_rows: int = 0
    header_place: str = ""


@storable
@dataclass(frozen=True)
class Question:
    """Something ambiguous, to be answered by giving one of `ReadSettings` a value."""

    setting: str
    text: str
    answers: Mapping[str, str | int | tuple[str, ...]]
    """Each answer in plain words, and its value."""
    meanwhile: str = "these rows are undated"

    def __str__(self) -> str:
        values = " or ".join(
            " and ".join(value) if isinstance(value, tuple) else str(value)
            for value in self.answers.values()
        )
        return f"{self.text} Set {self.setting} to {values}. Until then {self.meanwhile}."


@storable
@dataclass
class Report:
    n_files: int = 0
    """Files that gave text or metadata."""
    left_out: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """What was kept but is worth a look: mended rows, unreadable dates, duplicates."""
    tables: list[Columns] = field(default_factory=list)
    encodings: dict[str, int] = field(default_factory=dict)
    """How many files were read in each."""
    questions: list[Question] = field(default_factory=list)

    @property
    def unread(self) -> list[Note]:
        """The files that were left out whole, other than system files."""
        return [note for note in self.left_out if not note.place and note.reason != SYSTEM_FILE]

    def ask(self, questions: list[Question]) -> None:
        """One answer serves every file, so each setting is asked about once."""
        asked = {question.setting for question in self.questions}
        self.questions += [question for question in questions if question.setting not in asked]

    def __str__(self) -> str:
        lines = [f"Left out {note}" for note in self.left_out]
        return "\n".join([*lines, *map(str, self.notes), *map(str, self.questions)])


@storable
@dataclass(eq=False, repr=False)
class Reading:
    documents: list[Document]
    report: Report = field(default_factory=Report)


def places(unit: str, numbers: Iterable[int]) -> str:
    """Such as "line 3" or "lines 3, 7–9"."""
    ordered = sorted(set(numbers))
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])
    ]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{unit}{'s' * (len(ordered) > 1)} {listed}"
