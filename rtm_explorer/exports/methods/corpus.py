"""The sentences on what was read, and on which of its words were modelled."""

from collections.abc import Iterator, Sequence

import numpy as np

import rtm
from rtm._core.wording import listed, percent, plural
from rtm.reading.report import Note
from rtm.text import Fate
from rtm_explorer.exports.methods.vocabulary import vocabulary_sentences
from rtm_explorer.exports.methods.wording import quoted
from rtm_explorer.features.text.tables import FATE_NAMES, fates
from rtm_explorer.models import Model
from rtm_explorer.pipeline import renaming, steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_REASONS = 5
_LONGEST_PLACE = 40


def text_sentences(analysis: Analysis, program: str) -> Iterator[str]:
    corpus, report = analysis.corpus, analysis[steps.READING].report
    dates = sorted(document.date for document in corpus.documents if document.date)
    dated = ""
    if dates:
        dated = ", dated " + " to ".join(dict.fromkeys([dates[0], dates[-1]]))
        if undated := len(corpus) - len(dates):
            dated += f" ({undated:,} undated)"
    yield (
        f"We analysed {plural(len(corpus), 'document')} of {_units(corpus, corpus.n_tokens)}"
        f"{' in all' * (len(corpus) > 1)}{dated}, with {program}."
    )
    if analysis.sample:
        yield f"Source: {analysis.sample.title}. {analysis.sample.credit}"
    if report.left_out:
        yield f"Left out on reading: {'; '.join(_left_out(report.left_out))}."
    yield from renaming.sentences(analysis)


def preparation_sentences(analysis: Analysis, model: Model) -> Iterator[str]:
    """The words that remained are those that `model` saw."""
    corpus = analysis.corpus
    chosen = corpus.preparation
    assert chosen is not None
    yield from vocabulary_sentences(corpus)
    counts = np.bincount(fates(corpus), minlength=len(Fate))
    with_stop_words = model in analysis.models_of_stop_words()
    if counts[Fate.STOP_WORD]:
        fate = f"{model.title} modelled them too" if with_stop_words else "were set aside"
        yield (
            f"Stop words ({listed(_stop_lists(chosen))}) made up "
            f"{_units(corpus, counts[Fate.STOP_WORD])}, and {fate}."
        )
    causes = {fate: name.lower() for fate, name in FATE_NAMES.items() if fate > Fate.STOP_WORD} | {
        Fate.RARE: f"{chosen.units} used fewer than {chosen.min_word_count} times",
        Fate.EXCLUDED_WORD: quoted(chosen.excluded_words),
        Fate.EXCLUDED_PHRASE: quoted(chosen.excluded_phrases),
        Fate.EXCLUDED_SPEAKER: f"the speech of {quoted(chosen.excluded_speakers)}",
        Fate.SPOKEN_NAME: "speakers' spoken names",
        Fate.FILLER: "conversational filler, by the built-in list",
    }
    removed = [f"{what} ({_units(corpus, counts[f])})" for f, what in causes.items() if counts[f]]
    if removed:
        yield f"We removed {listed(removed)}."
    remaining = corpus.kept if with_stop_words else corpus.content
    yield (
        f"{_units(corpus, len(remaining.words))} remained, with a vocabulary of "
        f"{np.count_nonzero(~corpus.is_stop | with_stop_words):,}."
    )
    if corpus.n_passages > len(corpus):
        yield (
            f"For training, long texts were cut at about every "
            f"{_units(corpus, chosen.passage_length or 0)}, which gave {corpus.n_passages:,} "
            "passages in all."
        )
    if emptied := np.count_nonzero(np.diff(remaining.document_starts) == 0):
        yield f"{plural(emptied, 'document')} had no {chosen.units} left."


def _left_out(notes: Sequence[Note]) -> Iterator[str]:
    by_reason: dict[str, list[Note]] = {}
    for note in notes:
        by_reason.setdefault(note.reason.rstrip("."), []).append(note)
    reasons = sorted(by_reason, key=lambda reason: -len(by_reason[reason]))
    for reason in reasons[:_MOST_REASONS]:
        yield f"{_places(by_reason[reason])} ({reason})"
    if rest := reasons[_MOST_REASONS:]:
        others = [note for reason in rest for note in by_reason[reason]]
        yield f"{_places(others)} ({plural(len(rest), 'other reason')})"


def _places(notes: Sequence[Note]) -> str:
    if len(notes) == 1 and len(notes[0].place) <= _LONGEST_PLACE:
        return notes[0].where
    whole = {note.source for note in notes if not note.place}
    partly = {note.source for note in notes} - whole
    files = [plural(len(whole), "file")] * bool(whole)
    return listed(files + [f"parts of {plural(len(partly), 'file')}"] * bool(partly))


def _stop_lists(chosen: rtm.Preparation) -> list[str]:
    is_listing_words = chosen.use_stop_words and chosen.units == "words"
    is_japanese = is_listing_words and chosen.language == "ja"
    applied = {
        "the built-in list": is_listing_words and chosen.stop_words is None,
        "our own list": chosen.use_stop_words and bool(chosen.stop_words),
        "short runs of hiragana": is_japanese and not chosen.is_analysed,
        f"all but {listed(chosen.parts_of_speech)}": is_japanese and chosen.is_analysed,
        f"those in over {percent(chosen.max_word_share, exact=True)} of passages": (
            chosen.max_word_share < 1
        ),
    }
    return [source for source, is_applied in applied.items() if is_applied]


def _units(corpus: rtm.Corpus, count: int) -> str:
    return plural(count, (corpus.preparation.units if corpus.preparation else "symbols")[:-1])
