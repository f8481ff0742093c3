"""What does the filter believe at this word?"""

import streamlit as st

from rtm_explorer.features.particles import page
from rtm_explorer.kit import frame
from rtm_explorer.pipeline import steps

INTRO = (
    "The text is read a word at a time, and each particle is one guess at where the subject last "
    "changed. Guesses that predict the next word well gain weight, and the rest die out."
)
FORMULA = r"""
Before each word the subject changes with probability $\rho$. A particle predicts the word $y$ from
$h$, the words since its own last change. The plain context does so by counting:

$$p(y \mid h) = \frac{\alpha_y + n(y)}{\sum_v \alpha_v + |h|}$$

MSM-DM mixes many such urns, and MSM-LDA mixes topics. With Meaning, $y$ is a sentence's vector,
predicted by a Gaussian about the mean of those in $h$. Each particle then weighs two stories:

$$a = \rho\, p(y \mid \text{nothing}) \qquad b = (1 - \rho)\, p(y \mid h)$$

- Its **weight** $w$ is multiplied by $a + b$.
- It **restarts** at this word with probability $a / (a + b)$.
- When the **effective number** of particles, $1 / \sum w^2$, falls too low, they are **resampled**:
  heavy ones are copied over light ones. One in 16 may be held in reserve on an older guess.
- The **exact** answer sums over every possible last change, with no sampling.
- **Perplexity** is $\exp(-\text{mean} \log p(y \mid \text{earlier words}))$: the model is as unsure
  as if it chose among that many equally likely words.
"""

analysis = frame.open_page("Particles", INTRO, FORMULA, needs=[steps.CORPUS], can_guess=True)
toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xxsmall")
if choice := page.controls(analysis, toolbar):
    page.show(analysis, choice, toolbar)
