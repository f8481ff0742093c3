"""Topics, words, documents and groups on a plane, where the similar lie near each other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats
from rtm._core.memo import remembered
from rtm.explore.documents import describe_documents
from rtm.explore.estimates import document_words, topic_prevalence
from rtm.explore.groups import Grouping
from rtm.explore.styles import TopicStyle
from rtm.explore.summary import LISTED_WORDS, best_words, sizes
from rtm.topics import TopicModel
from rtm.topics.ranking import RELEVANCE

MOST_GROUPS = 60
_MAPPED_WORDS = 160
_LAYOUT_STEPS = 100
_NEAREST = 0.3
"""The distance wanted between the two most similar items, where the least similar have 1."""


@remembered
def similarities(model: TopicModel) -> Floats:
    """How far each pair of topics shares its words, 0 to 1: the Bhattacharyya coefficient."""
    counts = model.word_counts_
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1e-12))
    return (roots @ roots.T).clip(0, 1).astype(np.float64)


def similar_topics(
    model: TopicModel, topic: int, among: Sequence[int], n: int
) -> list[tuple[int, float]]:
    row = similarities(model)[topic]
    others = sorted((other for other in among if other != topic), key=lambda other: -row[other])
    return [(other, float(row[other])) for other in others[:n]]


def topic_map(model: TopicModel, styles: Sequence[TopicStyle]) -> pd.DataFrame:
    """A place between 0 and 1 for each of some topics, and the one of them that it is most like."""
    topics = [style.number - 1 for style in styles]
    places = _topic_places(model, tuple(topics))
    nearest = [(similar_topics(model, topic, topics, 1) or [(topic, 1)])[0] for topic in topics]
    return pd.DataFrame(
        {
            "topic": [style.number for style in styles],
            "name": [style.name for style in styles],
            "share of words": sizes(model)[topics],
            "x": places[:, 0],
            "y": places[:, 1],
            "nearest topic": [other + 1 for other, _ in nearest],
            "similarity": [similarity for _, similarity in nearest],
        }
    )


def word_map(model: TopicModel, styles: Sequence[TopicStyle]) -> pd.DataFrame:
    """A place for the best few words of some topics, each with the one that holds most of it."""
    topics, corpus = [style.number - 1 for style in styles], model.corpus_
    best = best_words(model, RELEVANCE, LISTED_WORDS)
    each = np.clip(_MAPPED_WORDS // len(topics), 1, 12)
    words = list(dict.fromkeys(word for k in topics for word in best[k][:each].tolist()))
    words = words[:_MAPPED_WORDS]
    main = [styles[index] for index in model.word_counts_[np.ix_(topics, words)].argmax(axis=0)]
    places = _word_places(model, tuple(words))
    return pd.DataFrame(
        {
            "word": [corpus.vocabulary[word] for word in words],
            "uses": corpus.word_counts[words],
            "topic": [style.number for style in main],
            "name": [style.name for style in main],
            "x": places[:, 0],
            "y": places[:, 1],
        }
    )


def document_map(model: TopicModel, labels: Sequence[str]) -> pd.DataFrame:
    """The documents that have modelled words, indexed by their place in the corpus."""
    documents = np.flatnonzero(document_words(model))
    places, main = _document_places(model), model.doc_topic_[documents].argmax(axis=1)
    table = pd.DataFrame(
        {
            "topic": main + 1,
            "main topic": pd.array(labels, "str").take(main),
            "x": places[:, 0],
            "y": places[:, 1],
        }
    )
    return describe_documents(model.corpus_, documents, table).set_axis(documents)


def group_map(model: TopicModel, grouping: Grouping, styles: Sequence[TopicStyle]) -> pd.DataFrame:
    """The largest groups, indexed by their number, each with the one of some topics that it holds
    most of, and with the group whose topic shares are most like its own."""
    estimates = topic_prevalence(model, grouping)
    words = np.bincount(grouping.span_group + 1, np.diff(grouping.starts), len(grouping.labels) + 1)
    filled = np.flatnonzero(estimates.documents)
    groups = np.sort(filled[np.argsort(-words[filled + 1], kind="stable")[:MOST_GROUPS]])
    shares = estimates.mean[groups]
    similarity = np.sqrt(shares) @ np.sqrt(shares).T
    places, nearest = _scaled(similarity), (similarity - np.eye(len(groups))).argmax(axis=1)
    main = [styles[i] for i in shares[:, [style.number - 1 for style in styles]].argmax(axis=1)]
    columns = {
        "group": [grouping.labels[group] for group in groups],
        "share of words": words[groups + 1] / model.corpus_.n_tokens,
        "topic": [style.number for style in main],
        "main topic": [style.name for style in main],
        "x": places[:, 0],
        "y": places[:, 1],
        "nearest": groups[nearest],
        "nearest group": [grouping.labels[group] for group in groups[nearest]],
    }
    return pd.DataFrame(columns, groups)


@remembered
def _document_places(model: TopicModel) -> Floats:
    """Square roots make the distance Hellinger's."""
    return _principal_components(np.sqrt(model.doc_topic_[document_words(model) > 0]))


@remembered
def _topic_places(model: TopicModel, topics: tuple[int, ...]) -> Floats:
    return _scaled(similarities(model)[np.ix_(topics, topics)])


@remembered
def _word_places(model: TopicModel, words: tuple[int, ...]) -> Floats:
    """Words are alike if they fall in the same topics, or in similar ones."""
    counts = model.word_counts_[:, words]
    splits = counts / counts.sum(axis=0)
    return _scaled(splits.T @ similarities(model) @ splits)


def _scaled(similarity: Floats) -> Floats:
    """Multidimensional scaling (SMACOF) of the ranks of the distances.

    Topics share few words, so their distances are nearly equal, and a plain projection would heap
    most of them in one spot.
    """
    n = len(similarity)
    pairs = np.triu_indices(n, 1)
    wanted = np.zeros((n, n))
    ranks = pd.Series(-similarity[pairs]).rank(pct=True).to_numpy()
    wanted[pairs] = _NEAREST + (1 - _NEAREST) * ranks
    wanted += wanted.T
    places: Floats = _principal_components(wanted) + np.random.default_rng(0).normal(
        0, 1e-3, (n, 2)
    )
    # Near pairs weigh most, which also keeps their circles apart.
    weights = np.divide(1, wanted**2, out=np.zeros((n, n)), where=wanted > 0)
    spread = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True, rtol=1e-9)
    for _ in range(_LAYOUT_STEPS):
        x, y = places.T
        pull = weights * wanted / np.hypot(x[:, None] - x, y[:, None] - y).clip(1e-9)
        places = spread @ (pull.sum(axis=1, keepdims=True) * places - pull @ places)
    places = _principal_components(places)
    return 0.5 + (places - (places.min(0) + places.max(0)) / 2) / np.ptp(places, axis=0).clip(0.1)


def _principal_components(rows: Floats) -> Floats:
    centred = np.pad(rows - rows.mean(axis=0), ((0, 0), (0, 1)))
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
    # An eigenvector's sign is arbitrary, and the map should not flip from one machine to another.
    return centred @ (directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]]))
