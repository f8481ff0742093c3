"""Topics, words, documents and groups on a plane, where the similar lie near each other."""

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.explore.documents import describe_documents
from rtm.explore.estimates import require_groups, sizes, span_shares, topic_prevalence
from rtm.explore.groups import By, Grouping, grouping
from rtm.explore.styles import Names, Topics, styles_of
from rtm.explore.summary import LISTED_WORDS, best_words
from rtm.topics import TopicModel
from rtm.topics.ranking import RELEVANCE

MOST_WORDS = 160
_MOST_GROUPS = 60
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
    model: TopicModel, topic: int, names: Names = None, *, topics: Topics = None, n: int = 4
) -> pd.DataFrame:
    """The `n` of `topics` that share most words with one topic, indexed by their place."""
    [topic], styles = styles_of(model, topics=topic), styles_of(model, names, topics, unused=False)
    row = similarities(model)[topic]
    others = sorted((other for other in styles if other != topic), key=lambda k: -row[k])[:n]
    cells = [(styles[other].number, styles[other].name, row[other]) for other in others]
    return pd.DataFrame(cells, others, ["topic", "name", "similarity"])


def topic_map(model: TopicModel, names: Names = None, *, topics: Topics = None) -> pd.DataFrame:
    """A place between 0 and 1 for each topic, and the one that it is most like."""
    styles = styles_of(model, names, topics, unused=False)
    chosen = list(styles)
    places, similarity = _topic_places(model, tuple(chosen)), similarities(model)
    nearest = np.take(chosen, _nearest(similarity[np.ix_(chosen, chosen)]))
    columns = {
        "topic": [style.number for style in styles.values()],
        "name": [style.name for style in styles.values()],
        "share of words": sizes(model)[chosen],
        "x": places[:, 0],
        "y": places[:, 1],
        "nearest topic": [styles[other].number for other in nearest],
        "similarity": similarity[chosen, nearest],
    }
    return pd.DataFrame(columns, chosen)


def word_map(model: TopicModel, names: Names = None, *, topics: Topics = None) -> pd.DataFrame:
    """A place for each topic's best few words, each with the topic that holds most of it."""
    styles = styles_of(model, names, topics, unused=False)
    chosen, corpus = list(styles), model.corpus_
    best, each = best_words(model, RELEVANCE, LISTED_WORDS), words_mapped(len(chosen))
    words = list(
        dict.fromkeys(word for k in chosen[:MOST_WORDS] for word in best[k][:each].tolist())
    )
    main = [styles[chosen[i]] for i in model.word_counts_[np.ix_(chosen, words)].argmax(axis=0)]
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


def words_mapped(n_topics: int) -> int:
    """How many of each topic's words the map holds."""
    return min(max(MOST_WORDS // n_topics, 1), 12)


def document_map(model: TopicModel, names: Names = None, *, topics: Topics = None) -> pd.DataFrame:
    """A place for each document that has modelled words, with the largest of `topics` in it.

    Rows are indexed by their place in the corpus.
    """
    styles = styles_of(model, names, topics, unused=False)
    shares, words = span_shares(model, model.corpus_.document_starts)
    documents, places = np.flatnonzero(words), _document_places(model)
    main = shares[documents][:, [*styles]].argmax(axis=1)
    table = pd.DataFrame(
        {
            "topic": np.take([style.number for style in styles.values()], main),
            "main topic": pd.array([style.label for style in styles.values()], "str").take(main),
            "x": places[:, 0],
            "y": places[:, 1],
        }
    )
    return describe_documents(model.corpus_, documents, table).set_axis(documents)


def group_map(
    model: TopicModel,
    by: By = None,
    period: str | None = None,
    *,
    names: Names = None,
    topics: Topics = None,
) -> pd.DataFrame:
    """A place for each of the 60 largest groups, with the largest of `topics` in it, and the group
    whose topic shares are most like its own. Rows are indexed by their group's place."""
    styles = styles_of(model, names, topics, unused=False)
    divided = grouping(model.corpus_, by, period)
    groups, words, places, nearest = group_places(model, divided)
    shares = topic_prevalence(model, divided).mean[groups][:, [*styles]]
    main = [styles[topic] for topic in np.take(list(styles), shares.argmax(axis=1))]
    columns = {
        "group": [divided.labels[group] for group in groups],
        "share of words": words / model.corpus_.n_tokens,
        "topic": [style.number for style in main],
        "main topic": [style.name for style in main],
        "x": places[:, 0],
        "y": places[:, 1],
        "nearest group": [divided.labels[group] for group in groups[nearest]],
    }
    return pd.DataFrame(columns, groups)


@remembered
def group_places(model: TopicModel, divided: Grouping) -> tuple[Ints, Floats, Floats, Ints]:
    """The largest groups, their words, their places, and which of them each is most like."""
    estimates = topic_prevalence(model, divided)
    lengths = np.diff(divided.starts).astype(float)
    words = np.bincount(divided.span_group + 1, lengths, len(divided.labels) + 1)[1:].astype(float)
    filled = np.flatnonzero(estimates.documents)
    require_groups(divided, filled)
    groups = np.sort(filled[np.argsort(-words[filled], kind="stable")[:_MOST_GROUPS]])
    roots = np.sqrt(estimates.mean[groups])
    similarity = roots @ roots.T
    return groups, words[groups], _scaled(similarity), _nearest(similarity)


def _nearest(similarity: Floats) -> Ints:
    return (similarity - 2 * np.eye(len(similarity))).argmax(axis=1)


@remembered
def _document_places(model: TopicModel) -> Floats:
    """Square roots make the distance Hellinger's."""
    shares, words = span_shares(model, model.corpus_.document_starts)
    return _principal_components(np.sqrt(shares[words > 0]))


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
