"""Which model, how many topics, and is it done?"""

import streamlit as st

from rtm_explorer.features.train import cards, compare, stability, sweep
from rtm_explorer.kit import frame
from rtm_explorer.pipeline import steps

FORMULA = r"""
**LDA.** Each word of passage $d$ draws a topic $z \sim \theta_d$, then $w \sim \phi_z$.

**RTM.** Each tree's root draws $z \sim \theta_d$. A left child draws from $\pi^L_{\text{parent}}$,
a right child from $\pi^R_{\text{left sibling}}$, and a leaf emits $w \sim \phi_z$.

**Mean shift.** Before each word, the context restarts with probability $\rho$. Until then it
predicts from its history $h$, with the Dirichlet mixture (MSM-DM) or with LDA (MSM-LDA):

$$p(y \mid h) = \sum_m C_m(h)\,\frac{\alpha_{my} + n(y)}{\alpha_m + |h|}
\qquad p(y \mid h) = \sum_k \phi_{ky}\,E[\theta_k \mid h]$$
"""

analysis = frame.open_page(
    "Train",
    "Three models are trained on your text. "
    "Retrain any of them, compare them, or ask how many topics the text holds.",
    FORMULA,
    needs=[steps.CORPUS],
)
sections = {
    "Models": cards.model_cards,
    "Compare": compare.compare_section,
    "How many topics?": sweep.sweep_section,
    "Stability": stability.stability_section,
}
tabs = st.tabs(list(sections), key="at_train_tab", on_change="rerun")
for tab, show in zip(tabs, sections.values(), strict=True):
    if tab.open:
        with tab:
            show(analysis)
