"""Where does this text change subject, and why there?"""

import streamlit as st

from rtm_explorer import models
from rtm_explorer.features.changes import document, joiner, strips
from rtm_explorer.features.changes.events import VIEW
from rtm_explorer.kit import frame, place
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.pipeline import steps

FORMULA = r"""
**The mean shift model.** Before each word the context restarts with probability $\rho$. A way $B$
of cutting the text into segments $S$ has the weight

$$p(B, \text{words}) = p(B) \prod_{S \in B} p(\text{words of } S)$$

Within a segment, a word that has come $n(y)$ times in the $|h|$ words so far grows likelier, as
in an urn. MSM-DM mixes many such urns, and MSM-LDA keeps one for topics.

$$p(y \mid h) = \dfrac{\alpha_y + n(y)}{\sum \alpha + |h|}$$

**Smoothed** is $p(\text{change at } t \mid \text{all words})$, a sum over every $B$ that cuts
at $t$. **Filtered** is $p(\text{change at } t \mid \text{words up to } t)$, so it is weak and late.

**The default** needs no training on your texts. It changes only between sentences, and never
between a question and its answer. Unless the text is a splice of unrelated passages, the urn is one
clue among several: few words shared across the place, an opening such as "Now", a new paragraph
and, in a transcript, questions, pauses and who is speaking. Their weights were fitted on texts with
known boundaries. A text whose sentences could as well be shuffled gets no boundary. **With
meaning**, a Gaussian whose mean shifts also reads an encoder's vector for each sentence.

**TextTiling** takes the cosine of the word counts on either side of each gap, and cuts at the
deepest valleys.
"""

analysis = frame.open_page(
    "Changes",
    "Each word is shaded by the chance that a new subject starts there, as the curve shows. "
    "Click a boundary to see the words behind it, or to correct it.",
    f"{FORMULA}\n**{models.SUBJECTS.as_context}: HM-DM and HM-LDA.**{models.SUBJECTS.formula}",
    needs=[steps.CORPUS],
    can_guess=True,
)
corpus = analysis.corpus
views = {"one": "One document", "all": "All documents", "join": "Join two texts"}

controls = st.container(horizontal=True, vertical_alignment="center")
with controls:
    view = place.segmented("View", views, VIEW)
    if view == "one":
        index = pick_document(corpus)

if view == "one":
    document.show(analysis, corpus, index, controls)
elif view == "all":
    strips.show(analysis, controls)
else:
    joiner.show(analysis, controls)
