"""One record for each model. Its step, its card on Train, its tables, its flags, its place in each
page's choices and its part of the methods paragraph all follow from the record.

To add a model, write its class in the library and its record here. The class takes its settings as
keywords, and has `fit(data, progress=...)`, `memory_needed(data)`, `top_word_ids(n)` and `n_iter_`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import filters
import rtm
from rtm._core.wording import plural
from rtm.settings import Settings

_CVB0 = "CVB0 (Asuncion et al. 2009)"
_THEMES = (
    "variational Bayes, with transition priors that favour keeping the topic and with stop words "
    "kept inside phrases but not modelled"
)
_GOING_ON = "going on from the topics of an earlier model, which were a prior on each topic's words"
_COMMUNITIES = (
    "communities, by modularity (Newman and Girvan 2004), in the graph that links each passage to "
    "its nearest neighbours"
)
_COUNTED_BY = {
    "variance": "that of the principal directions of the passages' tf-idf vectors before their "
    "variance fell by half or more to a level floor",
    "groups": f"that of the {_COMMUNITIES}",
    "length": "0.78 times the fourth root of the number of modelled words, which was more than "
    f"that of the {_COMMUNITIES}",
    "keywords": "one more than that of the topics defined by keywords",
}
_LIKENESS_REFERENCES = {
    "Newman and Girvan 2004": "Newman, M. E. J. and Girvan, M. (2004). Finding and evaluating "
    "community structure in networks. Physical Review E, 69, 026113.",
    "Reimers and Gurevych 2019": "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence "
    "embeddings using Siamese BERT-networks. Proceedings of EMNLP-IJCNLP.",
}


class Training(NamedTuple):
    """How a model was trained, from the record that is stored with it."""

    method: str
    values: Mapping[str, Any]
    """Every setting, with the value that it took if it was automatic."""
    automatic: Collection[str]


class PresetSwitch(NamedTuple):
    """A button that retrains with another preset."""

    to: str
    label: str
    remark: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    id: str
    """In stored places and settings, flags and the names of tables, so it never changes."""
    title: str
    name: str
    """In a sentence, such as "Training …"."""
    purpose: str
    formula: str
    """Markdown, for Train's Formula."""
    part: str = "topic"
    """What it finds several of."""

    step: str
    """The name of the step that trains it. Stored too."""
    estimator: Callable[[], type[Any]]
    """Deferred like `settings`, so that listing the models imports none."""
    settings: Callable[[], type[Settings]]
    learns_from: Literal["corpus", "grammar"] = "corpus"
    starts_from: Model | None = None
    """It is trained first, with this one's `start_settings()`, unless those are None."""
    to_save_memory: str = "Lower the number of topics"

    has_topics: bool = False
    """It is a `TopicModel`, for the Topics page, the topic tables and Stability."""
    has_phrases: bool = False
    has_free_energy: bool = False
    as_context: str | None = None
    """The title of the mean shift model over it, if the Changes page can read with it."""
    preset_switches: Mapping[str, PresetSwitch] = field(default_factory=dict)
    """By the preset in use."""

    method: Callable[[Any], str]
    """From the settings, the algorithm in words. It is stored with each result, so a change to the
    algorithm and to these words leaves earlier results described as they were made."""
    continued_method: Callable[[Any], str] | None = None
    """The same, for a topic model that goes on from earlier topics. Without it, none does."""
    automatic: Callable[[Any, Any], Mapping[str, Any]]
    """From the fitted model and its data, the values that automatic settings took."""
    sentences: Callable[[Any, Training], Iterator[str]]
    references: Mapping[str, str] = field(default_factory=dict)
    """By citation. Keep those that earlier releases' methods cite."""


def _topic_values(fitted: Any, data: Any) -> dict[str, Any]:
    alphas = fitted.alpha_[~fitted.unused_].tolist() or fitted.alpha_.tolist()
    return {
        "n_topics": fitted.n_topics_,
        "alpha": " to ".join(dict.fromkeys(f"{a:.3g}" for a in (min(alphas), max(alphas)))),
        "beta": float(f"{fitted.beta_:.3g}"),
        "tolerance": fitted.tolerance_,
        "n_starts": fitted.settings.n_runs,
        "short_texts": fitted.short_texts_,
    }


def _topic_count(training: Training) -> str:
    chosen = " (a number set automatically)" * ("n_topics" in training.automatic)
    return plural(training.values["n_topics"], "topic") + chosen


