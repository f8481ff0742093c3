"""Results and settings under a project's new names.

What is stored keeps the names as they were read. So a renaming changes no key, needs no training,
and can be taken back.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rtm._core.memo import remembered
from rtm.reading import Reading
from rtm.reading.renaming import Renaming
from rtm.settings import Settings

if TYPE_CHECKING:
    from rtm.corpus import Corpus

_LEFT_OUT = "excluded_speakers"


def shown_result(result: Any, renaming: Renaming) -> Any:
    """Results that rest on one corpus still share one."""
    if not renaming:
        return result
    if isinstance(result, Reading):
        return _reading(result, renaming)
    from rtm.text.renaming import corpus_in

    corpus = corpus_in(result)
    return result if corpus is None else _resting_on(result, _corpus(corpus, renaming))


def shown_settings(settings: Settings, renaming: Renaming) -> Settings:
    if renaming and (as_read := getattr(settings, _LEFT_OUT, ())):
        return settings.replace(**{_LEFT_OUT: renaming.speakers_shown(as_read)})
    return settings


def changed(stored: Settings, change: Settings | Mapping[str, Any], renaming: Renaming) -> Settings:
    """The settings to store after a change that uses the new names."""
    is_whole = isinstance(change, Settings)
    wanted: Any = change if is_whole else shown_settings(stored, renaming).replace(**dict(change))
    if not (renaming and (shown := getattr(wanted, _LEFT_OUT, ()))):
        return wanted
    before = getattr(stored, _LEFT_OUT)
    is_same = shown == renaming.speakers_shown(before)
    return wanted.replace(**{_LEFT_OUT: before if is_same else renaming.speakers_as_read(shown)})


@remembered
def _reading(reading: Reading, renaming: Renaming) -> Reading:
    return replace(reading, documents=renaming.apply(reading.documents))


@remembered
def _corpus(corpus: Corpus, renaming: Renaming) -> Corpus:
    from rtm.text.renaming import renamed_corpus

    return renamed_corpus(corpus, renaming)


@remembered
def _resting_on(result: Any, corpus: Corpus) -> Any:
    from rtm.text.renaming import with_corpus

    return with_corpus(result, corpus)
