"""The benchmarks' texts: the bundled sample, a data folder's files, and text of any size."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import Options
from rtm.document import Document
from rtm.errors import InputError
from sample_corpora import CATALOGUE

CORPORA = ("brown", "reuters")
_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")


def records(folder: Path, name: str) -> list[dict[str, Any]]:
    """The lines of `<name>.jsonl.gz`."""
    path = folder / f"{name}.jsonl.gz"
    if not path.exists():
        raise InputError(f"The data folder has no {path.name}.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def corpora(options: Options) -> Iterator[tuple[str, list[Document]]]:
    """Brown and Reuters from the data folder, or else the State of the Union addresses."""
    stride = 10 if options.quick else 1
    if options.data is None:
        yield "sotu", CATALOGUE["sotu"].load()[::stride]
        return
    for name in CORPORA:
        found = records(options.data, name)[::stride]
        yield name, [Document(str(record["id"]), record["text"]) for record in found]


def plain_words(text: str) -> list[str]:
    """Words by one simple rule, so that every tool is given the same ones."""
    return _WORD.findall(text.lower())


def text_of_size(n_words: int, n_documents: int | None = None) -> list[Document]:
    """About `n_words` of the addresses, in documents of equal length (by default, 200 words).

    Past their two million words the addresses come round again with each longer word respelt, so
    that vocabulary and grammar keep growing, as they would with new text.
    """
    addresses = CATALOGUE["sotu"].load()
    words = " ".join(address.text.replace("\n", "\n ") for address in addresses[::-1]).split(" ")
    words = [word for word in words if word.strip()]
    text = words[:n_words]
    for lap in range(1, -(-n_words // len(words))):
        prefix = "qxzjkvw"[lap % 7]
        text += [prefix + word if len(word) > 8 else word for word in words[: n_words - len(text)]]
    count = n_documents or max(n_words // 200, 1)
    cuts = [len(text) * index // count for index in range(count + 1)]
    return [
        Document(
            str(index),
            " ".join(text[cuts[index] : cuts[index + 1]]),
            {"group": "abc"[index % 3]},
            str(1800 + index * 200 // count),
        )
        for index in range(count)
    ]
