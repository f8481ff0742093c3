"""The settings that turn files into documents."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from rtm.settings import EXPERT, Formerly, Settings
from rtm.storable import storable


@storable
class ReadSettings(Settings):
    """An empty `id_column`, `date_column` or `speaker_column` means that the table has none."""

    text_column: str | None = Field(
        default=None, title="Text column", description="The column of a table that holds the text."
    )
    text_columns: Annotated[tuple[str, ...], Formerly(())] = Field(
        default=(),
        title="Text columns",
        description="Several columns that hold text, such as a survey's open questions.",
    )
    answers: Annotated[Literal["apart", "together"] | None, Formerly(None)] = Field(
        default=None,
        title="Several texts in a row",
        description="Apart, each is a document, with its question as metadata. "
        "Together, they are one.",
    )
    id_column: str | None = Field(
        default=None, title="Name column", description="The column that names each document."
    )
    date_column: str | None = Field(
        default=None,
        title="Date column",
        description="Years, months or days, in any common spelling.",
    )
    speaker_column: Annotated[str | None, Formerly(None)] = Field(
        default=None, title="Speaker column", description="The column that says who is speaking."
    )
    ignored_columns: Annotated[tuple[str, ...], Formerly(())] = Field(
        default=(),
        title="Columns to leave out",
        description="They become neither text nor metadata.",
    )
    date_order: Literal["day-first", "month-first"] | None = Field(
        default=None,
        title="Order of dates",
        description="Whether 03/04/1990 is in April or in March.",
    )
    century: int | None = Field(
        default=None,
        ge=100,
        le=2100,
        title="Two-digit years start in",
        description="With 1950, the year 62 is 1962 and the year 07 is 2007.",
    )
    header: bool | None = Field(
        default=None,
        title="Tables have column names",
        description="Whether a table's first row names its columns or is already data.",
        json_schema_extra=EXPERT,
    )
    header_row: Annotated[int | None, Formerly(None)] = Field(
        default=None,
        ge=1,
        title="Header row",
        description="The row or line of a table that names its columns, counting from 1.",
    )
    split: Literal["file", "chapter", "heading", "paragraph", "line"] = Field(
        default="file",
        title="One document per",
        description="For text, Word, PDF and web files. In a table each row is a document.",
    )
    encoding: str | None = Field(
        default=None,
        title="Encoding",
        description="Set this if accents or letters come out wrong: utf-8, cp1252, shift_jis…",
    )
    speakers: bool = Field(
        default=True,
        title="Recognise speakers",
        description="In a transcript, take “Name:” at the start of a line as who is speaking.",
    )
    apparatus: Annotated[bool, Formerly(True)] = Field(
        default=False,
        title="Keep reference lists and licences",
        description="Also read a paper's reference list, and what Project Gutenberg and Aozora "
        "Bunko add to a book.",
        json_schema_extra=EXPERT,
    )
    drop_duplicates: bool = Field(
        default=False,
        title="Leave out duplicates",
        description="Keep only the first of documents with the same text.",
    )

    @property
    def chosen_texts(self) -> tuple[str, ...]:
        """The columns named by `text_column` and `text_columns`."""
        return tuple(filter(None, (self.text_column, *self.text_columns)))

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("there is no such encoding; try utf-8, cp1252 or shift_jis") from None
        return encoding or None
