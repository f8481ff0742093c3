"""How good are the codes suggested from five examples? Each labelled set's labels are its codes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import rtm
from benchmarks.data import records
from benchmarks.harness import Options, print_table
from rtm import explore
from rtm.errors import InputError
from rtm.explore.suggesting import Evidence, Suggester
from rtm.meaning import encode_documents

_EXAMPLES, _DRAWS = 5, 10
_CODES_IN_USE, _SHOWN, _ROUNDS = 3, 10, 3


def report(options: Options) -> None:
    if options.data is None:
        raise InputError("This needs --data, with labelled-NAME.jsonl.gz files.")
    header = ("Data", "By", "Macro F1", "Right of the first 10", "Right of the first 30")
    rows = _rows(options.data, range(2 if options.quick else _DRAWS))
    print_table(f"Suggestions from {_EXAMPLES} examples a code", header, rows)


def _rows(folder: Path, seeds: range) -> Iterator[tuple[str, ...]]:
    figures: dict[str, list[np.ndarray]] = {"words": [], "meaning": []}
    for path in sorted(folder.glob("labelled-*.jsonl.gz")):
        name = path.name.removesuffix(".jsonl.gz")
        found = records(folder, name)
        corpus = rtm.prepare([record["text"] for record in found])
        labels = np.unique([record["label"] for record in found], return_inverse=True)[1]
        starts = corpus.document_starts
        for by, rows in figures.items():
            meaning = by == "meaning"
            vectors = encode_documents(corpus) if meaning else None
            suggester = Suggester(corpus, starts[:-1], starts[1:], vectors)
            draws = [
                (_macro_f1(corpus, labels, meaning, seed), *_review(suggester, labels, seed))
                for seed in seeds
            ]
            rows.append(np.mean(draws, axis=0))
            yield _row(name, by, rows[-1])
    yield from (_row("Mean", by, np.mean(rows, axis=0)) for by, rows in figures.items())


def _row(name: str, by: str, figures: np.ndarray) -> tuple[str, ...]:
    return (name, by, f"{figures[0]:.3f}", *(f"{share:.0%}" for share in figures[1:]))


def _examples(labels: np.ndarray, seed: int) -> dict[int, list[int]]:
    rng = np.random.default_rng(seed)
    return {
        label: rng.permutation(np.flatnonzero(labels == label))[:_EXAMPLES].tolist()
        for label in range(labels.max() + 1)
    }


def _macro_f1(corpus: rtm.Corpus, labels: np.ndarray, meaning: bool, seed: int) -> float:
    """Every label is a code, and each text that is no example gets its best one."""
    examples = _examples(labels, seed)
    best = explore.suggest_codes(corpus, examples, meaning).to_numpy().argmax(axis=1)
    rest = np.setdiff1d(np.arange(len(labels)), np.concatenate(list(examples.values())))
    confusion = np.zeros((len(examples), len(examples)))
    np.add.at(confusion, (labels[rest], best[rest]), 1)
    sizes = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float(np.mean(2 * confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))


def _review(suggester: Suggester, labels: np.ndarray, seed: int) -> tuple[float, float]:
    """As on the page: few labels are codes, and each batch is judged before the next is made."""
    examples, sizes = _examples(labels, seed), np.bincount(labels)
    common = np.flatnonzero(sizes >= min(_EXAMPLES + _SHOWN * _ROUNDS, np.median(sizes)))
    label, *others = np.random.default_rng(seed).permutation(common)[:_CODES_IN_USE]
    rejected: list[int] = []
    accepted, rights = examples[label], []
    for _ in range(_ROUNDS):
        rest = [Evidence(examples[other]) for other in others]
        shown = [s.unit for s in suggester.suggest(Evidence(accepted, rejected), rest, _SHOWN)]
        accepted += [unit for unit in shown if labels[unit] == label]
        rejected += [unit for unit in shown if labels[unit] != label]
        rights.append(np.sum(labels[shown] == label) / _SHOWN)
    return rights[0], float(np.mean(rights))
