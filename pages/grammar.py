"""How does Re-Pair build its rules, and which phrases did it find?"""

import streamlit as st

from rtm_explorer.features.grammar import phrases, player, source
from rtm_explorer.kit import frame
from rtm_explorer.pipeline import steps

INTRO = (
    "Re-Pair finds the pair of neighbours that occurs most often and joins it into one symbol. "
    "Done again and again, that shortens the text and turns its stock phrases into trees."
)
FORMULA = r"""
Each step makes one rule, and replaces every occurrence of its pair:

$$
R \to a\,b \qquad (a, b) = \operatorname*{arg\,max}_{(x, y)} \; \operatorname{count}(x\,y)
$$

- **Counts** do not overlap: `a a a` holds `a a` once.
- **Ties** go to the oldest pair, and among pairs of one age to the leftmost.
- **Barriers** are never crossed: by default, punctuation and any word that was left out.
- **It stops** when no pair is frequent enough.
"""

analysis = frame.open_page("Grammar", INTRO, FORMULA, needs=[steps.GRAMMAR])
shown = source.current(analysis)
player.show(shown)
with st.container(horizontal=True, vertical_alignment="center"):
    source.controls(analysis, shown)
if len(shown.grammar.rules):
    phrases.show(analysis, shown.grammar)
