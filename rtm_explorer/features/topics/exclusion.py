"""Leaving a word or phrase out of the models, and putting it back, each in one step."""

from functools import partial

import streamlit as st

from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore.excluding import MOST_WORDINGS, keys_of, to_exclude
from rtm.explore.matches import Matches
from rtm_explorer.kit import callbacks, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis


def button(analysis: Analysis, corpus: Corpus, matches: Matches) -> None:
    texts = to_exclude(corpus, corpus.rules.preparation, matches)
    wanted = set(keys_of(texts or [], corpus))
    is_out = bool(wanted) and wanted <= set(keys_of(excluded(analysis), corpus))
    if texts is None:
        hint = f"This search matches over {MOST_WORDINGS} different wordings."
    elif not texts:
        hint = "This is not a word, so no model sees it."
    else:
        hint = (
            "What is excluded stays in the text, but no model sees it. Words go whole, wherever "
            f"they stand. This search has {plural(len(texts), 'wording')}."
        )
    st.button(
        "Put back and retrain" if is_out else "Exclude and retrain",
        key="put-back" if is_out else "exclude",
        icon=":material/undo:" if is_out else ":material/block:",
        help=hint,
        disabled=not texts or session.is_busy(analysis),
        on_click=callbacks.lasting(partial(_retrain, analysis, corpus, texts or [], not is_out)),
    )


def excluded(analysis: Analysis) -> list[str]:
    preparation = analysis.settings(steps.CORPUS)
    return [*preparation.excluded_words, *preparation.excluded_phrases]


def _retrain(analysis: Analysis, corpus: Corpus, texts: list[str], exclude: bool) -> None:
    analysis = Analysis(analysis.project)
    preparation = analysis.settings(steps.CORPUS)
    wanted = dict(zip(keys_of(texts, corpus), texts, strict=True))

    def changed(listed: tuple[str, ...], are_phrases: bool) -> list[str]:
        pairs = zip(keys_of(listed, corpus), listed, strict=True)
        added = [text for key, text in wanted.items() if (len(key) > 1) == are_phrases]
        return [text for key, text in pairs if key not in wanted] + added * exclude

    preparation = preparation.replace(
        excluded_words=changed(preparation.excluded_words, are_phrases=False),
        excluded_phrases=changed(preparation.excluded_phrases, are_phrases=True),
    )
    session.apply(analysis, steps.EVERY_MODEL, {steps.CORPUS: preparation})
