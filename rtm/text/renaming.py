"""A corpus, or anything made from one, under new names. Nothing is prepared or trained again."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from rtm.errors import InputError
from rtm.reading.renaming import Renaming
from rtm.text import inputs
from rtm.text.corpus import Corpus

Result = TypeVar("Result")


def rename(
    result: Result,
    values: Mapping[str, Mapping[Any, Any]] | None = None,
    speakers: Mapping[str, str] | None = None,
) -> Result:
    """A copy of a corpus, grammar, topic model or segmentation, with values and speakers renamed.

    `values` is such as `{"arm": {"0": "control"}}`, and `speakers` such as `{"iPhone": "Ann"}`.
    """
    corpus = corpus_in(result)
    if corpus is None:
        raise InputError(
            f"rename needs a Corpus or a fitted topic model, not {inputs.kind_of(result)}."
        )
    renaming = Renaming.of(values, speakers).checked(corpus.documents)
    if corpus.preparation:
        renaming.require_same_speech(corpus.documents, corpus.preparation.excluded_speakers)
    return with_corpus(result, renamed_corpus(corpus, renaming))


def renamed_corpus(corpus: Corpus, renaming: Renaming) -> Corpus:
    preparation = corpus.preparation
    if preparation and (as_read := preparation.excluded_speakers):
        left_out, _ = renaming.left_out_speakers(corpus.documents, as_read)
        preparation = preparation.replace(excluded_speakers=left_out)
    return _copy(corpus, documents=renaming.apply(corpus.documents), preparation=preparation)


def corpus_in(result: Any) -> Corpus | None:
    if isinstance(result, Corpus):
        return result
    found = (corpus_in(part) for part in _parts(result).values())
    return next((corpus for corpus in found if corpus is not None), None)


def with_corpus(result: Any, corpus: Corpus) -> Any:
    """`corpus` must have the same tokens as the one that it replaces."""
    if isinstance(result, Corpus):
        return corpus
    resting = {name: part for name, part in _parts(result).items() if corpus_in(part) is not None}
    return _copy(result, **{name: with_corpus(part, corpus) for name, part in resting.items()})


def _parts(result: Any) -> dict[str, Any]:
    own = getattr(result, "__dict__", {})
    return (
        {field.name: own.get(field.name) for field in fields(result)}
        if is_dataclass(result)
        else {}
    )


def _copy(original: Result, **changes: Any) -> Result:
    """Of what was worked out from the original, only arrays are kept: they hold no names."""
    arrays = {name: each for name, each in vars(original).items() if isinstance(each, np.ndarray)}
    copy = object.__new__(type(original))
    vars(copy).update(arrays | _parts(original) | changes)
    return copy
