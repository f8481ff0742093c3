from rtm_explorer.ui import frame
from rtm_explorer.ui.topics import page

analysis = frame.open_page(
    "Topics",
    "A topic is a set of words that tend to occur together. "
    "Follow one through time, read its passages, or search the text.",
    formula=r"""
**Relevance** ranks a topic's words (Sievert and Shirley 2014):
$\lambda \log p(w \mid k) + (1 - \lambda) \log \frac{p(w \mid k)}{p(w)}$

**Prevalence** is the mean share $\bar\theta_k$ of topic $k$ in a group's $n$ documents.
Its interval is Student's, on the log-odds scale:
$\operatorname{logit} \bar\theta_k \pm t_{n-1} \frac{s / \sqrt n}{\bar\theta_k (1 - \bar\theta_k)}$.
It shows how much the documents differ, and takes the topics as given.

**Coherence** (NPMI, from −1 to 1) is how often a topic's top words share a passage, against chance.
**Stability** is how closely the topic comes back when the model is trained from other seeds.
""",
)
page.show(analysis)
