"""The settings that turn documents into a corpus."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from rtm.settings import EXPERT, Formerly, Settings
from rtm.storable import storable
from rtm.text.japanese import PartOfSpeech
from rtm.text.languages import LANGUAGES, OTHER, UNSPACED
from rtm.text.stop_lists import Edition

_BETWEEN_SYNONYMS = re.compile(r"[=;\t、，＝]|(?<!\d),|,(?!\d)")
_CONTENT_WORDS: tuple[PartOfSpeech, ...] = ("nouns", "names", "verbs", "adjectives")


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
    standard_list: Annotated[Edition, Formerly("first")] = Field(
        default="function",
        title="Standard stop list",
        description="“function” holds function words alone. “first” is the list of release 0.1, "
        "which in some languages takes subject words too.",
        json_schema_extra=EXPERT,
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
    lemmas: Annotated[bool, Formerly(False)] = Field(
        default=False,
        title="Use dictionary forms",
        description="Merge word forms by their lemmas, so that “children” counts as “child” and "
        "“went” as “go”. A language with no dictionary gets stems.",
    )
    terms: Annotated[tuple[str, ...], Formerly(())] = Field(
        default=(),
        title="Phrases to keep as one word",
        description="Such as “health care”. What is listed is modelled however rare it is, even "
        "if it is a stop word, a number or a speaker's name.",
    )
    synonyms: Annotated[tuple[str, ...], Formerly(())] = Field(
        default=(),
        title="Synonyms",
        description="Words or phrases that count as one, and are shown as the first: "
        "“doctor, physician, GP”.",
    )
    spoken_names: Annotated[bool, Formerly(True)] = Field(
        default=False,
        title="Model speakers' names",
        description="Count the names by which a transcript's speakers call each other.",
    )
    filler: Annotated[Literal["transcripts", "everywhere", "nowhere"], Formerly("nowhere")] = Field(
        default="transcripts",
        title="Set filler aside",
        description="Conversational filler, such as “thank you”, “I mean” and “going to”. "
        "A transcript is a text in which speakers or times were recognised.",
    )
    japanese: Annotated[Literal["analyser", "basic", "first"] | None, Formerly("first")] = Field(
        default=None,
        title="Japanese words",
        description="“analyser” finds words, dictionary forms and parts of speech, and is the "
        "automatic choice once it is installed. “basic” needs no installation. “first” is the "
        "way of release 0.1, which cuts up names in katakana.",
    )
    parts_of_speech: Annotated[tuple[PartOfSpeech, ...], Formerly(_CONTENT_WORDS)] = Field(
        default=_CONTENT_WORDS,
        title="Parts of speech to model",
        description="With the Japanese analyser: nouns, names, verbs, adjectives or adverbs. "
        "The rest are stop words.",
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
        return "" if self.is_unspaced or self.units == "characters" else " "

    @property
    def is_unspaced(self) -> bool:
        return self.units == "words" and self.language in UNSPACED and not self.already_spaced

    @property
    def is_analysed(self) -> bool:
        """Whether the Japanese analyser finds the words."""
        return self.is_unspaced and self.language == "ja" and self.japanese == "analyser"

    @property
    def merges(self) -> bool:
        """Whether word forms are to be merged, in either way."""
        return self.units == "words" and (self.stemming or self.lemmas)

    @property
    def synonym_groups(self) -> list[list[str]]:
        return [_synonyms_in(line) for line in self.synonyms]

    @field_validator("parts_of_speech")
    @classmethod
    def _some_parts(cls, parts: tuple[str, ...]) -> tuple[str, ...]:
        if not parts:
            raise ValueError("choose at least one")
        return parts

    @field_validator("synonyms", mode="before")
    @classmethod
    def _as_lines(cls, given: Any) -> Any:
        """Python may give {"doctor": ["physician"]}, or a list for each group."""
        if isinstance(given, Mapping):
            given = [
                [head, *([rest] if isinstance(rest, str) else rest)] for head, rest in given.items()
            ]
        if not isinstance(given, list | tuple):
            return given
        return [
            ", ".join(map(str, group)) if isinstance(group, list | tuple) else group
            for group in given
        ]

    @field_validator("synonyms")
    @classmethod
    def _groups_of_several(cls, lines: tuple[str, ...]) -> tuple[str, ...]:
        for line in lines:
            if len(_synonyms_in(line)) < 2:
                raise ValueError(
                    f"“{line}” stands alone, but a group needs two or more between commas, as in "
                    "“doctor, physician”"
                )
        return lines

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str | None) -> str | None:
        if language is None:
            return None
        for code, name in LANGUAGES.items():
            if language.lower() in (code, name.lower()):
                return code
        raise ValueError(f"choose one of {', '.join(sorted(LANGUAGES))}")


def _synonyms_in(line: str) -> list[str]:
    return list(filter(None, (text.strip().strip('"') for text in _BETWEEN_SYNONYMS.split(line))))


AS_GIVEN = Preparation(units="symbols", language=OTHER, passage_length=0, barriers="document")
"""How new text is read for a corpus whose tokens were given."""
