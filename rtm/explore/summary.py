"""Each topic's size, words and phrases."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.explore.styles import TopicStyle
from rtm.topics import RTM, TopicModel
from rtm.topics.phrases import Phrase
from rtm.topics.ranking import RELEVANCE

LISTED_WORDS = 30
LISTED_PHRASES = 15
_SUMMARY_WORDS = 10
_SUMMARY_PHRASES = 5


def sizes(model: TopicModel) -> Floats:
    """Each topic's share of all modelled words."""
    return model.topic_sizes_ / model.topic_sizes_.sum()


@remembered
def best_words(model: TopicModel, relevance: float, n: int) -> list[Ints]:
    return model.top_word_ids(n, relevance)


@remembered
def best_phrases(model: TopicModel, relevance: float, n: int) -> list[list[Phrase]]:
    """LDA knows no phrases."""
    if isinstance(model, RTM):
        return model.phrases(n, relevance)
    return [[] for _ in range(model.n_topics_)]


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
    model: TopicModel, styles: Sequence[TopicStyle], stability: Floats | None = None
) -> pd.DataFrame:
    words, phrases = zip(*(headline(model, k) for k in range(model.n_topics_)), strict=True)
    columns = {
        "topic": [style.number for style in styles],
        "name": [style.name for style in styles],
        "colour": [style.colour for style in styles],
        "share of words": sizes(model),
        "words": [", ".join(listed) for listed in words],
        "phrases": [", ".join(listed) for listed in phrases] if isinstance(model, RTM) else None,
        "coherence (NPMI)": coherences(model),
        "stability": stability,
        "hidden": [style.hidden for style in styles],
        "note": [style.note for style in styles],
    }
    return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


def word_table(
    model: TopicModel,
    styles: Sequence[TopicStyle],
    relevance: float = RELEVANCE,
    n: int = LISTED_WORDS,
) -> pd.DataFrame:
    """The best words of the topics in `styles`. Uses in a topic are expected counts."""
    corpus = model.corpus_
    every = best_words(model, relevance, n)
    rows = [
        (
            *(style.number, style.name, rank, corpus.vocabulary[word]),
            float(model.word_counts_[style.number - 1, word]),
            int(corpus.word_counts[word]),
            float(model.topic_word_[style.number - 1, word]),
        )
        for style in styles
        for rank, word in enumerate(every[style.number - 1].tolist(), 1)
    ]
    columns = ["topic", "name", "rank", "word", "uses in topic", "uses in all", "probability"]
    return pd.DataFrame(rows, columns=columns)


def phrase_table(
    model: TopicModel,
    styles: Sequence[TopicStyle],
    relevance: float = RELEVANCE,
    n: int = LISTED_PHRASES,
) -> pd.DataFrame:
    """The best phrases of the topics in `styles`, counted where the grammar joined them."""
    every = best_phrases(model, relevance, n)
    rows = [
        (
            *(style.number, style.name, rank, phrase.text, phrase.count),
            round(phrase.count / phrase.share),
            ", ".join(variant.text for variant in phrase.variants),
        )
        for style in styles
        for rank, phrase in enumerate(every[style.number - 1], 1)
    ]
    columns = ["topic", "name", "rank", "phrase", "uses in topic", "uses in all", "variants"]
    return pd.DataFrame(rows, columns=columns)


@remembered
def salient_words(model: TopicModel) -> pd.DataFrame:
    """Frequent words that tell topics apart: uses × KL(p(topic | word) ‖ p(topic)).

    This is the saliency of Chuang, Manning and Heer 2012.
    """
    from scipy.special import rel_entr

    uses = model.word_counts_.sum(axis=0)
    saliency = rel_entr(model.word_counts_, sizes(model)[:, None] * uses).sum(axis=0)
    best = np.argsort(-np.where(uses > 0, saliency, -np.inf), kind="stable")
    best = best[: min(LISTED_WORDS, np.count_nonzero(uses))]
    corpus = model.corpus_
    return pd.DataFrame(
        {
            "word": [corpus.vocabulary[word] for word in best],
            "uses in all": corpus.word_counts[best],
            "saliency": saliency[best] / uses.sum(),
        }
    )


def word_split(model: TopicModel, word: str) -> Floats:
    """The share of a word's uses in each topic."""
    counts = model.word_counts_[:, model.corpus_.word_index[word]]
    return counts / counts.sum(dtype=np.float64)
