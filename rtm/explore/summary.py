"""Each topic's size, words and phrases."""

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.errors import InputError
from rtm.explore.estimates import sizes
from rtm.explore.firmness import firmness_of
from rtm.explore.styles import Names, Topics, styles_of
from rtm.topics import RTM, TopicModel
from rtm.topics.phrases import Phrase
from rtm.topics.ranking import RELEVANCE

LISTED_WORDS = 30
LISTED_PHRASES = 15
_SUMMARY_WORDS = 10
_SUMMARY_PHRASES = 5


@remembered
def best_words(model: TopicModel, relevance: float, n: int) -> list[Ints]:
    _check(relevance, n)
    return model.top_word_ids(n, relevance)


@remembered
def best_phrases(model: TopicModel, relevance: float, n: int) -> list[list[Phrase]]:
    """LDA knows no phrases."""
    _check(relevance, n)
    if isinstance(model, RTM):
        return model.phrases(n, relevance)
    return [[] for _ in range(model.n_topics_)]


def _check(relevance: float, n: int) -> None:
    if not 0 <= relevance <= 1:
        raise InputError(f"Relevance runs from 0 to 1, so it cannot be {relevance}.")
    if n < 0:
        raise InputError(f"A list cannot have {n} entries.")


@remembered
def coherences(model: TopicModel) -> Floats:
    from rtm.evaluation import coherence

    return coherence(model)


def headline(model: TopicModel, topic: int) -> tuple[list[str], list[str]]:
    """The words and phrases by which a topic is known."""
    vocabulary = model.corpus_.vocabulary
    return (
        [
            vocabulary[word]
            for word in best_words(model, RELEVANCE, LISTED_WORDS)[topic][:_SUMMARY_WORDS]
        ],
        [
            phrase.text
            for phrase in best_phrases(model, RELEVANCE, LISTED_PHRASES)[topic][:_SUMMARY_PHRASES]
        ],
    )


def topic_table(
    model: TopicModel, names: Names = None, stability: Floats | None = None
) -> pd.DataFrame:
    """A row for each topic: its share of the modelled words, words, phrases and quality."""
    styles = styles_of(model, names).values()
    words, phrases = zip(*(headline(model, k) for k in range(model.n_topics_)), strict=True)
    firmness = [firmness_of(model, topic) for topic in range(model.n_topics_)]
    columns = {
        "topic": [style.number for style in styles],
        "name": [style.name for style in styles],
        "colour": [style.colour for style in styles],
        "share of words": sizes(model),
        "words": [", ".join(listed) for listed in words],
        "phrases": [", ".join(listed) for listed in phrases] if isinstance(model, RTM) else None,
        "coherence (NPMI)": coherences(model),
        "firmness": model.firmness_,
        "how firm": None if model.firmness_ is None else [str(each or "") for each in firmness],
        "stability": stability,
        "hidden": [style.hidden for style in styles],
        "set aside": model.set_aside_ if model.set_aside_.any() else None,
        "note": [style.note for style in styles],
    }
    return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


def word_table(
    model: TopicModel,
    names: Names = None,
    *,
    topics: Topics = None,
    relevance: float = RELEVANCE,
    n: int = LISTED_WORDS,
) -> pd.DataFrame:
    """A row for each of a topic's `n` best words. Uses in a topic are expected counts.

    `relevance` runs from 0, for words particular to the topic, to 1, for its most frequent.
    """
    styles = styles_of(model, names, topics)
    corpus, every = model.corpus_, best_words(model, relevance, n)
    rows = [
        (
            *(style.number, style.name, rank, corpus.vocabulary[word]),
            float(model.word_counts_[topic, word]),
            int(corpus.word_counts[word]),
            float(model.topic_word_[topic, word]),
        )
        for topic, style in styles.items()
        for rank, word in enumerate(every[topic].tolist(), 1)
    ]
    columns = ["topic", "name", "rank", "word", "uses in topic", "uses in all", "probability"]
    return pd.DataFrame(rows, columns=columns)


def phrase_table(
    model: TopicModel,
    names: Names = None,
    *,
    topics: Topics = None,
    relevance: float = RELEVANCE,
    n: int = LISTED_PHRASES,
) -> pd.DataFrame:
    """As `word_table`, for RTM's phrases, counted where the grammar joined them."""
    styles = styles_of(model, names, topics)
    every = best_phrases(model, relevance, n)
    rows = [
        (
            *(style.number, style.name, rank, phrase.text, phrase.count),
            round(phrase.count / phrase.share),
            ", ".join(variant.text for variant in phrase.variants),
        )
        for topic, style in styles.items()
        for rank, phrase in enumerate(every[topic], 1)
    ]
    columns = ["topic", "name", "rank", "phrase", "uses in topic", "uses in all", "variants"]
    return pd.DataFrame(rows, columns=columns)


def salient_words(model: TopicModel, topics: Topics = None, n: int = LISTED_WORDS) -> pd.DataFrame:
    """Frequent words that tell topics apart, of those that lie mainly in one of `topics`."""
    chosen = list(styles_of(model, topics=topics))
    words, saliency, main = _by_saliency(model)
    best = np.flatnonzero(np.isin(main, chosen))[:n]
    corpus = model.corpus_
    return pd.DataFrame(
        {
            "word": [corpus.vocabulary[word] for word in words[best]],
            "uses in all": corpus.word_counts[words[best]],
            "saliency": saliency[best],
        }
    )


@remembered
def _by_saliency(model: TopicModel) -> tuple[Ints, Floats, Ints]:
    """The modelled words, each with its saliency and its main topic, the most salient first.

    Saliency is p(word) × KL(p(topic | word) ‖ p(topic)), after Chuang, Manning and Heer 2012.
    """
    from scipy.special import rel_entr

    counts, uses = model.word_counts_, model.word_counts_.sum(axis=0)
    expected = model.topic_sizes_[:, None] / uses.sum() * uses
    saliency = rel_entr(counts, expected).sum(axis=0) / uses.sum()
    words = np.flatnonzero(uses)
    words = words[np.argsort(-saliency[words], kind="stable")]
    return words, saliency[words], counts.argmax(axis=0)[words]


def is_modelled(model: TopicModel, word: str) -> bool:
    index = model.corpus_.word_index.get(word)
    return index is not None and bool(model.word_counts_[:, index].any())


def word_split(model: TopicModel, word: str) -> Floats:
    """The share of a word's uses in each topic."""
    if not is_modelled(model, word):
        raise InputError(
            f"“{word}” is in no topic: it is a stop word, left out or not in the text."
        )
    counts = model.word_counts_[:, model.corpus_.word_index[word]]
    return counts / counts.sum(dtype=np.float64)
