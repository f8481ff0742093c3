"""What are the themes, where do they occur, and how do they move over time?"""

from rtm_explorer.features.topics import page
from rtm_explorer.kit import frame

analysis = frame.open_page(
    "Topics",
    "A topic is a set of words that tend to occur together. "
    "Follow one through time, read its passages, or search the text.",
    formula=r"""
**Relevance** $\lambda$ ranks a topic's words, after Sievert and Shirley 2014:
$n_{kw} \, (s_w^2 / (n_w + 50))^{1 - \lambda}$, from a word's uses in the topic and in all.
The spread $s_w \le 1$ holds back a word that keeps to a few of the topic's passages.

A topic's **share** of a text is the mean, over its modelled words, of each word's probability of
having that topic. Its **size** is its share of the whole corpus.

**Prevalence** is the mean share $\bar p_k$ of topic $k$ in a group's $n$ documents.
Its interval is Student's, on the log-odds scale:
$\operatorname{logit} \bar p_k \pm t_{n-1} \frac{\sigma / \sqrt n}{\bar p_k (1 - \bar p_k)}$.
Where shares are skewed it is widened, to allow for one more outlying document than was seen.
It shows how much the documents differ, and takes the topics as given.

An **effect** is a difference of shares from a least squares regression on the documents' columns,
with robust errors. It is flagged at a false discovery rate of 5% over all the tests made.

**Coherence** (NPMI, from −1 to 1) is how often a topic's top words share a passage, against chance.
**Firmness** is the share of the pooled runs that found the topic.
**Stability** is how closely the topic comes back when the model is trained from other seeds.
""",
    can_guess=True,
)
page.show(analysis)
