"""Leaving a word or phrase out of the models, and putting it back, each in one step."""

import numpy as np
import pandas as pd
import streamlit as st

from rtm.corpus import Corpus
from rtm.explore.matching import Matches
from rtm_explorer.kit import session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_MOST_WORDINGS = 100


def button(analysis: Analysis, corpus: Corpus, matches: Matches) -> None:
    preparation = analysis.settings(steps.CORPUS)
    field = "excluded_words" if matches.length == 1 else "excluded_phrases"
    wordings = _wordings(corpus, matches)
    folded = {
        text.lower() if preparation.units == "words" else text: text
        for text in getattr(preparation, field)
    }
    new = [text for text in wordings if text not in folded]
    if new:
        label, excluded = "Exclude and retrain", [*folded.values(), *new]
    else:
        label = "Put back and retrain"
        excluded = [text for key, text in folded.items() if key not in wordings]
    too_many = len(wordings) > _MOST_WORDINGS
    st.button(
        label,
        icon=":material/block:" if new else ":material/undo:",
        help=f"This search matches over {_MOST_WORDINGS} different wordings."
        if too_many
        else "An excluded word or phrase stays in the text, but no model sees it.",
        disabled=too_many or session.is_busy(analysis),
        on_click=session.apply,
        args=(
            analysis,
            steps.EVERY_MODEL,
            {steps.CORPUS: preparation.replace(**{field: excluded})},
        ),
    )


def excluded(analysis: Analysis) -> list[str]:
    preparation = analysis.settings(steps.CORPUS)
    return [*preparation.excluded_words, *preparation.excluded_phrases]


def _wordings(corpus: Corpus, matches: Matches) -> list[str]:
    """What to exclude: the search as typed, or for a pattern each wording that it matched."""
    if not matches.is_pattern:
        text = " ".join(matches.query.split())
        return [
            text.lower() if corpus.preparation and corpus.preparation.units == "words" else text
        ]
    tokens = matches.firsts[:, None] + np.arange(matches.length)
    distinct = pd.DataFrame(corpus.token_form[tokens]).drop_duplicates().head(_MOST_WORDINGS + 1)
    return [corpus.joiner.join(corpus.forms[form] for form in row) for row in distinct.values]
