"""A replay of the particle filter, as the JSON that `browser/particles/` draws."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.palette import topic_colour
from rtm_explorer.annotations import anchors
from rtm_explorer.features.particles.replay import Replay, Run, Stretch
from rtm_explorer.features.particles.sentences import SentenceReplay
from rtm_explorer.kit import coding
from rtm_explorer.pipeline.analysis import Analysis
from sample_corpora import Truth

LISTED = 6
TRACKED = 3
QUANTILES = 50
_LONGEST_GAP = 240
_FULL_SCALE = 2**16 - 1


@remembered
def replay_view(replay: Replay, sample_truth: Callable[[], Truth] | None) -> dict[str, Any]:
    stretch, run, exact = replay.stretch, replay.run, replay.exact
    corpus = stretch.corpus
    truth = _truth(stretch, sample_truth() if sample_truth else None)
    return _run_view(replay, corpus, stretch.document) | {
        "text": _text(
            corpus,
            stretch.document,
            corpus.token_start[stretch.tokens],
            corpus.token_end[stretch.tokens],
        ),
        "unit": "letter"
        if corpus.preparation and corpus.preparation.units == "characters"
        else "word",
        "vocabulary": [corpus.vocabulary[word] for word in stretch.vocabulary],
        "words": stretch.words.tolist(),
        "perplexity": {
            "particles": _running_perplexity(run.log_predictive),
            "exact": _running_perplexity(exact.log_predictive),
            "unforgetting": _running_perplexity(stretch.unforgetting_log_predictive),
        },
        "next": {
            "particles": _likeliest(replay.next_words, stretch.words),
            "unforgetting": _likeliest(stretch.unforgetting, stretch.words),
        },
        "tracked": _tracked(replay, truth[2]),
        "truth": [{"start": start, "name": name} for start, name in zip(*truth[:2], strict=True)],
    }


@remembered
def sentence_view(replay: SentenceReplay) -> dict[str, Any]:
    """With no `next`, and nothing `tracked`: a Gaussian predicts no words."""
    corpus, starts = replay.corpus, replay.starts
    joins = np.searchsorted(starts, corpus.documents[replay.document].joins)
    inside = np.unique(joins[(joins > 0) & (joins < len(starts))]).tolist()
    return _run_view(replay, corpus, replay.document) | {
        "text": _text(corpus, replay.document, starts, replay.ends),
        "unit": "sentence",
        "words": list(range(len(starts))),
        "tracked": [],
        "truth": [{"start": start, "name": ""} for start in [0] * bool(inside) + inside],
    }


def for_coding(analysis: Analysis, document: int, starts: Ints, ends: Ints) -> dict[str, Any]:
    """With the gaps that are shown shortened, by the word after each. No saved file holds this."""
    text = analysis.corpus.documents[document].text
    shown = anchors.Stretch(document, int(starts[0]), int(ends[-1]))
    long = np.flatnonzero(starts[1:] - ends[:-1] > _LONGEST_GAP).tolist()
    gaps = {t + 1: text[ends[t] : starts[t + 1]] for t in long}
    return coding.of_stretch(analysis, shown) | {"longGaps": gaps}


def _run_view(replay: Run, corpus: Corpus, document: int) -> dict[str, Any]:
    run, exact = replay.run, replay.exact
    return {
        "source": corpus.documents[document].id,
        "particles": _particles(replay),
        "resampleBelow": replay.settings.resample_below * replay.settings.n_particles,
        "isRateLearned": replay.settings.rate is None,
        "effectiveSize": _numbers(run.effective_size),
        "change": {"particles": _numbers(run.change), "exact": _numbers(exact.change)},
        "rate": {"particles": _numbers(run.rate), "exact": _numbers(exact.rate)},
        "exactStarts": _packed(_quantiles(replay.last_change)),
        "gaps": _numbers(gaps := replay.gaps),
        "meanGap": float(gaps.mean()),
        "opening": _opening(replay),
    }


def _text(corpus: Corpus, document: int, starts: Ints, ends: Ints) -> list[tuple[str, str]]:
    """Each word or sentence as it was written, after the text that leads up to it."""
    text = corpus.documents[document].text
    pieces = []
    for before, start, end in zip([0, *ends[:-1]], starts, ends, strict=True):
        gap = text[before:start]
        if len(gap) > _LONGEST_GAP:
            kept = _LONGEST_GAP // 4
            gap = f" [{len(gap) - kept:,} characters] … {gap[-kept:]}"
        pieces.append((gap, text[start:end]))
    return pieces


def _particles(replay: Run) -> dict[str, Any]:
    """The weights, and the events from which starts and ancestry follow."""
    trace = replay.run.trace
    assert trace is not None
    restarted = trace.starts == trace.positions[:, None]
    return {
        "count": trace.weights.shape[1],
        # Square roots keep the light weights readable in 16 bits.
        "rootWeights": _packed(np.rint(np.sqrt(trace.weights) * _FULL_SCALE)),
        "restarts": [np.flatnonzero(row).tolist() for row in restarted],
        "parents": {str(t): _packed(trace.ancestors[t]) for t in np.flatnonzero(trace.resampled)},
    }


def _quantiles(table: Floats) -> Ints:
    levels = (np.arange(QUANTILES) + 0.5) / QUANTILES
    return np.array([np.searchsorted(row, levels) for row in table.cumsum(axis=1)])


def _likeliest(distributions: Floats, words: Ints) -> dict[str, Any]:
    listed = min(LISTED, distributions.shape[1])
    top = np.argpartition(distributions, -listed)[:, -listed:]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(distributions, top, 1)), 1)
    return {
        "words": top.tolist(),
        "probabilities": _numbers(np.take_along_axis(distributions, top, 1)),
        "actual": _numbers(distributions[np.arange(len(words) - 1), words[1:]]),
    }


def _truth(stretch: Stretch, truth: Truth | None) -> tuple[list[int], list[str], Floats | None]:
    """The true segments' starts and names, and their words' probabilities, as far as known."""
    corpus, document = stretch.corpus, stretch.document
    if truth is None:
        joins = corpus.documents[document].joins
        if not joins:
            return [], [], None
        starts, places = np.array([0, *joins]), corpus.token_start[stretch.tokens]
    else:
        starts, places = truth.starts[document], stretch.tokens - corpus.document_starts[document]
    segment = np.searchsorted(starts, places, "right") - 1
    shown, firsts = np.unique(segment, return_index=True)
    if truth is None:
        return firsts.tolist(), [""] * len(shown), None
    names = [truth.topic_names[topic] for topic in truth.mixes[document][shown].argmax(axis=1)]
    ids = np.array([corpus.word_index.get(word, -1) for word in truth.vocabulary])
    is_modelled = (ids >= 0) & ~corpus.is_stop[ids]
    levels = np.zeros((len(shown), len(corpus.vocabulary)))
    levels[:, ids[is_modelled]] = truth.word_distributions(document)[shown][:, is_modelled]
    levels /= np.maximum(levels.sum(axis=1, keepdims=True), 1e-300)
    return firsts.tolist(), names, levels[:, stretch.vocabulary]


def _tracked(replay: Replay, levels: Floats | None) -> list[dict[str, Any]]:
    """The few words whose use, or true probability, varies most along the stretch."""
    stretch = replay.stretch
    ids, corpus = stretch.vocabulary, stretch.corpus
    if levels is None:
        parts = np.array_split(stretch.words, 5)
        counts = np.array([np.bincount(part, minlength=len(ids)) for part in parts])
        usual = corpus.word_counts[ids] * len(parts[0]) / len(corpus.content.words)
        scores = (counts.var(axis=0) + 1e-3 * counts.sum(axis=0)) / (usual + 1)
    else:
        scores = np.ptp(levels, axis=0)
        scores[levels.argmax(axis=1)] += 1
    chosen = np.argsort(-scores, kind="stable")[:TRACKED].tolist()
    chosen.sort(key=lambda word: corpus.vocabulary[ids[word]])
    return [
        {
            "word": word,
            "colour": topic_colour(index + 1),
            "probabilities": _numbers(replay.next_words[:, word]),
            "truth": [] if levels is None else _numbers(levels[:, word]),
        }
        for index, word in enumerate(chosen)
    ]


def _opening(replay: Run) -> int:
    """A word worth opening on: a little after the clearest change in the middle of the stretch."""
    size = len(replay.last_change)
    low, high = size // 3, max(4 * size // 5, size // 3 + 1)
    return min(low + int(replay.exact.smoothed[low:high].argmax()) + max(size // 25, 5), size - 1)


def _running_perplexity(log_predictive: Floats) -> list[float]:
    return _numbers(np.exp(-log_predictive.cumsum() / np.arange(1, len(log_predictive) + 1)))


def _numbers(values: Floats) -> list[Any]:
    return np.round(values, 6).tolist()


def _packed(values: Floats | Ints) -> str:
    return b64encode(values.astype("<u2").tobytes()).decode()
