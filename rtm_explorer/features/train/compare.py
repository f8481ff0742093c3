"""Compare: RTM beside LDA on words and LDA on compressed symbols."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

import streamlit as st

from rtm._core.wording import first_of, percent, plural
from rtm_explorer.features.train import tables
from rtm_explorer.features.train.controls import result_of
from rtm_explorer.features.train.figures import comparison_figure
from rtm_explorer.kit import charts, literal
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import COMPARE

if TYPE_CHECKING:
    from rtm.evaluation.comparing import Comparison, Entrant

_SHOWN_TOPICS, _SHOWN_WORDS = 8, 6
_FEW_WORDS = 1000
_HEADER = ("Model", "Nats per word", "Charged for trees", "Coherence", "Diversity", "Seconds")
_HOW_TO_READ = """
- **Nats per word** is how surprised a model is by text that it never saw. Every model is scored on
  the same words, stop words included.
- **Charged for trees.** RTM is told where each phrase begins and ends, and that gives away much
  about the words. The paper leaves this out. The charge makes RTM predict the shapes too.
- **Coherence** (NPMI, −1 to 1) is how often a topic's ten top words share a passage.
- **Diversity** is the share of the topics' top 25 words that are distinct.
- **Paper** means all words, a random start and variational Bayes. RTM then learns word classes,
  such as “the, a, his”, which predict well and read badly. **Default** is the app's usual training.
- **LDA on symbols** treats each of Re-Pair's phrases as one word.
"""


def compare_section(analysis: Analysis) -> None:
    st.markdown(
        "Which model best predicts text that it has not seen? Each is trained afresh on nine "
        "tenths of your text, with as many topics as your RTM, and tested on the rest."
    )
    if analysis.settings(steps.RTM).meaning:
        literal.caption(
            "These models use words alone, unlike your RTM: a passage's meaning would give away "
            "the words that are to be predicted."
        )
    result = result_of(analysis, COMPARE, "Compare the models")
    if result is None:
        return
    table = tables.comparison(result)
    literal.notice(_verdict(result))
    left, right = st.columns([5, 6], gap="medium")
    with left:
        charts.chart(comparison_figure(table), "comparison", lambda: table)
    with right:
        literal.table(_HEADER, map(_row, result.entrants))
        held = "document" if result.by_document else "passage"
        literal.caption(
            f"{plural(result.n_topics, 'topic')}. Every tenth {held} was held out, and "
            f"{plural(result.n_scored, 'word')} predicted."
        )
    with st.expander("How to read this"):
        st.markdown(_HOW_TO_READ)
    with st.expander("The largest topics that each model found"):
        columns = [
            [", ".join(words[:_SHOWN_WORDS]) for words in entrant.top_words[:_SHOWN_TOPICS]]
            for entrant in result.entrants
        ]
        literal.table(list(table["model"]), zip_longest(*columns, fillvalue=""))
        most = max(len(entrant.top_words) for entrant in result.entrants)
        literal.caption(first_of(_SHOWN_TOPICS, most, "topic", "largest"))


def _row(entrant: Entrant) -> tuple[str, ...]:
    return (
        entrant.label,
        f"{entrant.nats:.3f}",
        f"{entrant.nats + entrant.shape_nats:.3f}" if entrant.shape_nats else "",
        f"{entrant.coherence:.3f}",
        percent(entrant.diversity),
        f"{entrant.seconds:.{3 if entrant.seconds < 0.1 else 1}f}",
    )


def _verdict(result: Comparison) -> str:
    told = min(result.entrants, key=lambda entrant: entrant.nats)
    fair = min(result.entrants, key=lambda entrant: entrant.nats + entrant.shape_nats)
    clearest = max(result.entrants, key=lambda entrant: entrant.coherence)
    best = f"{fair.label} predicts best."
    if told is not fair:
        best += f" {told.label} beats it only when told the shapes of its trees."
    if result.n_scored < _FEW_WORDS:
        best += f" With only {plural(result.n_scored, 'word')} to test on, that may be chance."
    return f"{best} {clearest.label} has the most coherent topics."