def _likeness(fitted: rtm.LDA | rtm.RTM, training: Training) -> Iterator[str]:
    """What like passages had to do with the topics and their number."""
    origin, meanings = fitted.history_.origin, fitted.meanings_
    if fitted.passage_prior_ is not None:
        letters = " and of the runs of four letters in them" * fitted.short_texts_
        by = f"the tf-idf vectors of their words{letters}"
        if meanings:
            by += (
                ", weighted 30%, and that of their sentence embeddings (Reimers and Gurevych "
                f"2019) from the encoder {meanings.encoder}, weighted 70%"
            )
        yield f"Passages were linked to their nearest neighbours by the cosine of {by}."
        if origin.is_grouped:
            yield (
                "Since the texts were treated as short, each random start was a spherical k-means "
                "clustering of a sample of these vectors, averaged over their neighbours in it, "
                "and a cluster's words were a topic."
            )
        yield (
            "Besides α, each passage had a prior of its own, from its neighbours' topics, that "
            f"weighed as much as {plural(round(fitted.passage_prior_.sum(axis=1).max()), 'word')}."
        )
        if meanings and meanings.sentence_vectors is not None:
            yield "In a passage of several sentences, 80% of it came from their own neighbours."
        if meanings:
            yield "In shares, a passage with no modelled word counts as one word, by that prior."
    if origin.counted_by and "n_topics" in training.automatic:
        yield f"The number of topics was {_COUNTED_BY[origin.counted_by]}."


def _iterations(subject: str, fitted: Any, training: Training, wordings: Mapping[str, str]) -> str:
    """`wordings` introduce the values of some settings."""
    values = [
        f"{wording} {value if isinstance(value, str) else format(value, '.15g')}"
        + " (set automatically)" * (name in training.automatic)
        for name, wording in wordings.items()
        if (value := training.values[name]) is not None
    ]
    return (
        f"Training {subject} took {plural(fitted.n_iter_, 'iteration')} of at most "
        f"{training.values['max_iter']:,}, with {''.join(f'{value}, ' for value in values)}"
        f"{'and ' * bool(values)}seed {training.values['seed']}."
    )


def _starts(settings: rtm.LDASettings | rtm.RTMSettings) -> str:
    if settings.n_runs == 1:
        return "from one random start"
    if settings.pools:
        return (
            f"from the pooled topics of {settings.n_runs} short runs with random starts (the runs' "
            "topics were clustered, and the clusters' means were both the start of training on the "
            "whole text and a prior on each topic's words)"
        )
    return f"from the best of {settings.n_runs} random starts"


def _lda_method(settings: rtm.LDASettings) -> str:
    algorithm = _CVB0 if settings.method == "cvb0" else "variational Bayes"
    return f"{algorithm} {_starts(settings)}"


def _lda_sentences(fitted: rtm.LDA, training: Training) -> Iterator[str]:
    yield (
        f"Latent Dirichlet allocation (Blei et al. 2003) with {_topic_count(training)} was fitted "
        f"by {training.method}, with stop words "
        f"{'modelled too' if training.values['keep_stop_words'] else 'left out'}."
    )
    yield from _likeness(fitted, training)
    yield _iterations(
        "it", fitted, training, {"alpha": "α =", "beta": "β =", "tolerance": "tolerance"}
    )


def _rtm_method(settings: rtm.RTMSettings) -> str:
    start = settings.start_settings()
    if start is None:
        return (
            f"variational Bayes {_starts(settings)}, with stop words modelled and flat transition "
            "priors"
        )
    return (
        f"{_THEMES}. It started from latent Dirichlet allocation (Blei et al. 2003), fitted by "
        f"{_lda_method(start)}"
    )


def _rtm_sentences(fitted: rtm.RTM, training: Training) -> Iterator[str]:
    yield (
        f"A Repair Topic Model (Ishihata and Iwata) with {_topic_count(training)} was fitted to "
        f"the parse trees by {training.method}."
    )
    yield from _likeness(fitted, training)
    wordings = {"alpha": "α =", "beta": "β =", "gamma": "γ =", "tolerance": "tolerance"}
    yield _iterations("the Repair Topic Model", fitted, training, wordings)


def _mixture_values(fitted: rtm.DirichletMixture, corpus: rtm.Corpus) -> dict[str, Any]:
    from rtm.mixture.passages import automatic_stretch

    return {"n_components": len(fitted.weights_), "stretch_length": automatic_stretch(corpus)}


def _mixture_sentences(fitted: rtm.DirichletMixture, training: Training) -> Iterator[str]:
    components = plural(training.values["n_components"], "component")
    yield f"A Dirichlet mixture with {components} was fitted by {training.method}."
    yield _iterations("it", fitted, training, {"stretch_length": "a longest stretch of about"})


def _subject_sentences(fitted: filters.HiddenMarkov, training: Training) -> Iterator[str]:
    chosen = " (a number set automatically)" * ("n_states" in training.automatic)
    yield (
        f"That model, HM-{fitted.settings.context.upper()}, had "
        f"{plural(fitted.n_states_, 'subject')}{chosen} and was fitted to all documents at once by "
        f"{training.method}."
    )
    yield _iterations("it", fitted, training, {})
    if fitted.given_:
        yield f"It took our boundaries in {plural(len(fitted.given_), 'document')} as given."
    if not fitted.recurs_:
        yield "No subjects recurred clearly, so each document kept its own boundaries."


