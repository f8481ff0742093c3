"""A paragraph that says exactly what was done, for a paper's methods section."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import rtm
from rtm._core.wording import plural
from rtm.explore import summary
from rtm.explore.styles import automatic_names
from rtm.text import LANGUAGES, Fate
from rtm.text.languages import can_stem
from rtm.topics import LDA, RTM
from rtm.topics.ranking import RELEVANCE
from rtm_explorer import __version__
from rtm_explorer.annotations.boundaries import ACCEPTED, DELETED
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.features.text.tables import FATE_NAMES, fates
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.named_model import NamedModel

_REFERENCES = {
    "Asuncion et al. 2009": "Asuncion, A., Welling, M., Smyth, P. and Teh, Y. W. (2009). On "
    "smoothing and inference for topic models. Proceedings of UAI.",
    "Blei et al. 2003": "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet "
    "allocation. Journal of Machine Learning Research, 3, 993–1022.",
    "IPSJ SIGNL 2005-NL-165": "IPSJ SIGNL 2005-NL-165. Slides on the mean shift model. "
    "Information Processing Society of Japan.",
    "Ishihata and Iwata": "Ishihata, M. and Iwata, T. Repair Topic Model: a new topic model for "
    "huge sequential data. NTT Communication Science Laboratories.",
    "Larsson and Moffat 2000": "Larsson, N. J. and Moffat, A. (2000). Off-line dictionary-based "
    "compression. Proceedings of the IEEE, 88.",
    "Sievert and Shirley 2014": "Sievert, C. and Shirley, K. (2014). LDAvis: a method for "
    "visualizing and interpreting topics. Proceedings of the Workshop on Interactive Language "
    "Learning, Visualization, and Interfaces, 63–70.",
}
_MOST_REASONS = 5


class Methods(NamedTuple):
    paragraph: str
    references: list[str]

    @property
    def text(self) -> str:
        return "\n\n".join([self.paragraph, "\n".join(self.references)]).strip()


def methods(analysis: Analysis, model_name: str = "rtm") -> Methods:
    """Describes the steps that have been run, with the values that automatic settings took."""
    sentences = [*_text(analysis), *_preparation(analysis.corpus)]
    if analysis.has(steps.TOPIC_MODELS[model_name]):
        sentences += _topics(NamedModel(analysis, model_name))
    if analysis.has(steps.SEGMENTS):
        sentences += _segments(analysis)
    paragraph = " ".join(sentences)
    return Methods(
        paragraph, [full for cited, full in _REFERENCES.items() if f"({cited})" in paragraph]
    )


def _text(analysis: Analysis) -> Iterator[str]:
    corpus, report = analysis.corpus, analysis[steps.READING].report
    dates = sorted(document.date for document in corpus.documents if document.date)
    dated = ""
    if dates:
        dated = ", dated " + " to ".join(dict.fromkeys([dates[0], dates[-1]]))
        if undated := len(corpus) - len(dates):
            dated += f" ({undated:,} undated)"
    yield (
        f"We analysed {plural(len(corpus), 'document')} of {_units(corpus, corpus.n_tokens)}"
        f"{' in all' * (len(corpus) > 1)}{dated}, with RTM Explorer {__version__}."
    )
    if analysis.sample:
        yield f"Source: {analysis.sample.title}. {analysis.sample.credit}"
    if report.left_out:
        reasons = Counter(note.reason.rstrip(".") for note in report.left_out)
        places = {note.reason.rstrip("."): note.where for note in report.left_out}
        listed = [
            f"{places[reason] if count == 1 else f'{count:,} files or parts'} ({reason})"
            for reason, count in reasons.most_common(_MOST_REASONS)
        ]
        if rest := sum(count for _, count in reasons.most_common()[_MOST_REASONS:]):
            listed.append(f"{rest:,} more")
        yield f"Left out on reading: {'; '.join(listed)}."


def _preparation(corpus: rtm.Corpus) -> Iterator[str]:
    chosen = corpus.preparation
    assert chosen is not None
    if chosen.units == "words":
        is_stemmed = chosen.stemming and can_stem(str(chosen.language))
        stemmed = "merged by their Snowball stems" if is_stemmed else "not stemmed"
        language = LANGUAGES[str(chosen.language)]
        yield f"Words were lower-cased and {stemmed} (language: {language})."
    counts = np.bincount(fates(corpus), minlength=len(Fate))
    stop_list = "the built-in list" if chosen.stop_words is None else "our own list"
    lists = [stop_list] * (chosen.use_stop_words and chosen.units == "words")
    if chosen.max_word_share < 1:
        lists.append(f"those in over {chosen.max_word_share:.0%} of passages")
    if counts[Fate.STOP_WORD]:
        yield f"Stop words ({_listed(lists)}) made up {_units(corpus, counts[Fate.STOP_WORD])}."
    causes = {fate: name.lower() for fate, name in FATE_NAMES.items() if fate > Fate.STOP_WORD} | {
        Fate.RARE: f"{chosen.units} used fewer than {chosen.min_word_count} times",
        Fate.EXCLUDED_WORD: _quoted(chosen.excluded_words),
        Fate.EXCLUDED_PHRASE: _quoted(chosen.excluded_phrases),
        Fate.EXCLUDED_SPEAKER: f"the speech of {_quoted(chosen.excluded_speakers)}",
    }
    removed = [f"{what} ({_units(corpus, counts[f])})" for f, what in causes.items() if counts[f]]
    if removed:
        yield f"We removed {_listed(removed)}."
    yield (
        f"{_units(corpus, counts[Fate.MODELLED])} remained, with a vocabulary of "
        f"{np.count_nonzero(~corpus.is_stop):,}."
    )
    if corpus.n_passages > len(corpus):
        yield (
            f"For training, the text was cut into {corpus.n_passages:,} passages of about "
            f"{_units(corpus, chosen.passage_length or 0)}."
        )
    if emptied := np.count_nonzero(np.diff(corpus.content.document_starts) == 0):
        yield f"{plural(emptied, 'document')} had no words left."


def _topics(named: NamedModel) -> Iterator[str]:
    model, settings = named.model, named.model.settings
    topics = plural(model.n_topics_, "topic")
    if isinstance(model, RTM):
        yield _grammar(model.grammar_, named.analysis.settings(steps.GRAMMAR).max_rules)
        start = "from a random start, with stop words modelled and flat transition priors"
        if model.settings.preset == "themes":
            start = (
                "starting from latent Dirichlet allocation (Blei et al. 2003) by CVB0 "
                "(Asuncion et al. 2009), with transition priors that favour keeping the topic, "
                "and with stop words kept inside phrases but not modelled"
            )
        yield (
            f"A Repair Topic Model (Ishihata and Iwata) with {topics} was fitted to the parse "
            f"trees by variational Bayes, {start}."
        )
    elif isinstance(model, LDA):
        method = {"cvb0": "CVB0 (Asuncion et al. 2009)", "variational": "variational Bayes"}
        yield (
            f"Latent Dirichlet allocation (Blei et al. 2003) with {topics} was fitted by "
            f"{method[model.settings.method]}, with stop words "
            f"{'modelled too' if model.settings.keep_stop_words else 'left out'}."
        )
    alphas = " to ".join(
        dict.fromkeys(f"{a:.3g}" for a in (model.alpha_.min(), model.alpha_.max()))
    )
    values = [
        f"α = {alphas}" + " (set automatically)" * (settings.alpha is None),
        f"β = {model.beta_:.3g}" + " (set automatically)" * (settings.beta is None),
        *([f"γ = {model.gamma_:g}"] if isinstance(model, RTM) else []),
        *([] if settings.tolerance is None else [f"tolerance {settings.tolerance:g}"]),
        *([f"the best of {settings.n_starts} starts"] * (settings.n_starts > 1)),
        f"seed {settings.seed}",
    ]
    yield (
        f"Training took {plural(model.n_iter_, 'iteration')} of at most {settings.max_iter:,}, "
        f"with {_listed(values)}."
    )
    yield from _reading_topics(named)


def _grammar(grammar: rtm.Grammar, max_rules: int | None) -> str:
    preparation = grammar.corpus.preparation
    limit = "" if max_rules is None else f", of at most {max_rules:,},"
    return (
        f"Re-Pair (Larsson and Moffat 2000) built {plural(len(grammar.rules), 'rule')}{limit} from "
        f"pairs that occur at least {grammar.min_count} times within a "
        f"{preparation.barriers if preparation else 'document'}."
    )


def _reading_topics(named: NamedModel) -> Iterator[str]:
    model = named.model
    yield (
        f"Topic words are ranked by relevance (Sievert and Shirley 2014) with λ = {RELEVANCE}, "
        "weighted by how widely they spread over the topic's passages."
    )
    coherence = summary.coherences(model)
    if np.isfinite(coherence).any():
        mean = np.nanmean(coherence)
        yield f"The topics' mean coherence (NPMI of ten words, over passages) is {mean:.3f}."
    if named.stability is not None:
        seeds = plural(named.analysis.settings(STABILITY[named.model_name]).n_seeds, "other seed")
        yield f"Their mean stability over {seeds} is {named.stability[named.used].mean():.2f}."
    renamed = sum(a != b for a, b in zip(named.names, automatic_names(model), strict=True))
    hidden = [str(style.number) for style in named.styles if style.hidden]
    if unused := model.n_topics_ - len(named.used):
        yield f"{plural(unused, 'topic')} received no words."
    if renamed:
        yield f"We named {plural(renamed, 'topic')}."
    if hidden:
        which = f"topic{'s' * (len(hidden) > 1)} {_listed(hidden)}"
        yield f"We set aside {which}, without rescaling the rest."
    if len(named.corpus) > 1:
        yield (
            "Prevalence is the mean of documents' topic shares, with 95% t intervals on the "
            "log-odds scale that take the topics as given."
        )


def _segments(analysis: Analysis) -> Iterator[str]:
    settings, found = analysis.settings(steps.SEGMENTS), collection(analysis)
    places = " at any word" if settings.any_word and settings.context != "none" else ""
    method = "a Bayesian model of word use and local cohesion that reads each document by itself"
    if settings.context != "none":
        context = analysis[steps.CONTEXTS[settings.context]]
        size = (
            f"LDA with {plural(context.n_topics_, 'topic')}"
            if isinstance(context, LDA)
            else f"a Dirichlet mixture with {plural(len(context.weights_), 'component')}"
        )
        method = (
            f"exact inference in the mean shift model (IPSJ SIGNL 2005-NL-165) over {size} "
            f"(seed {context.settings.seed})"
        )
    if settings.n_segments:
        method += f", set to give {plural(settings.n_segments, 'segment')} per document"
    elif settings.detail:
        method += f", set to give {2.0**settings.detail:g} times as many segments as it suggests"
    yield f"Changes of subject were sought{places} by {method}."
    states = Counter(mark.state for own in found.edits.values() for mark in own.marks.values())
    if found.edits:
        yield (
            f"We edited the boundaries of {plural(len(found.edits), 'document')}, accepting or "
            f"placing {states[ACCEPTED]:,} and removing {states[DELETED]:,}."
        )
    yield f"The text has {plural(len(found.edges) - 1, 'segment')}."


def _units(corpus: rtm.Corpus, count: int) -> str:
    return plural(count, (corpus.preparation.units if corpus.preparation else "symbols")[:-1])


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
