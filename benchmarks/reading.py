"""Reading each format and preparing the text, at three sizes and in awkward shapes."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from functools import partial

import openpyxl
from icu4py.breakers import WordBreaker

import rtm
from benchmarks.data import text_of_size
from benchmarks.harness import Options, duration, print_table, timed
from rtm.reading import File
from sample_corpora import CATALOGUE

Documents = list[rtm.Document]


def report(options: Options) -> None:
    sizes = (1_000, 100_000) if options.quick else (1_000, 1_000_000, 11_000_000)
    texts = [text_of_size(size) for size in sizes]
    print_table(
        "Reading and preparation", ["Job", *(f"{size:,} words" for size in sizes)], _by_size(texts)
    )
    print_table("Preparing awkward shapes", ["Text", "Tokens", "Time"], _by_shape(sizes[1]))


def _by_size(texts: list[Documents]) -> Iterator[list[str]]:
    for name, write in _WRITERS.items():
        files = (File(name, write(documents)) for documents in texts)
        yield [f"Read {name}", *(_time(partial(rtm.read_documents, file)) for file in files)]
    for job, preparation in (
        ("Prepare", rtm.Preparation()),
        ("Prepare, merging word forms", rtm.Preparation(stemming=True)),
    ):
        yield [job, *(_time(partial(rtm.prepare, each, preparation)) for each in texts)]
    yield ["Peer: ICU's word breaker alone", *(_time(partial(_icu, each)) for each in texts)]


def _by_shape(n_words: int) -> Iterator[list[str]]:
    (japanese,) = CATALOGUE["japanese"].load()
    shapes: dict[str, Callable[[], Documents | list[str]]] = {
        "State of the Union addresses": CATALOGUE["sotu"].load,
        "One document on one line": lambda: [" ".join(text_of_size(n_words, 1)[0].text.split())],
        "Documents of five words": lambda: text_of_size(n_words, n_words // 5),
        "One word repeated": lambda: ["word " * n_words],
        "No word repeated": lambda: [" ".join(f"w{number}" for number in range(n_words))],
        "Japanese on one line": lambda: [
            "".join(japanese.text.split()) * (2 * n_words // len(japanese.text))
        ],
    }
    for name, make in shapes.items():
        seconds, corpus = timed(partial(rtm.prepare, make()), budget=3)
        yield [name, f"{corpus.n_tokens:,}", duration(seconds)]


def _time(work: Callable[[], object]) -> str:
    return duration(timed(work, budget=3).seconds)


def _icu(documents: Documents) -> int:
    return sum(len(list(WordBreaker(document.text, "en"))) for document in documents)


def _rows(documents: Documents) -> list[list[str | None]]:
    return [["id", "date", "text"], *([each.id, each.date, each.text] for each in documents)]


def _txt(documents: Documents) -> bytes:
    return "\n\n".join(document.text for document in documents).encode()


def _csv(documents: Documents) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(_rows(documents))
    return text.getvalue().encode()


def _jsonl(documents: Documents) -> bytes:
    names, *rows = _rows(documents)
    return "\n".join(json.dumps(dict(zip(names, row, strict=True))) for row in rows).encode()


def _xlsx(documents: Documents) -> bytes:
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in _rows(documents):
        sheet.append(row)
    book.save(data)
    return data.getvalue()


def _zip(documents: Documents) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for document in documents:
            archive.writestr(f"{document.id}.txt", document.text)
    return data.getvalue()


_WRITERS = {
    "one.txt": _txt,
    "rows.csv": _csv,
    "rows.jsonl": _jsonl,
    "rows.xlsx": _xlsx,
    "files.zip": _zip,
}
