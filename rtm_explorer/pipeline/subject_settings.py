"""The settings under which a project learns its subjects, the user's boundaries among them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, create_model
from pydantic.json_schema import SkipJsonSchema

import filters
from rtm.settings import Settings
from rtm_explorer.annotations.anchors import Finder, finder_of

if TYPE_CHECKING:
    from rtm.corpus import Corpus

_DIGEST_LETTERS = 8


def settings_class() -> type[Settings]:
    """The model's, but `context` would share its flag with the segmenter's, so it is renamed."""
    own = filters.HiddenMarkovSettings.model_fields
    fields: dict[str, Any] = {name: (each.annotation, each) for name, each in own.items()}
    fields["subject_words"] = (Literal["dm", "lda"], fields.pop("context")[1])
    # Outside the schema, it gets no field and no flag.
    fields["corrected"] = (
        SkipJsonSchema[tuple[str, ...]],
        Field(default=(), title="Boundaries taken as given"),
    )
    return create_model("SubjectSettings", __base__=Settings, **fields)


def estimator(settings: Any) -> filters.HiddenMarkov:
    values = settings.model_dump(exclude={"corrected", "subject_words"})
    return filters.HiddenMarkov(context=settings.subject_words, **values)


def entry(corpus: Corpus, document: int, offsets: Iterable[int]) -> str:
    """One of `corrected`: a document, and the offsets at which its segments start."""
    return f"{_label(finder_of(corpus), document)}: {' '.join(map(str, offsets))}"


def boundaries(settings: Any, corpus: Corpus) -> dict[int, list[int]]:
    """Those of the documents that are still as they were when corrected."""
    finder, given = finder_of(corpus), dict(each.rsplit(": ", 1) for each in settings.corrected)
    labels = (_label(finder, document) for document in range(len(corpus) if given else 0))
    return {
        document: [int(offset) for offset in given[label].split()]
        for document, label in enumerate(labels)
        if label in given
    }


def _label(finder: Finder, document: int) -> str:
    return f"{finder.documents[document].id} ({finder.digest(document)[:_DIGEST_LETTERS]})"
