"""How well texts are segmented, beside NLTK's TextTiling, ruptures and no boundaries at all."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks import segment_sets
from benchmarks.harness import Options, print_table
from benchmarks.segment_sets import Segmenter, Text
from filters import metrics
from rtm._core.arrays import Floats

METHODS: dict[str, Segmenter] = {
    "filters.segment": segment_sets.default,
    "filters.text_tiling": segment_sets.text_tiling,
    "NLTK TextTiling": segment_sets.nltk_tiling,
    "ruptures KernelCPD": segment_sets.ruptures_kernel,
    "No boundaries": lambda sentences: [],
}


def report(options: Options) -> None:
    header = ["Set", "Method", "Pk", "WindowDiff", "F1", "Segments", "True segments"]
    print_table("Segmentation with no segment count given (%)", header, _rows(options))


def _rows(options: Options) -> Iterator[list[str]]:
    means = defaultdict(list)
    for name, texts in segment_sets.sets(options):
        for method, segmenter in METHODS.items():
            means[method].append(_measure(segmenter, texts))
            yield [name, method, *(f"{value:.1f}" for value in means[method][-1])]
    for method, rows in means.items():
        if len(rows) > 1:
            yield ["mean", method, *(f"{value:.1f}" for value in np.mean(rows, axis=0))]


def _measure(segmenter: Segmenter, texts: list[Text]) -> Floats:
    rows = []
    for sentences, truth in texts:
        found = segmenter(sentences)
        scores = metrics.score(truth, found, len(sentences))
        rows.append([*(100 * value for value in scores), len(found) + 1, len(truth) + 1])
    return np.mean(rows, axis=0)
