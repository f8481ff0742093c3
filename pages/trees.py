"""Why does this word, in this phrase, have this topic?"""

from rtm_explorer.features.trees import model, passage
from rtm_explorer.kit import frame
from rtm_explorer.pipeline import steps

INTRO = (
    "RTM gives a topic to every word and every phrase, so a word leans on the phrase it is in. "
    "Each circle shows its likeliest topic, ringed by the odds of the others: click one to see why."
)
FORMULA = r"""
A root takes its topic from the passage's mix, a left child from its parent, and a right child from
its **left sibling**. A word is then drawn from its topic:

$$
z_\text{root} \sim \theta \qquad z_l \sim \pi^L_{z_\text{parent}} \qquad
z_r \sim \pi^R_{z_l} \qquad w \sim \phi_z
$$

For a rule $n \to l\,r$, the evidence of the words climbs the tree, and the mix comes down it:

$$
I_w = \phi_{\cdot w} \qquad J_l = \pi^R I_r \qquad I_n = \pi^L (I_l \odot J_l)
$$

$$
A_\text{root} = \theta \qquad A_l = (A_n \odot J_n)\,\pi^L \qquad A_r = (A_l \odot I_l)\,\pi^R
$$

$J$ is 1 for all but left children. The columns of “why this topic?” are the factors of

$$
p(z_n = k \mid \text{words}) \propto A_{nk} \, J_{nk} \, I_{nk}
$$
"""

analysis = frame.open_page("Trees", INTRO, FORMULA, needs=[steps.RTM], can_guess=True)
passage.show(analysis)
model.show(analysis)