LDA = Model(
    id="lda",
    title="LDA",
    name="LDA",
    purpose="Topics of words. MSM-LDA uses it.",
    formula=r"""
Each word of passage $d$ draws a topic $z \sim \theta_d$, then $w \sim \phi_z$. From the words $h$
since the last change, MSM-LDA predicts

$$
p(y \mid h) = \sum_k \phi_{ky}\,E[\theta_k \mid h]
$$
""",
    step="lda",
    estimator=lambda: rtm.LDA,
    settings=lambda: rtm.LDASettings,
    has_topics=True,
    as_context="MSM-LDA",
    method=_lda_method,
    continued_method=lambda settings: f"{_CVB0}, {_GOING_ON}",
    automatic=_topic_values,
    sentences=_lda_sentences,
    references={
        "Asuncion et al. 2009": "Asuncion, A., Welling, M., Smyth, P. and Teh, Y. W. (2009). On "
        "smoothing and inference for topic models. Proceedings of UAI.",
        "Blei et al. 2003": "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet "
        "allocation. Journal of Machine Learning Research, 3, 993–1022.",
        **_LIKENESS_REFERENCES,
    },
)

RTM = Model(
    id="rtm",
    title="RTM",
    name="RTM",
    purpose="Topics of words and Re-Pair's phrases.",
    formula=r"""
Each tree's root draws $z \sim \theta_d$. A left child draws from $\pi^L_{\text{parent}}$, a right
child from $\pi^R_{\text{left sibling}}$, and a leaf emits $w \sim \phi_z$.
""",
    step="rtm",
    estimator=lambda: rtm.RTM,
    settings=lambda: rtm.RTMSettings,
    learns_from="grammar",
    starts_from=LDA,
    has_topics=True,
    has_phrases=True,
    has_free_energy=True,
    preset_switches={
        "themes": PresetSwitch(
            "paper",
            "Train as in the paper",
            "That starts at random, on all words, so it finds word classes, not themes.",
        ),
        "paper": PresetSwitch(
            "themes",
            "Back to themes",
            "The paper starts at random, on all words, so these are word classes, not themes.",
        ),
    },
    method=_rtm_method,
    continued_method=lambda settings: f"{_THEMES}, {_GOING_ON}",
    automatic=lambda fitted, grammar: _topic_values(fitted, grammar) | {"gamma": fitted.gamma_},
    sentences=_rtm_sentences,
    references={
        "Ishihata and Iwata": "Ishihata, M. and Iwata, T. (n.d.). Repair Topic Model: "
        "大規模系列データのための系列トピックモデル "
        "[Repair Topic Model: a new topic model for huge sequential data]. "
        "NTT Communication Science Laboratories. In Japanese.",
    },
)

MIXTURE = Model(
    id="dm",
    title="MSM-DM",
    name="the Dirichlet mixture",
    purpose="Kinds of passage.",
    formula=r"""
Each passage is of one kind $m$, in which a word that has come $n(y)$ times grows likelier. Before
each word the context restarts with probability $\rho$. Until then it predicts from its history $h$:

$$
p(y \mid h) = \sum_m p(m \mid h)\,\frac{\alpha_{my} + n(y)}{\sum_v \alpha_{mv} + |h|}
$$
""",
    part="kind",
    step="mixture",
    estimator=lambda: rtm.DirichletMixture,
    settings=lambda: rtm.MixtureSettings,
    to_save_memory="Lower the number of kinds of passage",
    as_context="MSM-DM",
    method=lambda settings: "leave-one-out EM",
    automatic=_mixture_values,
    sentences=_mixture_sentences,
)

SUBJECTS = Model(
    id="hm",
    title="HM-DM",
    name="a hidden Markov model of the collection's subjects",
    purpose="Subjects that recur, and their order.",
    formula=r"""
Each segment has a subject $k$, and the next one's depends on it, by $T_{kk'}$. Subjects are learned
from the segments, and segments from the subjects. A document is left out of the counts $c$ that it
is read with, so a word $y$ speaks for a subject only as far as other documents agree:

$$
\text{lift}_k(y) = \frac{c_{ky} + a}{E[c_{ky}] + a}
$$
""",
    part="subject",
    step="subjects",
    estimator=lambda: filters.HiddenMarkov,
    settings=lambda: filters.HiddenMarkovSettings,
    to_save_memory="Use less text",
    as_context="Recurring subjects",
    method=lambda settings: (
        "EM with forward–backward inference over sentences or interview exchanges, leaving each "
        "document out of its own counts"
    ),
    automatic=lambda fitted, corpus: {"n_states": fitted.n_states_},
    sentences=_subject_sentences,
)
"""It is trained only when asked for on the Changes page, so it is not among `MODELS`."""

MODELS = {model.id: model for model in (RTM, LDA, MIXTURE)}
TOPIC_MODELS = {model.id: model for model in MODELS.values() if model.has_topics}
CONTEXTS = {model.id: model for model in reversed(MODELS.values()) if model.as_context}
FIRST = next(iter(TOPIC_MODELS.values()))
"""The one that pages and commands open on."""
TOPIC_MODEL_TITLES = {model.id: model.title for model in TOPIC_MODELS.values()}
