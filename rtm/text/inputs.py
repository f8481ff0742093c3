"""What programs pass as text: made into a list, or refused with the cause.

Iterating over a DataFrame or a dict gives its column names, and over a string its letters. Models
would run on those without complaint, so every public entry that takes text comes through here.
"""

import os
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from rtm._core.frames import is_frame
from rtm._core.wording import shortened
from rtm.document import Document
from rtm.errors import InputError

Texts = Iterable[str | Document]
"""Also one text alone, a Series, an array of strings or a DataFrame with a column of text."""

_ENDING = re.compile(r"\.\w{1,10}$")
_LONGEST_PATH = 1000


def kind_of(value: Any) -> str:
    """Such as "a dict", for a message."""
    if value is None or isinstance(value, bytes):
        return "None" if value is None else "bytes"
    name = type(value).__name__
    return f"{'an' if name[0].lower() in 'aeiou' or name == 'ndarray' else 'a'} {name}"


def as_items(texts: Any) -> list[Any]:
    """One item for each document. A list is returned itself, so that it is saved only once."""
    if isinstance(texts, list):
        return texts
    if isinstance(texts, str | Document | os.PathLike | bytes):
        refuse_file_names([texts])
        return [texts]
    if is_frame(texts):
        from rtm.reading.frames import frame_documents

        return frame_documents(texts)
    if isinstance(texts, Mapping):
        raise InputError(
            "Give a list of texts, not a dict: pass its values(), or make a DataFrame of it."
        )
    if isinstance(texts, Set):
        raise InputError("Give a list of texts, not a set, whose order changes from run to run.")
    if len(shape := getattr(texts, "shape", ())) > 1:
        if shape[1:] != (1,) or not isinstance(texts, np.ndarray):
            raise InputError(f"Give one column of texts, not a table of shape {shape}.")
        texts = texts.ravel()
    if isinstance(texts, np.ndarray):
        return np.atleast_1d(texts).tolist()
    if not isinstance(texts, Iterable):
        raise InputError(f"Give a list of texts, not {kind_of(texts)}.")
    return list(texts)


def as_documents(items: list[Any]) -> list[Document]:
    """Strings become documents numbered from 1."""
    for index, item in enumerate(items):
        if not isinstance(text := item.text if isinstance(item, Document) else item, str):
            raise InputError(f"The text at index {index:,} {_why_not_text(text)}")
    if all(isinstance(item, Document) for item in items):
        return items
    return [
        item if isinstance(item, Document) else Document(str(number), str(item))
        for number, item in enumerate(items, 1)
    ]


def as_strings(texts: Any) -> list[str]:
    """The wording alone of whatever `as_items` takes."""
    return [document.text for document in as_documents(as_items(texts))]


def are_token_lists(items: list[Any]) -> bool:
    """Whether the documents come split into tokens. A missing one does not decide."""
    return any(map(_is_sequence, items)) and not any(isinstance(i, str | Document) for i in items)


def as_token_lists(documents: Any) -> list[list[str]]:
    if is_frame(documents):
        raise InputError("Give one list of tokens for each document, not a whole DataFrame.")
    items = documents.tolist() if isinstance(documents, np.ndarray) else as_items(documents)
    for index, tokens in enumerate(items):
        if not _is_sequence(tokens):
            found = "one string" if isinstance(tokens, str) else kind_of(tokens)
            raise InputError(
                f"Each document must be a list of tokens, but index {index:,} holds {found}."
            )
    lists = [
        tokens.tolist() if isinstance(tokens, np.ndarray) else list(tokens) for tokens in items
    ]
    for index, tokens in enumerate(lists):
        if not all(issubclass(kind, str) for kind in set(map(type, tokens))):
            found = kind_of(next(token for token in tokens if not isinstance(token, str)))
            raise InputError(
                f"Every token must be a string, but the document at index {index:,} holds {found}."
            )
    return lists


def refuse_file_names(items: list[Any]) -> None:
    """Names of files are strings too, and would be modelled in place of what the files say."""
    if items and all(map(_is_file_name, items)):
        name = shortened(str(items[0]), 200)
        raise InputError(f"“{name}” is the name of a file or folder, not a text. Use rtm.read.")


def _is_file_name(item: Any) -> bool:
    """A path; one word with an ending that is read; or a file or a spelt-out folder that exists."""
    from rtm.reading.formats import ENDINGS

    if not isinstance(item, str) or len(item) > _LONGEST_PATH:
        return isinstance(item, os.PathLike)
    if len(item.split()) == 1 and item.lower().endswith((*ENDINGS, ".zip", ".gz")):
        return True
    is_spelt_as_path = bool(_ENDING.search(item) or re.search(r"\w[/\\]", item))
    return is_spelt_as_path and os.path.exists(item)  # noqa: PTH110 (Path.exists can raise)


def _is_sequence(item: Any) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping | Set)


def _why_not_text(item: Any) -> str:
    # The missing values of Python, NumPy and pandas, as they print.
    if not isinstance(item, Iterable) and str(item) in ("None", "nan", "<NA>", "NaT"):
        return f'is missing ({item}). Leave it out, or put "" in its place.'
    if isinstance(item, bytes):
        return "is bytes, not a string. Decode it, or let rtm.read open its file."
    if isinstance(item, os.PathLike):
        return "is a path, not a string. Use rtm.read for files."
    if isinstance(item, Mapping):
        return "is a dict, not a string. Make a DataFrame of such records."
    if _is_sequence(item):
        return f"is {kind_of(item)}, not a string. For lists of tokens, use rtm.Corpus.from_tokens."
    return f"is {kind_of(item)}, not a string or a Document."
