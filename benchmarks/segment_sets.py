"""Texts with known boundaries, and the segmenters that are compared on them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

import filters
import rtm
from benchmarks.data import corpora, records
from benchmarks.harness import Options
from filters.segmentation.places import find_places
from rtm._core.arrays import starts_of
from rtm.document import Document
from rtm.text import sentence_corpus, stop_list
from sample_corpora import CATALOGUE

SETS = ("choi", "clinical", "wiki50", "wiki300", "lectures")
# Of 1.2, 1.5, 2 and 2.5, the one whose segment counts came nearest the truth.
_PENALTY = 1.5
_JOINS, _SOURCES = 100, 1000
_PASSAGE = (6, 16)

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


def splices(
    texts: Sequence[Text],
    count: int,
    rng: np.random.Generator,
    parts: tuple[int, int] = (2, 13),
    lengths: tuple[int, int] | None = None,
) -> list[Text]:
    """Texts of unrelated passages, each of which opens a segment of one of `texts`.

    `parts` is the range of their number, and `lengths` that of their sentences.
    """
    made = []
    for _ in range(count):
        passages, sizes = [], lengths or (3, rng.choice([8, 12, 25]))
        for index in rng.permutation(len(texts))[: rng.integers(*parts)]:
            sentences, boundaries = texts[index]
            edges = [0, *boundaries, len(sentences)]
            at = rng.integers(len(edges) - 1)
            passages.append(sentences[edges[at] : edges[at + 1]][: rng.integers(*sizes)])
        made.append(Text.of(passages))
    return made


def short_joins(texts: Sequence[Text], count: int, rng: np.random.Generator) -> list[Text]:
    """About a page each: two or three unrelated passages."""
    return splices(texts, count, rng, (2, 4), _PASSAGE)


def excerpts(texts: Sequence[Text], rng: np.random.Generator) -> list[Text]:
    """About a page from the start of each."""
    stops = rng.integers(8, 30, len(texts)).tolist()
    return [
        Text(sentences[:stop], [each for each in boundaries if each < stop])
        for (sentences, boundaries), stop in zip(texts, stops, strict=True)
    ]


def pages(options: Options) -> Iterator[tuple[str, list[Text]]]:
    """Short texts of one, two and three passages, from sources on which nothing is fitted."""
    rng = np.random.default_rng(0)
    for name, documents in corpora(options):
        whole = [Text(text.sentences, []) for text in _split(documents[:_SOURCES])]
        sources = [text for text in whole if len(text.sentences) >= _PASSAGE[0]]
        for n in (1, 2, 3):
            yield f"{name}, {n}", splices(sources, _JOINS, rng, (n, n + 1), _PASSAGE)
    yield "bulletin, 2", bulletin_pairs()


def bulletin_pairs() -> list[Text]:
    """Each of the sample's subjects, which have two paragraphs, followed by each other one."""
    paragraphs = CATALOGUE["bulletin"].load()[0].text.strip().split("\n\n")
    subjects = [" ".join(paragraphs[at : at + 2]) for at in range(0, len(paragraphs), 2)]
    texts = _split([Document(str(number), text) for number, text in enumerate(subjects)])
    return [Text.of(pair) for pair in permutations([text.sentences for text in texts], 2)]


def spliced_addresses() -> list[Text]:
    return _split(CATALOGUE["spliced"].load())


def _split(documents: Sequence[Document]) -> list[Text]:
    corpus, texts = rtm.prepare(documents), []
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
