"""The settings that turn files into documents."""

from typing import Literal

from pydantic import Field, field_validator

from rtm.settings import EXPERT, Settings
from rtm.storable import storable


@storable
class ReadSettings(Settings):
    """An empty `id_column` or `date_column` means that the table has none."""

    text_column: str | None = Field(
        default=None, title="Text column", description="The column of a table that holds the text."
    )
    id_column: str | None = Field(
        default=None, title="Name column", description="The column that names each document."
    )
    date_column: str | None = Field(
        default=None,
        title="Date column",
        description="Years, months or days, in any common spelling.",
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
    drop_duplicates: bool = Field(
        default=False,
        title="Leave out duplicates",
        description="Keep only the first of documents with the same text.",
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("there is no such encoding; try utf-8, cp1252 or shift_jis") from None
        return encoding or None
