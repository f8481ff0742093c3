"""The time that effects take beside training, and their range over runs beside other seeds."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import rtm
from benchmarks.data import records, text_of_size
from benchmarks.harness import Options, duration, print_table
from rtm import explore
from rtm.document import Document
from rtm.evaluation.matching import match_topics
from rtm.explore.estimates import sizes
from rtm.explore.styles import automatic_names
from sample_corpora import CATALOGUE

_SEEDS = 5


def report(options: Options) -> None:
    header: tuple[str, ...] = "Words a document", "Training", "Job", "Its time", "Share of training"
    print_table("Effects for 100 topics, in processor time", header, _times(options))
    header = "Text", "What was said", "Effects", "Kept their sign", "Lost their topic", "In range"
    print_table(f"Effects, trained again from {_SEEDS} other seeds", header, _seeds(options))


def _times(options: Options) -> Iterator[tuple[object, ...]]:
    n_documents = 5000 if options.quick else 50_000
    # Loads the kernels and statsmodels, which a process does once.
    explore.effects(rtm.LDA(5).fit(rtm.prepare(text_of_size(20_000))), "group")
    for length in 40, 120:
        corpus = rtm.prepare(text_of_size(length * n_documents, n_documents))
        start = time.process_time()
        model = rtm.LDA(100).fit(corpus)
        sizes(model)  # Training in the app ends by counting each passage's words.
        training = time.process_time() - start
        jobs: dict[str, Callable[[], object]] = {
            "Naming the topics, once for all tables": partial(automatic_names, model),
            "The first question": partial(explore.effects, model, "group", ["date"]),
            "Another": partial(explore.effects, model, "group"),
        }
        for name, job in jobs.items():
            start = time.process_time()
            job()
            taken = time.process_time() - start
            yield length, duration(training), name, duration(taken), f"{taken / training:.0%}"


def _seeds(options: Options) -> Iterator[tuple[object, ...]]:
    """Another seed's estimate is "in range" if it lies within the range over the first's runs."""
    for name, documents, question in _texts(options):
        corpus = rtm.prepare(documents)
        models = [rtm.LDA(20, seed=seed).fit(corpus) for seed in range(_SEEDS + 1)]
        first, *others = (explore.effects(model, *question).set_index("topic") for model in models)
        again = np.full((_SEEDS, len(first)), np.nan)
        for row, model, table in zip(again, models[1:], others, strict=True):
            partners, similarity = (x[first.index] for x in match_topics(models[0], model))
            row[:] = np.where(similarity < 0.5, np.nan, table["estimate"].reindex(partners))
        low, high, estimate = first[["run_low", "run_high", "estimate"]].to_numpy().T
        for said, depends in ("The runs agree", False), ("Depends on the seed", True):
            if (own := (first["depends_on_seed"] == depends).to_numpy()).any():
                tests = again * estimate > 0, np.isnan(again), (low <= again) & (again <= high)
                yield name, said, own.sum(), *(f"{test[:, own].mean():.0%}" for test in tests)


def _texts(options: Options) -> Iterator[tuple[str, list[Document], tuple[str, list[str]]]]:
    parties = "Democratic", "Republican"
    addresses = [d for d in CATALOGUE["sotu"].load() if d.metadata["party"] in parties]
    yield "Addresses, by party", addresses[:: 4 if options.quick else 1], ("party", ["date"])
    if options.data is None:
        return
    for name in "titles", "banking":
        rows = records(options.data, f"labelled-{name}")[::4]
        halves = {label: str(at % 2) for at, label in enumerate(sorted({r["label"] for r in rows}))}
        documents = [
            Document(str(i), r["text"], {"half": halves[r["label"]]}) for i, r in enumerate(rows)
        ]
        yield f"{name.capitalize()}, by half of the labels", documents, ("half", [])
