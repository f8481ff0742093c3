"""Collections whose subjects recur, built from labelled texts, and real ones where little does."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import rtm
from benchmarks.data import records
from rtm.document import Document, Turn

_PROMPTS = ("Can you tell me more about that?", "Go on.", "And what happened then?", "Why is that?")
_GUIDE = (
    "How did it all begin for you?",
    "Who do you turn to for advice?",
    "What does an ordinary week look like?",
    "Which part do you find hardest?",
    "Has anything surprised you lately?",
    "What would you change if you could?",
    "Where do you hope to be in ten years?",
    "Is there a lesson for newcomers?",
)


class Collection(NamedTuple):
    name: str
    documents: list[Document]
    sentences: list[list[int]]
    """Per document, the offset of each sentence."""
    boundaries: list[list[int]]
    """Per document, the first sentence of each later segment."""
    n_subjects: int


class Plan(NamedTuple):
    """How a collection is put together."""

    source: str
    n_subjects: int
    """Of the source's labels, drawn at random, or those with `about` in their names."""
    n_documents: int = 40
    stretches: int = 5
    disorder: float = 0.2
    """The chance that a stretch changes places with the next. 1 is any order."""
    about: str = ""
    is_interview: bool = False
    lengths: tuple[int, int] = (3, 10)

    def __str__(self) -> str:
        order = "any order" if self.disorder == 1 else "mostly one order"
        kind = "interviews" if self.is_interview else "documents"
        source = f"{self.source} ({self.about})" if self.about else self.source
        return f"{source}, {self.n_subjects} subjects, {self.n_documents} {kind}, {order}"


def built(folder: Path, plan: Plan, seed: int) -> Collection:
    """Stretches of texts of one label. No text is used twice while others are left."""
    rng = np.random.default_rng(seed)
    texts = _SOURCES.get(plan.source, _labelled)(folder, plan.source)
    if plan.source not in _SOURCES:
        texts = {label: rng.permutation(own).tolist() for label, own in texts.items()}
    labels = sorted(label for label in texts if plan.about in label)
    labels = sorted(labels, key=lambda label: -len(texts[label]))[: 2 * plan.n_subjects]
    pools = [_endless(texts[label], rng) for label in rng.permutation(labels)[: plan.n_subjects]]
    made = []
    for _ in range(plan.n_documents):
        order = rng.choice(len(pools), plan.stretches, replace=False)
        if plan.disorder < 1:
            order.sort()
            for at in np.flatnonzero(rng.random(len(order) - 1) < plan.disorder):
                order[[at, at + 1]] = order[[at + 1, at]]
        made.append([(k, [*islice(pools[k], int(rng.integers(*plan.lengths)))]) for k in order])
    if plan.is_interview:
        return _collection(str(plan), [_interview(each, rng) for each in made], len(pools))
    plain = [[[("", text) for text in stretch] for _, stretch in each] for each in made]
    return _collection(str(plan), plain, len(pools))


def real(folder: Path, name: str, most: int | None = None) -> Collection:
    found = records(folder, f"segments-{name}")[:most]
    texts = [[[("", s) for s in segment] for segment in each["segments"]] for each in found]
    return _collection(name, texts, 0)


def meetings(folder: Path, most: int | None = None) -> Collection:
    """Its "sentences" are the turns."""
    texts = []
    for each in records(folder, "meetings")[:most]:
        turns = [(speaker, text) for speaker, text in each["turns"]]
        edges = sorted({0, *each["boundaries"], len(turns)})
        texts.append([turns[first:stop] for first, stop in pairwise(edges)])
    return _collection("meetings", texts, 0)


def prepared(collection: Collection) -> rtm.Corpus:
    return rtm.prepare(collection.documents, rtm.Preparation(language="en"))


def _labelled(folder: Path, source: str) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for record in records(folder, f"labelled-{source}"):
        text = " ".join(record["text"].split()).rstrip(".?! ")
        texts[str(record["label"])].append(f"{text[:1].upper()}{text[1:]}.")
    return texts


def _long_texts(folder: Path, source: str) -> dict[str, list[str]]:
    """Each is a label, and its sentences come in their order."""
    found = records(folder, f"segments-{source}")
    return {str(each["id"]): [s for part in each["segments"] for s in part] for each in found}


def _genres(folder: Path, source: str) -> dict[str, list[str]]:
    """Brown's ids start with their genre. Ten sentences come from one text, then from the next."""
    texts: dict[str, list[str]] = defaultdict(list)
    found = records(folder, source)
    for start in range(0, 80, 10):
        for each in found:
            texts[str(each["id"])[:2]] += each["text"].splitlines()[start : start + 10]
    return texts


_SOURCES = {
    "lectures": _long_texts,
    "clinical": _long_texts,
    "wiki300": _long_texts,
    "brown": _genres,
}


def _endless(texts: list[str], rng: np.random.Generator) -> Iterator[str]:
    yield from texts
    while True:
        yield from rng.permutation(texts).tolist()


def _interview(
    stretches: list[tuple[int, list[str]]], rng: np.random.Generator
) -> list[list[tuple[str, str]]]:
    """Most subjects open with the guide's question. Prompts that say nothing come in between."""
    segments = []
    for subject, texts in stretches:
        said = [("Interviewer", _GUIDE[subject] if rng.random() < 0.85 else "What else?")]
        for at in range(0, len(texts), 3):
            if at:
                said.append(("Interviewer", str(rng.choice(_PROMPTS))))
            said.append(("Guest", " ".join(texts[at : at + 3])))
        segments.append(said)
    return segments


def _collection(name: str, texts: list[list[list[tuple[str, str]]]], n_subjects: int) -> Collection:
    """A text is its segments, and a segment its speakers with their sentences."""
    made = Collection(name, [], [], [], n_subjects)
    for index, segments in enumerate(texts):
        text, offsets, turns = "", [], []
        for speaker, sentence in (line for segment in segments for line in segment):
            offsets.append(len(text))
            text += f"{speaker}: " * bool(speaker) + sentence
            if speaker:
                turns.append(Turn(len(text) - len(sentence), len(text), speaker))
            text += "\n"
        made.documents.append(Document(str(index), text, turns=tuple(turns)))
        made.sentences.append(offsets)
        made.boundaries.append(np.cumsum([len(each) for each in segments])[:-1].tolist())
    return made
