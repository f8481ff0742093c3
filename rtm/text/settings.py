"""The settings that turn documents into a corpus."""

from typing import Literal

from pydantic import Field, field_validator

from rtm.settings import EXPERT, Settings
from rtm.storable import storable
from rtm.text.languages import LANGUAGES, OTHER, UNSPACED


@storable
class Preparation(Settings):
    """The language's stop list, numbers, markup and stemming apply only to words as units."""

    units: Literal["words", "characters", "symbols"] = Field(
        default="words",
        title="Units",
        description="Words for ordinary text, characters for strings such as abcababc, or symbols "
        "(anything between spaces) for sequences that are not text.",
    )
    language: str | None = Field(
        default=None,
        title="Language",
        description="Chooses the stop list, the stemmer and the rules for sentence ends. "
        "A code such as en, de or ja.",
    )
    use_stop_words: bool = Field(
        default=True,
        title="Set stop words aside",
        description="Words such as “the” and “of” stay inside phrases but are not topic words.",
    )
    stop_words: tuple[str, ...] | None = Field(
        default=None, title="Stop list", description="Takes the place of the language's own list."
    )
    numbers: bool = Field(
        default=False, title="Model numbers", description="Count 1948 or 3.5 as words."
    )
    markup: bool = Field(
        default=False,
        title="Model links and tags",
        description="Count the words in web addresses and in leftovers such as <br> or &amp;.",
        json_schema_extra=EXPERT,
    )
    stemming: bool = Field(
        default=False,
        title="Merge word forms",
        description="Count “tax”, “taxes” and “taxed” as one word, shown in its commonest form.",
    )
    min_word_count: int | None = Field(
        default=None,
        ge=1,
        title="Fewest uses of a word",
        description="Rarer words are left out. Automatic: 1 for a page, 5 for a large corpus.",
    )
    max_word_share: float = Field(
        default=1.0,
        gt=0,
        le=1,
        title="Largest share of passages",
        description="A word found in a larger share of the passages becomes a stop word.",
    )
    passage_length: int | None = Field(
        default=None,
        ge=0,
        le=1_000_000,
        title="Words per passage",
        description="Long documents are cut into passages of about this length, between paragraphs "
        "where possible. 0 keeps documents whole.",
    )
    barriers: Literal["clause", "sentence", "paragraph", "document"] = Field(
        default="clause",
        title="Phrases stop at the end of a",
        description="No phrase ever reaches across a removed word or out of its passage.",
        json_schema_extra=EXPERT,
    )
    already_spaced: bool | None = Field(
        default=None,
        title="Words are already spaced",
        description="For Japanese, Chinese or Thai that another tool has split into words.",
        json_schema_extra=EXPERT,
    )
    excluded_words: tuple[str, ...] = Field(
        default=(),
        title="Words to leave out",
        description="They stay visible, but no model sees them.",
    )
    excluded_phrases: tuple[str, ...] = Field(
        default=(),
        title="Phrases to leave out",
        description="Their words still count wherever they stand outside the phrase.",
    )
    excluded_speakers: tuple[str, ...] = Field(
        default=(),
        title="Speakers to leave out",
        description="What they say stays visible, but no model sees it.",
    )

    @property
    def joiner(self) -> str:
        """What stands between the words of a phrase."""
        unspaced = self.units == "words" and self.language in UNSPACED and not self.already_spaced
        return "" if unspaced or self.units == "characters" else " "

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str | None) -> str | None:
        if language is None:
            return None
        for code, name in LANGUAGES.items():
            if language.lower() in (code, name.lower()):
                return code
        raise ValueError(f"choose one of {', '.join(sorted(LANGUAGES))}")


AS_GIVEN = Preparation(units="symbols", language=OTHER, passage_length=0, barriers="document")
"""How new text is read for a corpus whose tokens were given."""
