"""Texts with known boundaries, and the segmenters that are compared on them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import filters
import rtm
from benchmarks.data import records
from benchmarks.harness import Options
from filters.segmentation.places import find_places
from rtm._core.arrays import starts_of
from rtm.text import sentence_corpus, stop_list
from sample_corpora import CATALOGUE

SETS = ("choi", "clinical", "wiki50", "wiki300", "lectures")
# Of 1.2, 1.5, 2 and 2.5, the one whose segment counts came nearest the truth.
_PENALTY = 1.5

Segmenter = Callable[[Sequence[str]], list[int]]


class Text(NamedTuple):
    sentences: list[str]
    """Or a transcript's lines, each "Name: words"."""
    boundaries: list[int]

    @classmethod
    def of(cls, segments: Sequence[Sequence[str]]) -> "Text":
        starts = starts_of([len(segment) for segment in segments])
        return cls([line for segment in segments for line in segment], starts[1:-1].tolist())

    def shuffled(self, rng: np.random.Generator) -> "Text":
        return Text([self.sentences[i] for i in rng.permutation(len(self.sentences))], [])


def sets(options: Options) -> Iterator[tuple[str, list[Text]]]:
    """The five sets of the data folder, or else the spliced addresses."""
    if options.data is None:
        yield "spliced", spliced_addresses()[: 4 if options.quick else None]
        return
    for name in SETS:
        found = records(options.data, f"segments-{name}")[: 4 if options.quick else None]
        yield name, [Text.of(record["segments"]) for record in found]


def meetings(folder: Path) -> dict[str, list[Text]]:
    """By kind, as typed transcripts."""
    kinds = defaultdict(list)
    for record in records(folder, "meetings"):
        lines = [f"{speaker}: {words}" for speaker, words in record["turns"]]
        kinds[record["kind"]].append(Text(lines, record["boundaries"]))
    return kinds


def interviews() -> list[Text]:
    """The model-written sample, as typed transcripts."""
    return [
        Text(
            [f"{turn.speaker}: {document.text[turn.start : turn.end]}" for turn in document.turns],
            np.searchsorted([turn.start for turn in document.turns], document.joins).tolist(),
        )
        for document in CATALOGUE["interviews"].load()
    ]


def splices(texts: Sequence[Text], count: int, rng: np.random.Generator) -> list[Text]:
    """Texts of 2 to 12 unrelated passages. Each passage opens a segment of one of `texts`."""
    made = []
    for _ in range(count):
        passages, longest = [], rng.choice([8, 12, 25])
        for index in rng.permutation(len(texts))[: rng.integers(2, 13)]:
            sentences, boundaries = texts[index]
            edges = [0, *boundaries, len(sentences)]
            at = rng.integers(len(edges) - 1)
            passages.append(sentences[edges[at] : edges[at + 1]][: rng.integers(3, longest)])
        made.append(Text.of(passages))
    return made


def spliced_addresses() -> list[Text]:
    corpus, texts = rtm.prepare(CATALOGUE["spliced"].load()), []
    for index, document in enumerate(corpus.documents):
        tokens = corpus.tokens_of(index)
        offsets = corpus.token_start[find_places(corpus, tokens.start, tokens.stop)].tolist()
        spans = pairwise([*offsets, len(document.text)])
        sentences = [" ".join(document.text[start:end].split()) for start, end in spans]
        texts.append(Text(sentences, np.searchsorted(offsets, document.joins).tolist()))
    return texts


def default(sentences: Sequence[str]) -> list[int]:
    return filters.segment(sentences).boundaries.tolist()


def text_tiling(sentences: Sequence[str]) -> list[int]:
    corpus = sentence_corpus(sentences)
    offsets = starts_of([len(sentence) + 1 for sentence in sentences])[:-1]
    places = np.searchsorted(corpus.token_start, offsets)
    cuts = filters.text_tiling(corpus, sentences=places[places < corpus.n_tokens]).edges[1:-1]
    return np.searchsorted(places, cuts).tolist()


def nltk_tiling(sentences: Sequence[str]) -> list[int]:
    """With each sentence as a paragraph, since it cuts only between paragraphs."""
    from nltk.tokenize import TextTilingTokenizer

    tokenizer = TextTilingTokenizer(stopwords=sorted(stop_list("en")))
    try:
        tiles = tokenizer.tokenize("\n\n".join(sentences))
    except ValueError:  # The text is too short for it.
        return []
    offsets = starts_of([len(sentence) + 2 for sentence in sentences])
    cuts = np.searchsorted(offsets, starts_of([len(tile) for tile in tiles])[1:-1])
    return sorted({cut for cut in cuts.tolist() if 0 < cut < len(sentences)})


def ruptures_kernel(sentences: Sequence[str]) -> list[int]:
    """Kernel change point detection on tf-idf vectors, with one penalty for all the sets."""
    from ruptures import KernelCPD
    from sklearn.feature_extraction.text import TfidfVectorizer

    if len(sentences) < 4:
        return []
    vectors = TfidfVectorizer(stop_words="english").fit_transform(sentences).toarray()
    return [int(cut) for cut in KernelCPD("linear").fit(vectors).predict(pen=_PENALTY)[:-1]]
