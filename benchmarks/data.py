"""The benchmarks' texts: the bundled sample, a data folder's files, and text of any size."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Options
from rtm.document import Document
from rtm.errors import InputError
from sample_corpora import CATALOGUE

CORPORA = ("brown", "reuters")
_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
_LONGEST_GRAMMAR_WORD = 4
_COINED_SHARE = 0.3
_ZIPF_EXPONENT = 1.5
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "qxzjkvwbfp")
_PARTICLES = "のはをにがとでもへや"
_KANJI = (
    "国家政府議会法律経済社民主平和戦争軍事外交条約税金銀行労働教育"
    "学校農業工場商品海洋土地州市人口自由権利安全保険医療発展計画問題"
)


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

    Past their two million words the addresses come round again, reworded each time.
    """
    addresses = CATALOGUE["sotu"].load()
    words = " ".join(address.text.replace("\n", "\n ") for address in addresses[::-1]).split(" ")
    text = chain.from_iterable(_rewordings([word for word in words if word.strip()]))
    count = n_documents or max(n_words // 200, 1)
    lengths = np.diff(n_words * np.arange(count + 1) // count)
    return _dated([" ".join(islice(text, length)) for length in lengths])


def transcripts_of_size(n_words: int, n_documents: int) -> list[Document]:
    """The same words, as turns of a sentence each among three speakers."""
    speakers = cycle(("Interviewer", "Ana", "Ben", "Ana"))
    texts = (document.text.split(". ") for document in text_of_size(n_words, n_documents))
    return _dated(["\n".join(f"{next(speakers)}: {turn}." for turn in turns) for turns in texts])


def japanese_of_size(n_words: int) -> list[Document]:
    """The same words, each spelt as two kanji or as a particle. It has the shape, not the sense."""

    @cache
    def spelt(word: str) -> str:
        number = zlib.crc32(word.strip(".,").lower().encode())
        kanji = _KANJI[number % len(_KANJI)] + _KANJI[number // len(_KANJI) % len(_KANJI)]
        is_short = len(word) <= _LONGEST_GRAMMAR_WORD
        return (_PARTICLES[number % len(_PARTICLES)] if is_short else kanji) + "。" * ("." in word)

    return _dated(["".join(map(spelt, d.text.split())) for d in text_of_size(n_words)])


def _rewordings(words: list[str]) -> Iterator[list[str]]:
    """The words, and then endless variants, so that vocabulary and phrases grow as in new text.

    In each, half of the longer words change places with others nearby. Some get an ending drawn by
    Zipf's law, which makes the vocabulary follow Heaps' law.
    """
    yield words
    random = np.random.default_rng(0)
    longer = np.flatnonzero([len(w) > _LONGEST_GRAMMAR_WORD and w.isalpha() for w in words])
    original = np.array(words, dtype=object)
    while True:
        variant, moved = original.copy(), longer[random.random(len(longer)) < 0.5]
        variant[moved] = original[moved[np.argsort(moved + random.normal(0, 50, len(moved)))]]
        coined = moved[random.random(len(moved)) < _COINED_SHARE]
        endings = random.zipf(_ZIPF_EXPONENT, len(coined))
        variant[coined] += [str(ending).translate(_DIGITS_AS_LETTERS) for ending in endings]
        yield variant.tolist()


def _dated(texts: list[str]) -> list[Document]:
    return [
        Document(str(n), text, {"group": "abc"[n % 3]}, str(1800 + n * 200 // len(texts)))
        for n, text in enumerate(texts)
    ]
