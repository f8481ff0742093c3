"""A text as it was read, untouched."""

from dataclasses import dataclass, field

from rtm.storable import storable


@storable
@dataclass(frozen=True, slots=True)
class Turn:
    """One speaker's stretch of a transcript: `text[start:end]`, with its times in seconds."""

    start: int
    end: int
    speaker: str = ""
    start_time: float | None = None
    end_time: float | None = None
    renamed_from: str | None = None
    """The speaker as read, if they were renamed. Preparation goes by that, so no model changes."""

    @property
    def as_read(self) -> str:
        return self.speaker if self.renamed_from is None else self.renamed_from


@storable
@dataclass(frozen=True, slots=True)
class Document:
    """All character offsets in the library index `text`."""

    id: str
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    date: str | None = None
    """ISO 8601, as precise as the source: "1848", "1848-03" or "1641-11-22"."""
    turns: tuple[Turn, ...] = ()
    joins: tuple[int, ...] = ()
    """Offsets at which this text is known to have been spliced from others."""

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None
