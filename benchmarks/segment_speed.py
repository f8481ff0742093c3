"""Segmenting from raw sentences, against NLTK's TextTiling on the same texts."""

from collections.abc import Iterator
from functools import partial

from benchmarks import segment_sets
from benchmarks.harness import Options, Ratio, timed
from benchmarks.segment_sets import Segmenter, Text

# NLTK takes about a second for 6,000 words, so each set is timed on evenly spaced texts.
_WORDS = 40_000


def ratios(options: Options) -> Iterator[Ratio]:
    for name, texts in segment_sets.sets(options):
        words = sum(len(sentence.split()) for text in texts for sentence in text.sentences)
        chosen = texts[:: max(words // _WORDS, 1)]
        segment_sets.nltk_tiling(["Import it before the clock starts."])
        ours = timed(partial(_run, segment_sets.default, chosen), repeats=4, budget=30)
        theirs = timed(partial(_run, segment_sets.nltk_tiling, chosen), budget=2)
        note = f"{len(chosen)} texts"
        yield Ratio("Segmenting", name, "NLTK TextTiling", ours.seconds, theirs.seconds, 50, note)


def _run(segmenter: Segmenter, texts: list[Text]) -> None:
    for text in texts:
        segmenter(text.sentences)
