"""HM-DM and HM-LDA beside segmenting each text alone, and beside MSM-DM.

`python -m benchmarks.subjects DATA` prints what other values of the model's constants do on the
collections that they were chosen on. The report uses other draws, and some other sources.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np

import filters
import rtm
from benchmarks import subject_sets
from benchmarks.data import text_of_size
from benchmarks.harness import Options, print_table
from benchmarks.subject_sets import Collection, Plan, prepared
from filters import metrics
from filters.hidden_markov import cutting, evidence, learning, search, units
from rtm.errors import InputError

TUNING = (
    Plan("titles", 10, disorder=1),
    Plan("assistant", 5),
    Plan("assistant", 6, 20),
    Plan("banking", 12, 16, about="card", disorder=1),
    Plan("banking", 5, about="transfer"),
    Plan("assistant", 6, 20, 6, is_interview=True),
    Plan("lectures", 6, 30),
    Plan("wiki300", 6, 30),
    Plan("brown", 5),
)
UNSEEN = (
    Plan("titles", 6, 25),
    Plan("titles", 20, 60, 8, disorder=1),
    Plan("assistant", 10, disorder=1),
    Plan("assistant", 5, 12),
    Plan("banking", 8, 12),
    Plan("banking", 5, 20, about="top_up"),
    Plan("banking", 6, 20, about="pay", disorder=1),
    Plan("banking", 6, 20, 6, about="top", is_interview=True),
    Plan("wiki300", 8, 30, disorder=1),
    Plan("lectures", 5, 24),
    Plan("brown", 6, lengths=(6, 15)),
)
_TUNING_SEED, _SEEDS = 0, (1, 2, 3)
_TRIED = (
    (evidence, "LIFT_PRIOR", (0.2, 1.2)),
    (evidence, "INDEPENDENT_TERMS", (2.0, 15.0)),
    (learning, "ASIDE", (0.03, 0.25)),
    (learning, "CUE_POWER", (0.0, 1.0)),
    (units, "FUNCTION_WEIGHT", (0.2, 1.0)),
    (learning, "QUESTION_WEIGHT", (0.5, 4.0)),
    (search, "ENTROPY_POWER", (0.2, 0.6)),
    (search, "SUBJECT_COST", (2.0, 8.0)),
    (cutting, "WITHIN_DOCUMENTS", (0.2, 0.8)),
    (cutting, "SHARPNESS", (0.35, 0.6)),
)


def report(options: Options) -> None:
    if options.data is None:
        raise InputError("This report needs --data, for the labelled and segmented sets.")
    header = ["Collection", "No cuts", "Alone", "HM", "A third of the states", "Thrice"]
    header += ["New: alone", "New: HM", "Subjects", "MSM-DM", "HM-DM", "HM-LDA"]
    print_table("Pk (%), and held-out perplexity", header, _rows(options.data, options.quick))
    header = ["Words", "Mixture", "Each text alone", "HM-DM", "Times the mixture"]
    print_table("CPU seconds", header, _times(options.quick))


def pk(collection: Collection, found: filters.Segmentations | None, first: int = 0) -> float:
    """Over the sentences of the documents from `first` on. None makes no cuts."""
    scores = []
    pairs = zip(collection.sentences[first:], collection.boundaries[first:], strict=True)
    for index, (sentences, truth) in enumerate(pairs):
        offsets = (
            np.zeros(0) if found is None else found.corpus.token_start[found[index].edges[1:-1]]
        )
        cuts = np.searchsorted(sentences, offsets, "right") - 1
        scores.append(metrics.pk(truth, cuts[cuts > 0], len(sentences)))
    return 100 * float(np.mean(scores))


def _real(data: Path, most: int | None) -> list[Collection]:
    names = ("wiki50", "wiki300", "clinical", "lectures")
    return [*(subject_sets.real(data, n, most) for n in names), subject_sets.meetings(data, most)]


def _rows(data: Path, is_quick: bool) -> Iterator[list[str]]:
    plans, seeds = (UNSEEN[:1], _SEEDS[:1]) if is_quick else (UNSEEN, _SEEDS)
    groups = [[subject_sets.built(data, plan, seed) for seed in seeds] for plan in plans]
    for group in [*groups, *([each] for each in _real(data, 4 if is_quick else None))]:
        means = np.mean([_measure(collection) for collection in group], axis=0)
        yield [group[0].name, *(f"{m:.1f}" for m in means[:-3]), *(f"{m:,.0f}" for m in means[-3:])]


def _measure(collection: Collection) -> list[float]:
    """The last quarter of the documents is new to the models that are scored on it."""
    corpus, split = prepared(collection), len(collection.documents) * 3 // 4
    found = filters.HiddenMarkov().fit(corpus)
    right = collection.n_subjects or found.n_states_
    wrong = [filters.HiddenMarkov(n).fit(corpus) for n in (max(right // 3, 1), 3 * right)]
    new = collection.documents[split:]
    known = prepared(collection._replace(documents=collection.documents[:split]))
    models = [filters.HiddenMarkov(context=context).fit(known) for context in ("dm", "lda")]
    return [
        pk(collection, None),
        *(pk(collection, filters.segment_corpus(corpus, context=c)) for c in (None, found, *wrong)),
        *(
            pk(collection, filters.segment_corpus(known.encode(new), context=context), split)
            for context in (None, models[0])
        ),
        found.n_states_,
        math.exp(-filters.MeanShift(rtm.DirichletMixture().fit(known)).score(new)),
        *(model.perplexity(new) for model in models),
    ]


def _times(is_quick: bool) -> Iterator[list[str]]:
    fits: list[Callable[[rtm.Corpus], object]] = [
        rtm.DirichletMixture().fit,
        filters.segment_corpus,
        filters.HiddenMarkov().fit,
    ]
    for size in (20_000,) if is_quick else (20_000, 200_000, 1_000_000, 2_000_000):
        corpus = rtm.prepare(text_of_size(size, size // 2000))
        seconds = np.min([[_seconds(fit, corpus) for fit in fits] for _ in range(2)], axis=0)
        yield [f"{size:,}", *(f"{s:.2f}" for s in seconds), f"{seconds[2] / seconds[0]:.1f}"]


def _seconds(fit: Callable[[rtm.Corpus], object], corpus: rtm.Corpus) -> float:
    start = time.process_time()
    fit(corpus)
    return time.process_time() - start


def _trials(data: Path) -> Iterator[list[str]]:
    built = [subject_sets.built(data, plan, _TUNING_SEED) for plan in TUNING]
    groups = [[(each, prepared(each)) for each in group] for group in (built, _real(data, 16))]

    def means() -> Iterator[str]:
        for group in groups:
            scores = [
                pk(each, filters.HiddenMarkov().fit(corpus).segments_.segmentations)
                for each, corpus in group
            ]
            yield f"{np.mean(scores):.1f}"

    yield ["As they are", *means()]
    for module, name, values in _TRIED:
        for value in values:
            with mock.patch.object(module, name, value):
                yield [f"{name} = {value}", *means()]


if __name__ == "__main__":
    print_table("Mean Pk (%)", ["Constants", "Recurring", "Real"], _trials(Path(sys.argv[1])))
