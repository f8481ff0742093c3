"""A file among the sources for what the standard cannot say, so that a round trip loses nothing."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from rtm.document import Turn
from rtm.refi.study import derived_guid

FILE_NAME = f"{derived_guid('supplement')}.json"
DATE_VARIABLE = derived_guid("date variable")
"""Shows other programs the documents' dates. It is no column of theirs."""


class DocumentFacts(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    digest: str = ""
    """Of the text that the offsets below index."""
    date: str | None = Field(None, pattern=r"^[0-9]{4}(-[0-9]{2}){0,2}$")
    turns: tuple[Turn, ...] = ()
    joins: tuple[int, ...] = ()

    def fit(self, text: str) -> bool:
        """Whether they still describe this text, which someone may have edited."""
        turns = [0, *(at for turn in self.turns for at in (turn.start, turn.end)), len(text)]
        is_ordered = all(each == sorted(each) for each in (turns, [0, *self.joins, len(text)]))
        return is_ordered and self.digest == digest_of(text)


class Supplement(BaseModel):
    model_config = ConfigDict(defer_build=True)

    is_as_nvivo: bool = False
    documents: dict[str, DocumentFacts] = {}
    """By the source's GUID."""
    spellings: dict[str, str] = {}
    """The true text of each string that XML cannot hold."""
    names: dict[str, str] = {}
    """By GUID, the true name of each code or note that shares its name with another."""
    private: dict[str, Any] = {}

    def as_json(self) -> str:
        """Escaped, since a string may hold what UTF-8 cannot."""
        return json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":"))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
